; Each of ART's kinds of induction has a closed form. The loops run max(n, 1) times, and give the phi's last value.
; passes: loop-induction

; remark: follows a linear induction
; no-ir: phi
; run: @linear(100, -5) == 100
; run: @linear(100, 11) == 70
define i32 @linear(i32 %start, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %x.next = sub i32 %x, 3
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}

; remark: follows a polynomial induction
; no-ir: phi
; run: @polynomial(7, 1) == 7
; run: @polynomial(7, 6) == 17
; run: @polynomial(0, 7) == 15
; run: @polynomial(0, 70001) == -1845002296
define i32 @polynomial(i32 %start, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %x.next = add i32 %x, %i
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}

; remark: follows a geometric induction
; no-ir: phi
; run: @doubling(3, 3) == 48
; run: @doubling(1, 16) == 1073741824
; run: @doubling(1, 17) == 0
define i32 @doubling(i32 %start, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %x.next = shl i32 %x, 2
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}

; remark: follows a geometric induction
; no-ir: phi
; run: @halving(-64, 4) == -8
; run: @halving(-64, 40) == -1
define i32 @halving(i32 %start, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %x.next = ashr i32 %x, 1
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}

; remark: follows a geometric induction
; no-ir: phi
; run: @tripling(2, 0) == -529972602
define i32 @tripling(i32 %start, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %x.next = mul i32 %x, 3
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, 50
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}

; remark: follows a geometric induction
; no-ir: phi
; run: @dividing(-12345, 0) == -12
define i32 @dividing(i32 %start, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %x.next = sdiv i32 %x, 10
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}

; remark: follows a periodic induction
; no-ir: phi
; run: @toggle(2, 5) == 2
; run: @toggle(2, 6) == 7
define i32 @toggle(i32 %start, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %x.next = sub i32 9, %x
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}

; remark: follows a periodic induction
; no-ir: phi
; run: @rotation(10, 4) == 10
; run: @rotation(10, 5) == 20
; run: @rotation(10, 6) == 30
define i32 @rotation(i32 %start, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %y, %loop ]
  %y = phi i32 [ 20, %entry ], [ %z, %loop ]
  %z = phi i32 [ 30, %entry ], [ %x, %loop ]
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}

; remark: follows a wrap-around induction
; no-ir: phi
; run: @lagging(-9, 1) == -9
; run: @lagging(-9, 2) == 0
; run: @lagging(-9, 10) == 8
define i32 @lagging(i32 %start, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %i, %loop ]
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}
