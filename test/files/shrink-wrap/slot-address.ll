; passes: shrink-wrap
; The loop reaches the array through a register, so the frame must stand until the loop has ended.
; absent aarch64: /add sp, sp[\s\S]*ldr/
; run: @through(0, 5) == 0
; run: @through(3, 5) == 15
define i64 @through(i64 %n, i64 %k) {
entry:
  %array = alloca [64 x i64]
  %isEmpty = icmp eq i64 %n, 0
  br i1 %isEmpty, label %done, label %before
before:
  br label %loop
loop:
  %at = phi ptr [ %array, %before ], [ %after, %loop ]
  %left = phi i64 [ %n, %before ], [ %fewer, %loop ]
  %sum = phi i64 [ 0, %before ], [ %more, %loop ]
  store volatile i64 %k, ptr %at
  %x = load volatile i64, ptr %at
  %more = add i64 %sum, %x
  %after = getelementptr i64, ptr %at, i64 1
  %fewer = add i64 %left, -1
  %isLast = icmp eq i64 %fewer, 0
  br i1 %isLast, label %done, label %loop
done:
  %r = phi i64 [ 0, %entry ], [ %more, %loop ]
  ret i64 %r
}
