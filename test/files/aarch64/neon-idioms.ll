; targets: aarch64
; passes: none

; expect: uhadd v0.16b
; run: @average(splat -1, splat -2) == splat -2
define <16 x i8> @average(<16 x i8> %a, <16 x i8> %b) {
  %both = and <16 x i8> %a, %b
  %differ = xor <16 x i8> %a, %b
  %half = lshr <16 x i8> %differ, splat (i8 1)
  %r = add <16 x i8> %both, %half
  ret <16 x i8> %r
}

; expect: smlal v
; expect: smlal2 v
; run: @multiply_long(splat 1, splat -300, splat 300) == splat -89999
define <8 x i32> @multiply_long(<8 x i32> %sum, <8 x i16> %a, <8 x i16> %b) {
  %x = sext <8 x i16> %a to <8 x i32>
  %y = sext <8 x i16> %b to <8 x i32>
  %product = mul <8 x i32> %x, %y
  %r = add <8 x i32> %sum, %product
  ret <8 x i32> %r
}

; expect: uaddl v
; expect: shrn2 v
; run: @add_long(splat -1, splat -1) == splat 127
define <16 x i8> @add_long(<16 x i8> %a, <16 x i8> %b) {
  %x = zext <16 x i8> %a to <16 x i16>
  %y = zext <16 x i8> %b to <16 x i16>
  %sum = add <16 x i16> %x, %y
  %quarter = lshr <16 x i16> %sum, splat (i16 2)
  %r = trunc <16 x i16> %quarter to <16 x i8>
  ret <16 x i8> %r
}

; expect: sqxtun v
; expect: sqxtun2 v
; absent: smin
; run: @clamp(<-1, 0, 1, 65535, 65536, -70000, 70000, 7>) == <0, 0, 1, -1, -1, 0, -1, 7>
define <8 x i16> @clamp(<8 x i32> %a) {
  %positive = call <8 x i32> @llvm.smax.v8i32(<8 x i32> %a, <8 x i32> zeroinitializer)
  %small = call <8 x i32> @llvm.smin.v8i32(<8 x i32> %positive, <8 x i32> splat (i32 65535))
  %r = trunc <8 x i32> %small to <8 x i16>
  ret <8 x i16> %r
}

; expect: uabd v
; expect: uadalp v
; run: @differences(splat 1, splat -1) == 4064
define i32 @differences(<16 x i8> %a, <16 x i8> %b) {
  %high = call <16 x i8> @llvm.umax.v16i8(<16 x i8> %a, <16 x i8> %b)
  %low = call <16 x i8> @llvm.umin.v16i8(<16 x i8> %a, <16 x i8> %b)
  %distance = sub <16 x i8> %high, %low
  %wide = zext <16 x i8> %distance to <16 x i32>
  %sums = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v16i32(<4 x i32> zeroinitializer, <16 x i32> %wide)
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %sums)
  ret i32 %r
}

; expect: mvni v0.4s, #3, lsl #8
; run: @constant() == splat -769
define <4 x i32> @constant() {
  ret <4 x i32> splat (i32 -769)
}
