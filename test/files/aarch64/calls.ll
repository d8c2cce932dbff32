; AAPCS64. The callers of these functions are compiled by LLVM.
; targets: aarch64
; passes: none

; An i128 starts at an even register.
; expect: mov x0, x2
; run: @wide(1, 36893488147419103233) == 36893488147419103233
define i128 @wide(i32 %skipped, i128 %a) {
  ret i128 %a
}

; A homogeneous aggregate that does not fit the registers goes on the stack whole, and so does all that follows it.
; run: @aggregate(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, [1.0, 2.0, 4.0], 8.0, <16, 32>) == 44.0
define float @aggregate(float %0, float %1, float %2, float %3, float %4, float %5, [3 x float] %a, float %b, <2 x i32> %c) {
  %third = extractvalue [3 x float] %a, 2
  %lane = extractelement <2 x i32> %c, i32 1
  %converted = sitofp i32 %lane to float
  %sum = fadd float %third, %b
  %r = fadd float %sum, %converted
  ret float %r
}

; expect: [x8
; run: @through_x8(7) == [7, 0, 0, 0, 0, 0, 0, 0, 0]
define [9 x i64] @through_x8(i64 %a) {
  %r = insertvalue [9 x i64] zeroinitializer, i64 %a, 0
  ret [9 x i64] %r
}

define void @overwrite(ptr %p) {
  store volatile i8 1, ptr %p
  ret void
}

; Only the low halves of v8 to v15 survive a call.
; expect: /st[rp] d8/
; expect: /st[rp] q/
; run: @across_a_call(<1.0, 2.0>, 4.0) == 6.0
define double @across_a_call(<2 x double> %vector, double %scalar) {
  %byte = alloca i8
  call void @overwrite(ptr %byte)
  %lane = extractelement <2 x double> %vector, i32 1
  %r = fadd double %lane, %scalar
  ret double %r
}

define double @sum_pairs(i32 %count, ...) {
entry:
  %list = alloca [32 x i8], align 8
  call void @llvm.va_start(ptr %list)
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %fewer, %loop ]
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %whole = va_arg ptr %list, i64
  %fraction = va_arg ptr %list, double
  %converted = sitofp i64 %whole to double
  %both = fadd double %converted, %fraction
  %next = fadd double %total, %both
  %fewer = sub i32 %left, 1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; Both kinds of register run out.
; run: @variadic() == 49.5
define double @variadic() {
  %r = call double (i32, ...) @sum_pairs(i32 9, i64 1, double 0.5, i64 2, double 0.5, i64 3, double 0.5, i64 4, double 0.5, i64 5, double 0.5, i64 6, double 0.5, i64 7, double 0.5, i64 8, double 0.5, i64 9, double 0.5)
  ret double %r
}
