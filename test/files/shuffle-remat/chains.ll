; passes: shuffle-remat

; Out of order, from poison, with a lane left out.
; ir: shufflevector <4 x i32> %b, <4 x i32> %a, <4 x i32> <i32 2, i32 poison, i32 4, i32 5>
; no-ir: extractelement
; run: @sparse(<1, 2, 3, 4>, <5, 6, 7, 8>) == <7, _, 1, 2>
define <4 x i32> @sparse(<4 x i32> %a, <4 x i32> %b) {
  %a0 = extractelement <4 x i32> %a, i32 0
  %a1 = extractelement <4 x i32> %a, i32 1
  %b2 = extractelement <4 x i32> %b, i32 2
  %first = insertelement <4 x i32> poison, i32 %a1, i32 3
  %second = insertelement <4 x i32> %first, i32 %b2, i32 0
  %third = insertelement <4 x i32> %second, i32 %a0, i32 2
  ret <4 x i32> %third
}

; From a real vector, reading a lane that the chain itself wrote, and writing one twice.
; ir: 1 times shufflevector
; no-ir: insertelement
; run: @in_place(<1, 2, 3, 4>, <5, 6, 7, 8>) == <1, 8, 5, 4>
define <4 x i32> @in_place(<4 x i32> %a, <4 x i32> %b) {
  %b3 = extractelement <4 x i32> %b, i32 3
  %first = insertelement <4 x i32> %a, i32 %b3, i32 2
  %again = extractelement <4 x i32> %first, i32 2
  %second = insertelement <4 x i32> %first, i32 %again, i32 1
  %b0 = extractelement <4 x i32> %b, i32 0
  %third = insertelement <4 x i32> %second, i32 %b0, i32 2
  ret <4 x i32> %third
}

; remark: missed shuffle-remat third-source: Lane 2 comes from a third source, %c
; no-ir: shufflevector
define <4 x i32> @three(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  %b0 = extractelement <4 x i32> %b, i32 0
  %c0 = extractelement <4 x i32> %c, i32 0
  %first = insertelement <4 x i32> %a, i32 %b0, i32 1
  %second = insertelement <4 x i32> %first, i32 %c0, i32 2
  ret <4 x i32> %second
}

; remark: missed shuffle-remat variable-lane
define <4 x i32> @variable(<4 x i32> %a, i32 %i) {
  %lane = extractelement <4 x i32> %a, i32 %i
  %moved = insertelement <4 x i32> %a, i32 %lane, i32 0
  ret <4 x i32> %moved
}

; remark: missed shuffle-remat different-lengths
define <4 x i32> @lengths(<4 x i32> %a, <2 x i32> %b) {
  %lane = extractelement <2 x i32> %b, i32 1
  %moved = insertelement <4 x i32> %a, i32 %lane, i32 3
  ret <4 x i32> %moved
}

; An undef lane may be anything but poison, so it cannot borrow a lane of a source.
; no-ir: insertelement
; run: @undef_rest(<7, poison, poison, poison>) == <0, 7, 0, 0>
define <4 x i32> @undef_rest(<4 x i32> %a) {
  %a0 = extractelement <4 x i32> %a, i32 0
  %moved = insertelement <4 x i32> undef, i32 %a0, i32 1
  %masked = and <4 x i32> %moved, <i32 0, i32 -1, i32 0, i32 0>
  ret <4 x i32> %masked
}

; no-ir: insertelement
; run: @undef_beside_two(<7, poison, poison, poison>, <8, poison, poison, poison>) == <7, 8, 0, 0>
define <4 x i32> @undef_beside_two(<4 x i32> %a, <4 x i32> %b) {
  %a0 = extractelement <4 x i32> %a, i32 0
  %b0 = extractelement <4 x i32> %b, i32 0
  %first = insertelement <4 x i32> undef, i32 %a0, i32 0
  %second = insertelement <4 x i32> %first, i32 %b0, i32 1
  %masked = and <4 x i32> %second, <i32 -1, i32 -1, i32 0, i32 0>
  ret <4 x i32> %masked
}
