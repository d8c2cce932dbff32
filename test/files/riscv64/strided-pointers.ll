; A pointer's width is not in its type, and it takes no segment access.
; targets: riscv64-v
; expect: /vs(se|oxei)64/
define void @every_other(ptr %list, ptr %value, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds [2 x ptr], ptr %list, i64 %i
  store ptr %value, ptr %at
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
