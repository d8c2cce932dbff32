; Past f13, the floats of an array travel two to a general register.
; targets: ppc64le
; disable: inline

; The sixth of %b is alone in the upper half of r9, and the last two share r10.
; run: @last_four([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 1.0, -2.0, -3.0, 4.0]) == <1.0, -2.0, -3.0, 4.0>
define <4 x float> @last_four([8 x float] %a, [8 x float] %b) {
  %b0 = extractvalue [8 x float] %b, 4
  %v0 = insertelement <4 x float> poison, float %b0, i32 0
  %b1 = extractvalue [8 x float] %b, 5
  %v1 = insertelement <4 x float> %v0, float %b1, i32 1
  %b2 = extractvalue [8 x float] %b, 6
  %v2 = insertelement <4 x float> %v1, float %b2, i32 2
  %b3 = extractvalue [8 x float] %b, 7
  %v3 = insertelement <4 x float> %v2, float %b3, i32 3
  ret <4 x float> %v3
}

; run: @passes_on([1.0, 2.0, 3.0, 4.0, 5.0, -6.0, -7.0, 8.0]) == <5.0, -6.0, -7.0, 8.0>
define <4 x float> @passes_on([8 x float] %a) {
  %v = call <4 x float> @last_four([8 x float] zeroinitializer, [8 x float] %a)
  ret <4 x float> %v
}

define i64 @first_word(i64 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %word = va_arg ptr %list, i64
  ret i64 %word
}

; run: @unnamed([-1.0, 2.0]) == 4611686021640224768
define i64 @unnamed([2 x float] %a) {
  %word = call i64 (i64, ...) @first_word(i64 0, [2 x float] %a)
  ret i64 %word
}
