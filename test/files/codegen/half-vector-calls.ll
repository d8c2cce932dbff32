; RISC-V refuses to pass these.
; passes: none
; targets: ppc64le aarch64 x86_64

; run: @second_3xhalf(<1.0, 2.0, 3.0>, 7, <3.0, 4.0, 5.0>) == <3.0, 4.0, 5.0>
define <3 x half> @second_3xhalf(<3 x half> %a, i32 %between, <3 x half> %b) {
  ret <3 x half> %b
}
