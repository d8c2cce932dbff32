; passes: loop-induction

@cells = global [4 x i32] [i32 0, i32 0, i32 0, i32 0]

; remark: dead-induction: Nothing in the loop needs %unused
; ir: 1 times phi
define void @dead(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %unused = phi i32 [ 3, %entry ], [ %unused.next, %loop ]
  %unused.next = mul i32 %unused, %unused
  store volatile i32 1, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; remark: one-trip
; no-ir: phi
; run: @once(@cells) == 0
define i64 @once(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 5, ptr %q
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 1
  br i1 %more, label %loop, label %done

done:
  ret i64 %i
}

; remark: missed loop-induction no-closed-form
; run: @squares(4) == 256
define i32 @squares(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 2, %entry ], [ %x.next, %loop ]
  %x.next = mul i32 %x, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}

; The inner loop goes first, which leaves the outer one empty.
; remark: 2 times empty-loop
; no-ir: phi
; run: @nest(7) == 70
define i32 @nest(i32 %n) {
entry:
  br label %outer

outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %sum.next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.next, %inner ]
  %sum.next = add i32 %sum, 1
  %j.next = add i32 %j, 1
  %again = icmp ne i32 %j.next, 10
  br i1 %again, label %inner, label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %outer, label %done

done:
  ret i32 %sum.next
}

; With n = 255 the counter wraps and the loop never ends.
; remark: may-not-end
; ir: phi
define void @endless(i8 %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ule i8 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; remark: unknown-trip-count: The last value of %i
; run: @search(@cells) == 1
define i64 @search(ptr %a) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %next = add i64 %i, 1
  %more = icmp ne i32 %x, 0
  br i1 %more, label %loop, label %done

done:
  ret i64 %i
}
