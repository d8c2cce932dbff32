; An immediate that the instruction cannot encode is an error on every machine.

; error: must be a constant from 0 to 31
define <4 x float> @past_the_limit(<4 x i32> %x) {
  %r = call <4 x float> @llvm.ppc.altivec.vcfsx(<4 x i32> %x, i32 99)
  ret <4 x float> %r
}

; error: takes a constant here
define i32 @variable_question(i32 %which, <4 x i32> %a, <4 x i32> %b) {
  %r = call i32 @llvm.ppc.altivec.vcmpequw.p(i32 %which, <4 x i32> %a, <4 x i32> %b)
  ret i32 %r
}
