; RISC-V refuses to pass these.
; passes: none
; targets: ppc64le aarch64 x86_64

; run: @odd_lanes(<1, 2, 3, 4>, <5>) == <6>
define <1 x i128> @odd_lanes(<4 x i24> %narrow, <1 x i128> %wide) {
  %lane = extractelement <4 x i24> %narrow, i32 0
  %extended = zext i24 %lane to i128
  %vector = bitcast i128 %extended to <1 x i128>
  %sum = add <1 x i128> %vector, %wide
  ret <1 x i128> %sum
}
