; A tail-folded loop needs no compare: `whilelo` sets the flags for the branch.
; targets: aarch64-sve
@x = global [5 x float] [float 1.0, float 2.0, float 3.0, float 4.0, float 5.0]
@y = global [6 x float] [float 1.0, float 1.0, float 1.0, float 1.0, float 1.0, float 1.0]

; expect: /:\s+ld1w .*lsl #2\]\s+ld1w .*\s+fm(la|ad) .*\s+st1w .*\s+incw x\d+\s+whilelo .*\s+b\.mi/
; absent: ptest
; run: @saxpy(5, 2.0, @x, @y)
define void @saxpy(i64 %n, float %a, ptr noalias %x, ptr noalias %y) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %px = getelementptr inbounds float, ptr %x, i64 %i
  %py = getelementptr inbounds float, ptr %y, i64 %i
  %xi = load float, ptr %px
  %yi = load float, ptr %py
  %sum = call float @llvm.fmuladd.f32(float %a, float %xi, float %yi)
  store float %sum, ptr %py
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: fadda
; run: @strict_sum(6, @y) == 36.0
define float @strict_sum(i64 %n, ptr %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi float [ 0.0, %entry ], [ %sum, %loop ]
  %p = getelementptr inbounds float, ptr %x, i64 %i
  %value = load float, ptr %p
  %sum = fadd float %total, %value
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %sum
}
