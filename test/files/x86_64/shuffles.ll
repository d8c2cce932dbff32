; A shuffle uses the machine's own instruction where one fits, and a table only where none does.
; targets: x86_64
; passes: none

; expect: pshufd $177
; absent: /pshufb/
; run: @swap_pairs(<0, 1, 2, 3>, <4, 5, 6, 7>) == <1, 0, 3, 2>
define <4 x i32> @swap_pairs(<4 x i32> %a, <4 x i32> %b) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  ret <4 x i32> %r
}

; expect: shufps $135
; absent: /pshufb/
; run: @two_and_two(<0.0, 1.0, 2.0, 3.0>, <4.0, 5.0, 6.0, 7.0>) == <3.0, 1.0, 4.0, 6.0>
define <4 x float> @two_and_two(<4 x float> %a, <4 x float> %b) {
  %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 3, i32 1, i32 4, i32 6>
  ret <4 x float> %r
}

; expect: punpckhwd
; absent: /pshufb/
; run: @interleave(<0, 1, 2, 3, 4, 5, 6, 7>, <8, 9, 10, 11, 12, 13, 14, 15>) == <4, 12, 5, 13, 6, 14, 7, 15>
define <8 x i16> @interleave(<8 x i16> %a, <8 x i16> %b) {
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  ret <8 x i16> %r
}

; expect: blendps $6
; absent: /pshufb/
; run: @blend(<0.0, 1.0, 2.0, 3.0>, <4.0, 5.0, 6.0, 7.0>) == <0.0, 5.0, 6.0, 3.0>
define <4 x float> @blend(<4 x float> %a, <4 x float> %b) {
  %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %r
}

; expect: palignr $6
; absent: /pshufb/
; run: @slide(<0, 1, 2, 3, 4, 5, 6, 7>, <8, 9, 10, 11, 12, 13, 14, 15>) == <3, 4, 5, 6, 7, 8, 9, 10>
define <8 x i16> @slide(<8 x i16> %a, <8 x i16> %b) {
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10>
  ret <8 x i16> %r
}

; expect: 1 times pshufb
; run: @table(<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15>, <16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31>) == <3, 0, 0, 9, 15, 2, 7, 7, 1, 12, 4, 8, 6, 5, 11, 10>
define <16 x i8> @table(<16 x i8> %a, <16 x i8> %b) {
  %r = shufflevector <16 x i8> %a, <16 x i8> %b, <16 x i32> <i32 3, i32 0, i32 0, i32 9, i32 15, i32 2, i32 7, i32 7, i32 1, i32 12, i32 4, i32 8, i32 6, i32 5, i32 11, i32 10>
  ret <16 x i8> %r
}

; expect x86_64-avx2: vpermq $27
; absent: /pshufb/
; run: @reverse_quarters(<0, 1, 2, 3>, <4, 5, 6, 7>) == <3, 2, 1, 0>
define <4 x i64> @reverse_quarters(<4 x i64> %a, <4 x i64> %b) {
  %r = shufflevector <4 x i64> %a, <4 x i64> %b, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i64> %r
}

; expect x86_64-avx2: vperm2i128 $49
; absent: /pshufb/
; run: @upper_halves(<0, 1, 2, 3, 4, 5, 6, 7>, <8, 9, 10, 11, 12, 13, 14, 15>) == <4, 5, 6, 7, 12, 13, 14, 15>
define <8 x i32> @upper_halves(<8 x i32> %a, <8 x i32> %b) {
  %r = shufflevector <8 x i32> %a, <8 x i32> %b, <8 x i32> <i32 4, i32 5, i32 6, i32 7, i32 12, i32 13, i32 14, i32 15>
  ret <8 x i32> %r
}

; expect x86_64-avx2: vpermd
; absent: /pshufb/
; run: @reverse_words(<0, 1, 2, 3, 4, 5, 6, 7>, <8, 9, 10, 11, 12, 13, 14, 15>) == <7, 6, 5, 4, 3, 2, 1, 0>
define <8 x i32> @reverse_words(<8 x i32> %a, <8 x i32> %b) {
  %r = shufflevector <8 x i32> %a, <8 x i32> %b, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  ret <8 x i32> %r
}

; expect x86_64-avx2: /vshufps \$136[^v]*vpermpd \$216/
; absent: /pshufb/
; run: @even_lanes(<0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0>, <8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0>) == <0.0, 2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0>
define <8 x float> @even_lanes(<8 x float> %a, <8 x float> %b) {
  %r = shufflevector <8 x float> %a, <8 x float> %b, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  ret <8 x float> %r
}

; expect x86_64-avx2: /vperm2i128 \$33[^v]*vpalignr \$12/
; absent: /pshufb/
; run: @previous_lane(<0, 1, 2, 3, 4, 5, 6, 7>, <8, 9, 10, 11, 12, 13, 14, 15>) == <7, 8, 9, 10, 11, 12, 13, 14>
define <8 x i32> @previous_lane(<8 x i32> %a, <8 x i32> %b) {
  %r = shufflevector <8 x i32> %a, <8 x i32> %b, <8 x i32> <i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14>
  ret <8 x i32> %r
}
