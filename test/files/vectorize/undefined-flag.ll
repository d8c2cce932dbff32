; int x; for (i < n) if (a[i] == 3) x = k;
@A = global [16 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7]

; remark: applied vectorize vectorised
; no-ir: /icmp ne .*undef/
; run: @f(@A, 16, 5) == 5
define i32 @f(ptr %a, i64 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %x = phi i32 [ undef, %entry ], [ %x1, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p
  %c = icmp eq i32 %v, 3
  %x1 = select i1 %c, i32 %k, i32 %x
  %i1 = add nuw nsw i64 %i, 1
  %d = icmp eq i64 %i1, %n
  br i1 %d, label %o, label %loop
o:
  ret i32 %x1
}
