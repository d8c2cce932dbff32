; passes: forward-optree

; The counter's last value is one less than the trip count.
; ir: %f.fwd = sitofp i64 11 to double
; run: @counted() == 11.0
define double @counted() {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %f = sitofp i64 %i to double
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 12
  br i1 %more, label %loop, label %done

done:
  ret double %f
}

; Both exits are affine, so this is a SCoP, but which of them ends the loop is not known.
; remark: exit-value-unknown: Statement %done still gets %f from %loop, because the value that %i has when its loop ends is unknown
; no-ir: .fwd
; run: @two_exits(9, 4) == 4.0
; run: @two_exits(3, 4) == 2.0
define double @two_exits(i64 %n, i64 %stop) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %f = sitofp i64 %i to double
  %hit = icmp sge i64 %i, %stop
  br i1 %hit, label %done, label %latch

latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret double %f
}
