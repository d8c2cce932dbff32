; The loop must not end by a cursor that no access uses.

; run: @f(null, 4, false) == 40
define i32 @f(ptr %c, i64 %n, i1 %w) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %b ]
  %s = phi i32 [ 0, %entry ], [ %s1, %b ]
  %z = icmp eq i32 %s, 77
  br i1 %z, label %t, label %b
t:
  %p = getelementptr inbounds [3 x i32], ptr undef, i64 %i
  store i32 1, ptr %p
  br label %b
b:
  %m = mul i32 %s, 3
  %s1 = add i32 %m, 1
  %i1 = add nuw nsw i64 %i, 1
  %d = icmp eq i64 %i1, %n
  br i1 %d, label %o, label %loop
o:
  ret i32 %s1
}
