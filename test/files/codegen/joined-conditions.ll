; passes: none
@word = constant [6 x i8] c"a_b9 z"

; Each way of `a || b` branches for itself, even back to the top.
; absent x86_64: /set[a-z]+ /
; absent aarch64: cset
; run: @word_length() == 3
define i64 @word_length() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i8, ptr @word, i64 %i
  %c = load i8, ptr %at
  %is.letter = icmp sge i8 %c, 97
  br i1 %is.letter, label %latch, label %other
other:
  %is.bar = icmp eq i8 %c, 95
  br label %latch
latch:
  %more = phi i1 [ true, %loop ], [ %is.bar, %other ]
  %next = add i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %i
}

; expect x86_64: 1 times /cmpl/
; run: @three_ways(1, 1) == 10
; run: @three_ways(1, 2) == 20
; run: @three_ways(2, -1) == 30
define i32 @three_ways(i32 %a, i32 %b) {
entry:
  %same = icmp eq i32 %a, %b
  br i1 %same, label %equal, label %differ
equal:
  ret i32 10
differ:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %below, label %above
below:
  ret i32 20
above:
  ret i32 30
}
