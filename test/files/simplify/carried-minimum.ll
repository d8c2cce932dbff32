; passes: simplify

; The inner loop of an edit distance.
; ir: smin.i32(i32 %a, i32 %b)
; run: @least(9, 7, 5) == 5
; run: @least(9, 3, 5) == 3
define i32 @least(i32 %a, i32 %b, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %m = phi i32 [ 0, %entry ], [ %next, %loop ]
  %inserted = add i32 %m, 1
  %first = call i32 @llvm.smin.i32(i32 %inserted, i32 %a)
  %next = call i32 @llvm.smin.i32(i32 %first, i32 %b)
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}
