; Each shape has its own instruction, and only the rest need a table.
; targets: aarch64
; passes: none

; expect: dup v0.8h, v1.h[2]
define <8 x i16> @splat(<8 x i16> %a, <8 x i16> %b) {
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> splat (i32 10)
  ret <8 x i16> %r
}

; expect: zip2 v0.4s, v0.4s, v1.4s
define <8 x i16> @zip_pairs(<8 x i16> %a, <8 x i16> %b) {
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 4, i32 5, i32 12, i32 poison, i32 6, i32 7, i32 14, i32 15>
  ret <8 x i16> %r
}

; expect: ext v0.16b, v1.16b, v0.16b, #12
define <4 x float> @window(<4 x float> %a, <4 x float> %b) {
  %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 7, i32 0, i32 1, i32 2>
  ret <4 x float> %r
}

; expect: rev64
; absent: tbl
define <8 x i16> @reverse(<8 x i16> %a) {
  %r = shufflevector <8 x i16> %a, <8 x i16> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  ret <8 x i16> %r
}

; expect: mov v0.s[2], v1.s[1]
define <4 x i32> @one_lane(<4 x i32> %a, <4 x i32> %b) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 1, i32 5, i32 3>
  ret <4 x i32> %r
}

; expect: tbl v0.16b, { v0.16b, v1.16b }
define <8 x i16> @scrambled(<8 x i16> %a, <8 x i16> %b) {
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 9, i32 3, i32 3, i32 14, i32 0, i32 8, i32 5, i32 1>
  ret <8 x i16> %r
}

; Sources that live on are not copied into neighbouring registers.
; expect: tbx
; absent: mov
; run: @sources_live_on(<0, 1, 2, 3, 4, 5, 6, 7>, <8, 9, 10, 11, 12, 13, 14, 15>) == <17, 11, 11, 22, 8, 16, 13, 9>
define <8 x i16> @sources_live_on(<8 x i16> %a, <8 x i16> %b) {
  %mixed = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 9, i32 3, i32 3, i32 14, i32 0, i32 8, i32 5, i32 1>
  %sum = add <8 x i16> %mixed, %b
  %r = sub <8 x i16> %sum, %a
  ret <8 x i16> %r
}
