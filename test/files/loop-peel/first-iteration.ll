; passes: loop-peel
@in = global [4 x i32] [i32 1, i32 4, i32 9, i32 16]

; remark: singles out the first iteration
; no-ir: icmp eq i64 %i, 0
; run: @sum_of_previous(@in, 4) == 14
; run: @sum_of_previous(@in, 1) == 0
define i32 @sum_of_previous(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  %first = icmp eq i64 %i, 0
  br i1 %first, label %latch, label %read
read:
  %at = getelementptr i32, ptr %a, i64 %i
  %before = getelementptr i32, ptr %at, i64 -1
  %x = load i32, ptr %before
  br label %latch
latch:
  %term = phi i32 [ 0, %loop ], [ %x, %read ]
  %total = add i32 %sum, %term
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
}

; This counter comes round to 0 again.
; no-remark: peeled
define void @wraps(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %byte = phi i8 [ 0, %entry ], [ %byte.next, %latch ]
  %zero = icmp eq i8 %byte, 0
  br i1 %zero, label %write, label %latch
write:
  store volatile i32 %i, ptr %a
  br label %latch
latch:
  %byte.next = add i8 %byte, 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 257
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A flag that only the first trip sees set, as in `for x in a.iter().skip(1)`.
; remark: singles out the first iteration
; run: @sum_but_first(@in, 4) == 29
; run: @sum_but_first(@in, 1) == 0
define i32 @sum_but_first(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %skips = phi i1 [ true, %entry ], [ false, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  br i1 %skips, label %latch, label %add
add:
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %at
  %more = add i32 %sum, %x
  br label %latch
latch:
  %total = phi i32 [ %sum, %loop ], [ %more, %add ]
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
}
