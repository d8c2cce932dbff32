; Loop addresses need no arithmetic beyond one counter, and the counter's old uses still see the right values.
; passes: none

@a = global [12 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12]
@b = global [12 x i32] zeroinitializer

; The counter is not extended or scaled in the loop.
; absent: /^\.LBB.*\n(  .*\n)*?  (extsw|sldi|extswsli|sxtw|lsl|movslq|cltq|shl|lea)\w* .*\n(  .*\n)*?  (b\S+|j\w+) .*\.LBB/
; run: @copy(@b, @a, 2, 9) == 9
define i32 @copy(ptr %to, ptr %from, i32 %first, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %target = getelementptr inbounds i32, ptr %to, i32 %i
  %x = load i32, ptr %source
  store i32 %x, ptr %target
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

; A stride that is only known at run time may be negative or zero.
; run: @column(@b, 0, 3, 4) == 11
; run: @column(@a, 11, -2, 3) == 30
; run: @column(@a, 4, 0, 5) == 25
define i32 @column(ptr %p, i64 %first, i64 %stride, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %row = mul i64 %i, %stride
  %index = add i64 %row, %first
  %address = getelementptr i32, ptr %p, i64 %index
  %x = load i32, ptr %address
  %total = add i32 %sum, %x
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
}

; A narrow counter that wraps is no index.
; run: @wrapping(@a, 6) == 13
define i32 @wrapping(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i2 [ 0, %entry ], [ %k.next, %loop ]
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %index = zext i2 %k to i64
  %address = getelementptr i32, ptr %p, i64 %index
  %x = load i32, ptr %address
  %total = add i32 %sum, %x
  %k.next = add i2 %k, 1
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
}

; Four times the bound wraps to 4, but the loop must go on until it finds the value.
; run: @search(@a, 4611686018427387905, 5) == 4
define i64 @search(ptr %p, i64 %n, i32 %wanted) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %address = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %address
  %found = icmp eq i32 %x, %wanted
  br i1 %found, label %exit, label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i64 [ %i, %loop ], [ -1, %latch ]
  ret i64 %result
}
