; %j only counts, but on the way it adds and subtracts a quotient. A part that repeated it would divide by an
; element that the other part has yet to write.
; passes: loop-distribute

@divisors = global [17 x i64] zeroinitializer
@counts = global [16 x i64] zeroinitializer

; run: @count(@divisors, @counts, 16) == 15
define i64 @count(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  store i64 5, ptr %a
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ 0, %entry ], [ %j.next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %b.p = getelementptr inbounds i64, ptr %b, i64 %i
  store i64 %j, ptr %b.p
  %a.p = getelementptr inbounds i64, ptr %a, i64 %i
  %x = load i64, ptr %a.p
  %quotient = udiv i64 1000, %x
  %once = add i64 %quotient, %next
  %twice = add i64 %once, %next
  %cancelled = sub i64 %twice, %quotient
  %j.next = sub i64 %cancelled, %next
  %y = or i64 %quotient, 3
  %a.q = getelementptr inbounds i64, ptr %a, i64 %next
  store i64 %y, ptr %a.q
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  %last.p = getelementptr inbounds i64, ptr %b, i64 15
  %last = load i64, ptr %last.p
  ret i64 %last
}
