; A counter is added to the outer loop and dies, and the vectoriser then needs one.

; remark: applied vectorize vectorised
define void @f(ptr %a, i64 %n) {
entry:
  br label %o
o:
  %i = phi i64 [ 0, %entry ], [ %i1, %x ]
  %dead = phi i64 [ 0, %entry ], [ %dead1, %x ]
  br label %loop
loop:
  %j = phi i64 [ 0, %o ], [ %j1, %loop ]
  %k = add nsw i64 %i, %j
  %p = getelementptr inbounds i32, ptr %a, i64 %k
  %v = load i32, ptr %p
  %v1 = add i32 %v, 1
  store i32 %v1, ptr %p
  %j1 = add nuw nsw i64 %j, 1
  %d = icmp eq i64 %j1, 100
  br i1 %d, label %x, label %loop
x:
  %dead1 = xor i64 %dead, %k
  %i1 = add nsw i64 %i, 2
  %c = icmp slt i64 %i1, %n
  br i1 %c, label %o, label %r
r:
  ret void
}
