; Sums of neighbouring products, which `pmaddubsw` does only where its saturation is wanted or cannot happen.

; expect x86_64: pmaddubsw
; run: @saturating(splat -1, splat 127) == splat 32767
; run: @saturating(splat 3, splat -2) == splat -12
define <8 x i16> @saturating(<16 x i8> %a, <16 x i8> %b) {
  %a0 = shufflevector <16 x i8> %a, <16 x i8> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %a1 = shufflevector <16 x i8> %a, <16 x i8> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %b0 = shufflevector <16 x i8> %b, <16 x i8> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %b1 = shufflevector <16 x i8> %b, <16 x i8> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %x0 = zext <8 x i8> %a0 to <8 x i16>
  %x1 = zext <8 x i8> %a1 to <8 x i16>
  %y0 = sext <8 x i8> %b0 to <8 x i16>
  %y1 = sext <8 x i8> %b1 to <8 x i16>
  %p0 = mul <8 x i16> %x0, %y0
  %p1 = mul <8 x i16> %y1, %x1
  %r = call <8 x i16> @llvm.sadd.sat.v8i16(<8 x i16> %p0, <8 x i16> %p1)
  ret <8 x i16> %r
}

; expect x86_64: pmaddubsw
; run: @weighted(splat 767) == splat 741
define <8 x i16> @weighted(<8 x i16> %pairs) {
  %even = and <8 x i16> %pairs, splat (i16 255)
  %odd = lshr <8 x i16> %pairs, splat (i16 8)
  %p0 = mul <8 x i16> %even, splat (i16 3)
  %p1 = mul <8 x i16> %odd, splat (i16 -12)
  %r = add <8 x i16> %p1, %p0
  ret <8 x i16> %r
}

; absent x86_64: pmaddubsw
; run: @wrapping(splat -1) == splat -14536
define <8 x i16> @wrapping(<8 x i16> %pairs) {
  %even = and <8 x i16> %pairs, splat (i16 255)
  %odd = lshr <8 x i16> %pairs, splat (i16 8)
  %p0 = mul <8 x i16> %even, splat (i16 100)
  %p1 = mul <8 x i16> %odd, splat (i16 100)
  %r = add <8 x i16> %p0, %p1
  ret <8 x i16> %r
}

; expect x86_64: pmaddubsw
; run: @total(splat -128) == -2048
define i32 @total(<16 x i8> %bytes) {
  %wide = sext <16 x i8> %bytes to <16 x i32>
  %sums = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v16i32(<4 x i32> zeroinitializer, <16 x i32> %wide)
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %sums)
  ret i32 %r
}

; expect x86_64-avx2: 1 times vpermpd
; run: @downmix(<1.0, 2.0, 3.0, 5.0, 8.0, 13.0, 21.0, 34.0>, <0.0, 7.0, 1.0, 1.0, 9.0, 2.0, 4.0, 0.5>) == <-1.0, -2.0, -5.0, -13.0, -7.0, 0.0, 7.0, 3.5>
define <8 x float> @downmix(<8 x float> %a, <8 x float> %b) {
  %even = shufflevector <8 x float> %a, <8 x float> %b, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %odd = shufflevector <8 x float> %a, <8 x float> %b, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %r = fsub <8 x float> %even, %odd
  ret <8 x float> %r
}
