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
