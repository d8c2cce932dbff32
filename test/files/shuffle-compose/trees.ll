; passes: shuffle-compose

; Interleaving, and then taking the odd lanes.
; no-ir: shufflevector
; run: @round_trip(<1, 2, 3, 4>, <5, 6, 7, 8>) == <5, 6, 7, 8>
define <4 x i32> @round_trip(<4 x i32> %a, <4 x i32> %b) {
  %low = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %high = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 2, i32 6, i32 3, i32 7>
  %odd = shufflevector <4 x i32> %low, <4 x i32> %high, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  ret <4 x i32> %odd
}

; ir: 1 times shufflevector
; run: @two_sources(<1, 2, 3, 4>, <5, 6, 7, 8>) == <1, 5, 2, 6>
define <4 x i32> @two_sources(<4 x i32> %a, <4 x i32> %b) {
  %reversed = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %mixed = shufflevector <4 x i32> %reversed, <4 x i32> %b, <4 x i32> <i32 3, i32 4, i32 2, i32 5>
  ret <4 x i32> %mixed
}

; ir: 2 times shufflevector
; run: @three_sources(<1, 2>, <3, 4>, <5, 6>) == <2, 3, 5, 6>
define <4 x i32> @three_sources(<2 x i32> %a, <2 x i32> %b, <2 x i32> %c) {
  %mixed = shufflevector <2 x i32> %a, <2 x i32> %b, <2 x i32> <i32 1, i32 2>
  %all = shufflevector <2 x i32> %mixed, <2 x i32> %c, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x i32> %all
}
