; Every kind of check, on a function that needs no pass.
; passes: none

; ir: 2 times add i32
; no-ir: /mul|shl/
; no-remark: missed
; run: @twice_plus(20, 2) == 42
; run: @twice_plus(-1, 0) == -2
define i32 @twice_plus(i32 %a, i32 %b) {
  %twice = add i32 %a, %a
  %sum = add i32 %twice, %b
  ret i32 %sum
}

; expect x86_64: addps
; absent: call
; run: @sum(<1.5, 2, nan, -0.0>, splat 1) == <2.5, 3, nan, _>
define <4 x float> @sum(<4 x float> %a, <4 x float> %b) {
  %sum = fadd <4 x float> %a, %b
  ret <4 x float> %sum
}
