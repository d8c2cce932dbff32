; targets: riscv64

; One setting serves the whole loop, and the last trip just asks for fewer lanes.
; expect: 1 times vsetvli
; expect: e32, m8
; absent: flw
define void @scale(ptr noalias %a, float %k, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p
  %y = fmul float %x, %k
  store float %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: vle8ff.v
; expect: vfirst.m
define i64 @length(ptr %text) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i8, ptr %text, i64 %i
  %c = load i8, ptr %p
  %next = add nuw nsw i64 %i, 1
  %ends = icmp eq i8 %c, 0
  br i1 %ends, label %exit, label %loop
exit:
  ret i64 %i
}
