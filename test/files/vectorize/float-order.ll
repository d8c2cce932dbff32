; A float sum is split among lanes only with reassoc. SVE can instead add the lanes in order.
; passes: vectorize

@terms = global [8 x float] [float 1.0e8, float 1.0, float -1.0e8, float 1.0, float 0.0, float 0.0, float 0.0, float 0.0]

; remark: missed vectorize float-order
; remark aarch64-sve: ordered float sum
; run: @strict(@terms, 8) == 1.0
define float @strict(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p
  %more = fadd float %sum, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %more
}

; remark: /applied vectorize vectorised: .*fadd reduction/
; ir: call reassoc float @llvm.vector.reduce.fadd
define float @relaxed(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p
  %more = fadd reassoc float %sum, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %more
}
