; Vectors that fit no register, passed and returned as LLVM does it.
; passes: none

; run: @second_half(1.0, 7, 3.0) == 3.0
define half @second_half(half %a, i32 %between, half %b) {
  ret half %b
}

; run: @second_1xi1(<false>, 7, <true>) == <true>
define <1 x i1> @second_1xi1(<1 x i1> %a, i32 %between, <1 x i1> %b) {
  ret <1 x i1> %b
}

; run: @second_4xi1(<false, true, true, false>, 7, <true, false, true, true>) == <true, false, true, true>
define <4 x i1> @second_4xi1(<4 x i1> %a, i32 %between, <4 x i1> %b) {
  ret <4 x i1> %b
}

; run: @second_3xi1(<false, true, true>, 7, <true, false, true>) == <true, false, true>
define <3 x i1> @second_3xi1(<3 x i1> %a, i32 %between, <3 x i1> %b) {
  ret <3 x i1> %b
}

; run: @second_32xi1(splat false, 7, <true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false>) == <true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false, true, true, false>
define <32 x i1> @second_32xi1(<32 x i1> %a, i32 %between, <32 x i1> %b) {
  ret <32 x i1> %b
}

; run: @second_1xi32(<-1>, 7, <-3>) == <-3>
define <1 x i32> @second_1xi32(<1 x i32> %a, i32 %between, <1 x i32> %b) {
  ret <1 x i32> %b
}

; run: @second_2xi16(<-1, -2>, 7, <-3, -4>) == <-3, -4>
define <2 x i16> @second_2xi16(<2 x i16> %a, i32 %between, <2 x i16> %b) {
  ret <2 x i16> %b
}

; run: @second_4xi8(<-1, -2, -3, -4>, 7, <-3, -4, -5, -6>) == <-3, -4, -5, -6>
define <4 x i8> @second_4xi8(<4 x i8> %a, i32 %between, <4 x i8> %b) {
  ret <4 x i8> %b
}

; run: @second_3xi8(<-1, -2, -3>, 7, <-3, -4, -5>) == <-3, -4, -5>
define <3 x i8> @second_3xi8(<3 x i8> %a, i32 %between, <3 x i8> %b) {
  ret <3 x i8> %b
}

; run: @second_3xi16(<-1, -2, -3>, 7, <-3, -4, -5>) == <-3, -4, -5>
define <3 x i16> @second_3xi16(<3 x i16> %a, i32 %between, <3 x i16> %b) {
  ret <3 x i16> %b
}

; run: @second_3xi64(<-1, -2, -3>, 7, <-3, -4, -5>) == <-3, -4, -5>
define <3 x i64> @second_3xi64(<3 x i64> %a, i32 %between, <3 x i64> %b) {
  ret <3 x i64> %b
}

; run: @second_5xfloat(<1.0, 2.0, 3.0, 4.0, 5.0>, 7, <3.0, 4.0, 5.0, 6.0, 7.0>) == <3.0, 4.0, 5.0, 6.0, 7.0>
define <5 x float> @second_5xfloat(<5 x float> %a, i32 %between, <5 x float> %b) {
  ret <5 x float> %b
}

; run: @calls_with_a_struct(<1, -2, 3>) == <1, -2, 3>
define <3 x i8> @calls_with_a_struct(<3 x i8> %a) {
  %both = insertvalue { <2 x i1>, <3 x i8> } zeroinitializer, <3 x i8> %a, 1
  %last = call <3 x i8> @last_field({ <2 x i1>, <3 x i8> } %both)
  ret <3 x i8> %last
}

define <3 x i8> @last_field({ <2 x i1>, <3 x i8> } %both) {
  %last = extractvalue { <2 x i1>, <3 x i8> } %both, 1
  ret <3 x i8> %last
}
