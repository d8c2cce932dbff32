; The loops that iterators leave after inlining reach the vectoriser.
; targets: x86_64-avx2

@data = global [12 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6, i32 5, i32 3, i32 9, i32 8]

; `next` gives a pointer or null, and `enumerate` counts the pointers.
; counter: vectorize.loopsVectorised == 1
; run: @enumerated(@data, 12) == 376
; run: @enumerated(@data, 0) == 0
define i32 @enumerated(ptr nonnull %start, i64 %n) {
entry:
  %end = getelementptr inbounds i32, ptr %start, i64 %n
  br label %head
head:
  %at = phi ptr [ %start, %entry ], [ %next, %body ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %body ]
  %done = icmp eq ptr %at, %end
  %after = getelementptr inbounds i32, ptr %at, i64 1
  %item = select i1 %done, ptr null, ptr %at
  %next = select i1 %done, ptr %at, ptr %after
  %some = icmp ne ptr %item, null
  %step = zext i1 %some to i32
  %i.next = add i32 %i, %step
  br i1 %some, label %body, label %exit
body:
  %x = load i32, ptr %item
  %term = mul i32 %x, %i
  %sum.next = add i32 %sum, %term
  br label %head
exit:
  ret i32 %sum
}

; The test loads the vector's size, and the body uses that load too.
; counter: vectorize.loopsVectorised == 1
; remark: /loop-rotate rotated: .*loaded only for the guard.*strict aliasing/
define void @sized(ptr %vector) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %data = load ptr, ptr %vector, !tbaa !4
  %at = getelementptr inbounds float, ptr %data, i64 %i
  %end.at = getelementptr inbounds ptr, ptr %vector, i64 1
  %end = load ptr, ptr %end.at, !tbaa !4
  %more = icmp ne ptr %at, %end
  br i1 %more, label %body, label %exit
body:
  store float 1.0, ptr %at, !tbaa !3
  %next = add nuw nsw i64 %i, 1
  br label %head
exit:
  ret void
}

; remark: applied loop-induction merged-tests
; counter: vectorize.loopsVectorised == 1
; run: @zipped(@data, 12, 9) == 36
; run: @zipped(@data, 3, 9) == 8
define i32 @zipped(ptr %p, i64 %n, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %left = phi i64 [ %m, %entry ], [ %left.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %sum.next = add i32 %sum, %x
  %i.next = add i64 %i, 1
  %left.next = add i64 %left, -1
  %first = icmp eq i64 %i.next, %n
  %second = icmp eq i64 %left.next, 0
  %done = select i1 %first, i1 true, i1 %second
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum.next
}

; `while (last - first >= 4)`, as libstdc++ unrolls by hand.
; no-remark: unknown-trip-count
; run: @by_fours(@data, 11) == 8
; run: @by_fours(@data, 12) == 13
; run: @by_fours(@data, 2) == 3
define i32 @by_fours(ptr %first, i64 %n) {
entry:
  %last = getelementptr inbounds i32, ptr %first, i64 %n
  %end = ptrtoint ptr %last to i64
  br label %loop
loop:
  %at = phi ptr [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %x = load i32, ptr %at
  %sum.next = add i32 %sum, %x
  %next = getelementptr inbounds i32, ptr %at, i64 4
  %address = ptrtoint ptr %next to i64
  %bytes = sub i64 %end, %address
  %left = ashr exact i64 %bytes, 2
  %more = icmp sgt i64 %left, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}

; remark: applied loop-promote chosen
; run: @first_largest(@data, 12) == 5
define i32 @first_largest(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %best = phi i32 [ 0, %entry ], [ %best.next, %loop ]
  %best.wide = sext i32 %best to i64
  %best.at = getelementptr inbounds i32, ptr %p, i64 %best.wide
  %largest = load i32, ptr %best.at
  %wide = sext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %wide
  %x = load i32, ptr %at
  %wins = icmp slt i32 %largest, %x
  %best.next = select i1 %wins, i32 %i, i32 %best
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %best.next
}

; A reference can be read early if nothing may free it.
; ir: select
define i32 @referred(ptr align 4 dereferenceable(4) %p, i1 %c) {
entry:
  br i1 %c, label %read, label %join
read:
  %x = load i32, ptr %p
  br label %join
join:
  %result = phi i32 [ %x, %read ], [ 7, %entry ]
  ret i32 %result
}

; no-ir: select
define i32 @maybe_freed(ptr align 4 dereferenceable(4) %p, i1 %c) {
entry:
  fence acquire
  br i1 %c, label %read, label %join
read:
  %x = load i32, ptr %p
  br label %join
join:
  %result = phi i32 [ %x, %read ], [ 7, %entry ]
  ret i32 %result
}


!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"pointer", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
