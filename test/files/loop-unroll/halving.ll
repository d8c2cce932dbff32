; passes: loop-unroll,simplify,simplify-cfg

; The counter has no constant step, so the trips are counted by running it.
; ir: ret i32 15
define i32 @halves() {
entry:
  br label %loop
loop:
  %step = phi i32 [ 8, %entry ], [ %half, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %step
  %half = lshr i32 %step, 1
  %goes.on = icmp ne i32 %half, 0
  br i1 %goes.on, label %loop, label %exit
exit:
  ret i32 %more
}
