; passes: loop-peel

; remark: applied loop-peel peeled
; ir: 1 times br i1 %stop
; ir: /%i = phi i32 \[ 1,/
; run: @always_tested(9, true) == 1
; run: @always_tested(9, false) == 9
; run: @always_tested(0, false) == 1
define i32 @always_tested(i32 %n, i1 %stop) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add nsw i32 %i, 1
  br i1 %stop, label %done, label %latch

latch:
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %next
}

; The first iteration passes this exit by, so it proves nothing.
; remark: exit-conditional
; run: @sometimes_tested(9, true) == 4
define i32 @sometimes_tested(i32 %n, i1 %stop) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add nsw i32 %i, 1
  %late = icmp sgt i32 %i, 2
  br i1 %late, label %check, label %latch

check:
  br i1 %stop, label %done, label %latch

latch:
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %next
}
