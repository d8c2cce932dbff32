; targets: riscv64
; set: vectorize.lanes=4
; set: vectorize.mode=predicated

; expect: vlseg2e32.v
define void @sum_pairs(ptr noalias %sums, ptr noalias %pairs, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds [2 x i32], ptr %pairs, i64 %i
  %q = getelementptr inbounds [2 x i32], ptr %pairs, i64 %i, i64 1
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  %sum = add i32 %x, %y
  %to = getelementptr inbounds i32, ptr %sums, i64 %i
  store i32 %sum, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
