; A loop that may run for ever must not come under its new function's promise to end.
; passes: inline,loop-induction

define void @wait_for(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; remark: applied inline inlined
; ir: icmp ne
define void @caller(i32 %n) mustprogress {
  call void @wait_for(i32 %n)
  ret void
}
