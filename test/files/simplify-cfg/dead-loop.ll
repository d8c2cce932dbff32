; The loop is cut off, and its latch absorbs its header.

; no-ir: call
define void @f(i1 %a, i32 %n) {
entry:
  br i1 false, label %H, label %exit
H:
  %p = phi i1 [ %a, %entry ], [ %q, %L ]
  br i1 %p, label %L, label %A
A:
  %v = call i1 @g()
  %w = call i1 @g()
  br i1 %w, label %L, label %B
B:
  %u = call i1 @g()
  br label %L
L:
  %q = phi i1 [ true, %H ], [ %v, %A ], [ %u, %B ]
  br label %H
exit:
  ret void
}
declare i1 @g()
