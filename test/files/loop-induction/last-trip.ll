; passes: loop-induction

@table = constant [4 x i32] [i32 10, i32 20, i32 30, i32 40]

; remark: applied loop-induction last-trip
; no-ir: phi
; run: @last(1) == 10
; run: @last(4) == 43
define i32 @last(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr @table, i32 %i
  %x = load i32, ptr %p
  %sum = add i32 %x, %i
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}

; no-remark: last-trip
; run: @total(4) == 100
define i32 @total(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %p = getelementptr inbounds i32, ptr @table, i32 %i
  %x = load i32, ptr %p
  %sum = add i32 %x, %total
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}
