; Which overlaps with `a[i / p]` or `a[i % p]` can be tested, and the cause that is named for the others.

; remark: a cycle of 4 elements
define void @past_the_cycle(ptr %d, i32 %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = and i64 %i, 3
  %from = getelementptr inbounds i32, ptr %d, i64 %j
  %x = load i32, ptr %from
  %k = add nuw nsw i64 %i, 4
  %to = getelementptr inbounds i32, ptr %d, i64 %k
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: their ranges run into each other
define void @into_the_cycle(ptr %d, i32 %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = and i64 %i, 3
  %from = getelementptr inbounds i32, ptr %d, i64 %j
  %x = load i32, ptr %from
  %k = add nuw nsw i64 %i, 3
  %to = getelementptr inbounds i32, ptr %d, i64 %k
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: /each element 2 times.*1 run-time test/
define void @unknown_distance(ptr %d, i64 %gap, i32 %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = lshr i64 %i, 1
  %from = getelementptr inbounds i32, ptr %d, i64 %j
  %x = load i32, ptr %from
  %k = add nsw i64 %i, %gap
  %to = getelementptr inbounds i32, ptr %d, i64 %k
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark aarch64-sve: their ranges cannot be computed
define void @unknown_direction(ptr %d, ptr %a, i64 %step, i32 %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = lshr i64 %i, 2
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %x = load i32, ptr %from
  %k = mul nsw i64 %i, %step
  %to = getelementptr inbounds i32, ptr %d, i64 %k
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: their ranges cannot be computed
define void @thirds(ptr %d, ptr %a, i32 %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = udiv i64 %i, 3
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %x = load i32, ptr %from
  %k = add i64 %i, 0
  %to = getelementptr inbounds i32, ptr %d, i64 %k
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
