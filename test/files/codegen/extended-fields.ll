; passes: none

; The odd lanes are the high halves of the wide ones.
; expect x86_64: /psrad \$16/
; absent x86_64: pshufb
; run: @odd(<1, -2, 3, 4, 5, -6, 7, 32767>) == <-2, 4, -6, 32767>
define <4 x i32> @odd(<8 x i16> %a) {
  %field = shufflevector <8 x i16> %a, <8 x i16> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %wide = sext <4 x i16> %field to <4 x i32>
  ret <4 x i32> %wide
}

; run: @second_of_four(<0, -1, 2, 3, 4, 5, 6, 7>) == <255, 5>
define <2 x i32> @second_of_four(<8 x i8> %a) {
  %field = shufflevector <8 x i8> %a, <8 x i8> poison, <2 x i32> <i32 1, i32 5>
  %wide = zext <2 x i8> %field to <2 x i32>
  ret <2 x i32> %wide
}

; expect x86_64: 1 times pmaddwd
; absent x86_64: pmulld
; run: @pair_products(<1, -2, -32768, -32768>, <3, 4, -32768, -32768>) == <-5, -2147483648>
define <2 x i32> @pair_products(<4 x i16> %a, <4 x i16> %b) {
  %a0.narrow = shufflevector <4 x i16> %a, <4 x i16> poison, <2 x i32> <i32 0, i32 2>
  %a0 = sext <2 x i16> %a0.narrow to <2 x i32>
  %a1.narrow = shufflevector <4 x i16> %a, <4 x i16> poison, <2 x i32> <i32 1, i32 3>
  %a1 = sext <2 x i16> %a1.narrow to <2 x i32>
  %b0.narrow = shufflevector <4 x i16> %b, <4 x i16> poison, <2 x i32> <i32 0, i32 2>
  %b0 = sext <2 x i16> %b0.narrow to <2 x i32>
  %b1.narrow = shufflevector <4 x i16> %b, <4 x i16> poison, <2 x i32> <i32 1, i32 3>
  %b1 = sext <2 x i16> %b1.narrow to <2 x i32>
  %even = mul <2 x i32> %a0, %b0
  %odd = mul <2 x i32> %b1, %a1
  %sum = add <2 x i32> %odd, %even
  ret <2 x i32> %sum
}
