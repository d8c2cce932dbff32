; What a branch or an assumption shows is used below it, and nowhere else.
; passes: propagate

; remark: applied propagate decided
; no-ir: ret i32 -1
; run: @through_minimum(1, 5, 3) == 1
; run: @through_minimum(4, 5, 3) == 0
define i32 @through_minimum(i32 %i, i32 %a, i32 %b) {
  %n = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %check, label %out
check:
  %past = icmp uge i32 %i, %b
  br i1 %past, label %fail, label %fine
fail:
  ret i32 -1
fine:
  ret i32 1
out:
  ret i32 0
}

; A signed bound says nothing of the unsigned reading, and a sum may wrap.
; ir: icmp ult
; ir: /icmp sgt i8 %next/
; run: @other_reading(-1) == false
; run: @other_reading(3) == true
; run: @other_reading(127) == false
; run: @other_reading(20) == true
define i1 @other_reading(i8 %x) {
  %small = icmp slt i8 %x, 10
  br i1 %small, label %low, label %high
low:
  %a = icmp ult i8 %x, 10
  ret i1 %a
high:
  %next = add i8 %x, 1
  %b = icmp sgt i8 %next, 10
  ret i1 %b
}

; ir: lshr i32 %x, 2
; ir: 1 times sdiv
; run: @division(9) == 2
; run: @division(-9) == -2
define i32 @division(i32 %x) {
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %yes, label %no
yes:
  %a = sdiv i32 %x, 4
  ret i32 %a
no:
  %b = sdiv i32 %x, 4
  ret i32 %b
}

; Two cases lead to %shared, so neither value is known there.
; ir: ret i32 30
; run: @cases(3) == 30
; run: @cases(2) == 20
; run: @cases(1) == 10
define i32 @cases(i32 %x) {
  switch i32 %x, label %other [ i32 1, label %shared  i32 2, label %shared  i32 3, label %own ]
shared:
  %a = mul i32 %x, 10
  ret i32 %a
own:
  %b = mul i32 %x, 10
  ret i32 %b
other:
  ret i32 0
}

; ir: 1 times @llvm.assume
; ir: ret i1 false
; run: @assumed(3) == false
define i1 @assumed(i32 %x) {
  %small = icmp ult i32 %x, 8
  call void @llvm.assume(i1 %small)
  call void @llvm.assume(i1 %small)
  %large = icmp sgt i32 %x, 100
  ret i1 %large
}

; remark: applied propagate constant
; ir: ret i32 1
; run: @round_a_loop(5) == 1
define i32 @round_a_loop(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %flag = phi i32 [ 1, %entry ], [ %flag.next, %loop ]
  %flag.next = sub i32 2, %flag
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %flag.next
}
