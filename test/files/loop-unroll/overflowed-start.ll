; The counter would overflow at once, but the first exit may be taken before that.
@zero = global i32 0

; run: @f(true, @zero) == 2147483647
define i32 @f(i1 %c, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 2147483647, %entry ], [ %i1, %b ]
  %v = load i32, ptr %p
  %z = icmp eq i32 %v, 0
  br i1 %z, label %o, label %b
b:
  store i32 %i, ptr %p
  %i1 = add nsw i32 %i, 1
  %d = icmp slt i32 %i1, 10
  br i1 %d, label %loop, label %o
o:
  ret i32 %i
}
