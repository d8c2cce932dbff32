; Plain IR that POWER has an instruction for: products spelled in wider lanes, and lanes picked at run time.

; expect ppc64le: 1 times vmsummbm
; expect x86_64-sse4: pmaddwd
; run: @mixed_dot(splat -128, splat 255) == -522240
; run: @mixed_dot(splat 127, splat 200) == 406400
define i32 @mixed_dot(<16 x i8> %a, <16 x i8> %b) {
  %x = sext <16 x i8> %a to <16 x i32>
  %y = zext <16 x i8> %b to <16 x i32>
  %products = mul <16 x i32> %y, %x
  %sums = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v16i32(<4 x i32> zeroinitializer, <16 x i32> %products)
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %sums)
  ret i32 %sum
}

; The instruction saturates, but this product must wrap.
; expect ppc64le: vmhraddshs
; run: @fractions(<-32768, -32768, 16384, 1, -1, 3, 0, 32767>, <-32768, 32767, 16384, 16384, 16384, -16384, 5, 32767>) == <-32768, -32767, 8192, 1, 0, -1, 0, 32766>
define <8 x i16> @fractions(<8 x i16> %a, <8 x i16> %b) {
  %x = sext <8 x i16> %a to <8 x i32>
  %y = sext <8 x i16> %b to <8 x i32>
  %product = mul <8 x i32> %x, %y
  %rounded = add <8 x i32> %product, splat (i32 16384)
  %scaled = lshr <8 x i32> %rounded, splat (i32 15)
  %r = trunc <8 x i32> %scaled to <8 x i16>
  ret <8 x i16> %r
}

; expect ppc64le-pwr9: vextuhrx
; run: @lane_at(<0, 10, 20, 30, 40, 50, 60, -70>, 7) == -70
define i16 @lane_at(<8 x i16> %a, i32 %lane) {
  %r = extractelement <8 x i16> %a, i32 %lane
  ret i16 %r
}

; expect ppc64le-pwr9: lvsr
; run: @with_lane(<1.0, 2.0, 3.0, 4.0>, 9.0, 2) == <1.0, 2.0, 9.0, 4.0>
define <4 x float> @with_lane(<4 x float> %a, float %x, i32 %lane) {
  %r = insertelement <4 x float> %a, float %x, i32 %lane
  ret <4 x float> %r
}
