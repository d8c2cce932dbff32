; passes: loop-distribute

@a = global [5 x i32] [i32 1, i32 0, i32 0, i32 0, i32 0]
@b = global [5 x i32] [i32 0, i32 0, i32 0, i32 0, i32 0]
@c = global [5 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5]
@d = global [5 x i32] [i32 0, i32 0, i32 0, i32 0, i32 0]

define i32 @get(ptr %array, i64 %i) {
  %p = getelementptr i32, ptr %array, i64 %i
  %x = load i32, ptr %p
  ret i32 %x
}

; The second statement reads what the first wrote, so it runs second. Its sum is used afterwards.
; remark: Loop 1 writes %a, and stays scalar
; remark: Loop 2 writes %b, and is free
; run: @flow(@a, @b, 4) == 120
; run: @get(@b, 3) == 81
define i32 @flow(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %j = add nuw nsw i64 %i, 1
  %a.p = getelementptr inbounds i32, ptr %a, i64 %i
  %a.q = getelementptr inbounds i32, ptr %a, i64 %j
  %x = load i32, ptr %a.p
  %tripled = mul i32 %x, 3
  store i32 %tripled, ptr %a.q
  %y = load i32, ptr %a.q
  %b.p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %y, ptr %b.p
  %sum.next = add i32 %sum, %y
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %sum.next
}

; The first statement reads what the second wrote an iteration earlier, so they change places.
; remark: Loop 1 writes %a, and is free to be vectorised. Loop 2 writes %b
; run: @reordered(@c, @d, 4)
; run: @get(@d, 0) == 1
; run: @get(@d, 3) == 7
define void @reordered(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add nuw nsw i64 %i, 1
  %a.p = getelementptr inbounds i32, ptr %a, i64 %i
  %a.q = getelementptr inbounds i32, ptr %a, i64 %j
  %b.p = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %a.p
  store i32 %x, ptr %b.p
  store i32 7, ptr %a.q
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; The loop that comes first gives the result.
; remark: Loop 1 computes %hash
; run: @result_of_first(@c, @d, 2) == 69
define i32 @result_of_first(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 0, %entry ], [ %hash.next, %loop ]
  %a.p = getelementptr inbounds i32, ptr %a, i64 %i
  %b.p = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %a.p
  %mixed = mul i32 %hash, 62
  %hash.next = add i32 %mixed, %x
  store i32 0, ptr %b.p
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %hash.next
}

; remark: may-alias
define void @overlapping(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add nuw nsw i64 %i, 1
  %a.p = getelementptr inbounds i32, ptr %a, i64 %i
  %a.q = getelementptr inbounds i32, ptr %a, i64 %j
  %x = load i32, ptr %a.p
  %tripled = mul i32 %x, 3
  store i32 %tripled, ptr %a.q
  %b.p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %b.p
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; remark: scalar-dependence
define void @shared_value(ptr noalias %a, ptr noalias %b, i64 %n, ptr noalias %c) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %c.p = getelementptr inbounds i32, ptr %c, i64 %i
  %k = load i32, ptr %c.p
  %j = add nuw nsw i64 %i, 1
  %a.p = getelementptr inbounds i32, ptr %a, i64 %i
  %a.q = getelementptr inbounds i32, ptr %a, i64 %j
  %x = load i32, ptr %a.p
  %tripled = mul i32 %x, %k
  store i32 %tripled, ptr %a.q
  %b.p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %k, ptr %b.p
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; It vectorises as it is.
; no-remark: loop-distribute
define void @independent(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.p = getelementptr inbounds i32, ptr %a, i64 %i
  %b.p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 1, ptr %a.p
  store i32 2, ptr %b.p
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
