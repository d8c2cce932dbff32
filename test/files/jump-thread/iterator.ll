; Rust's `for x in slice`: `next` gives a pointer or null, and the loop then tests which.
@numbers = global [5 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5]

; remark: applied vectorize vectorised
; run: @sum(@numbers, 5) == 15
; run: @sum(@numbers, 0) == 0
define i32 @sum(ptr nonnull %a, i64 %n) {
entry:
  br label %next
next:
  %i = phi i64 [ 0, %entry ], [ %i.after, %body ]
  %total = phi i32 [ 0, %entry ], [ %more, %body ]
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %some, label %match
some:
  %i.next = add i64 %i, 1
  %element = getelementptr inbounds nuw i32, ptr %a, i64 %i
  br label %match
match:
  %option = phi ptr [ %element, %some ], [ null, %next ]
  %i.after = phi i64 [ %i.next, %some ], [ %i, %next ]
  %address = ptrtoint ptr %option to i64
  %is.none = icmp eq i64 %address, 0
  br i1 %is.none, label %done, label %body
body:
  %x = load i32, ptr %option
  %more = add i32 %total, %x
  br label %next
done:
  ret i32 %total
}
