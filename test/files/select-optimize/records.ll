; passes: select-optimize
; targets: x86_64-avx2 aarch64-neon ppc64le-pwr8

@values = constant [6 x i32] [i32 5, i32 7, i32 2, i32 9, i32 2, i32 4]
@sorted = constant [4 x i32] [i32 1, i32 3, i32 5, i32 7]

; The load of the best so far is on the chain.
; counter: select-optimize.selectsReplaced == 1
; no-ir: select
; run: @position_of_least(6) == 2
; run: @position_of_least(2) == 0
define i64 @position_of_least(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %kept, %loop ]
  %at = getelementptr inbounds i32, ptr @values, i64 %i
  %x = load i32, ptr %at
  %best.at = getelementptr inbounds i32, ptr @values, i64 %best
  %least = load i32, ptr %best.at
  %wins = icmp slt i32 %x, %least
  %kept = select i1 %wins, i64 %i, i64 %best
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %kept
}

; The same, keeping the phi where the test holds.
; no-ir: select
; run: @last_position_of_least(6) == 4
define i64 @last_position_of_least(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %kept, %loop ]
  %at = getelementptr inbounds i32, ptr @values, i64 %i
  %x = load i32, ptr %at
  %best.at = getelementptr inbounds i32, ptr @values, i64 %best
  %least = load i32, ptr %best.at
  %stays = icmp slt i32 %least, %x
  %kept = select i1 %stays, i64 %best, i64 %i
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i64 [ %kept, %loop ]
  ret i64 %result
}

; A branch here would be mispredicted half the time.
; ir: select
; run: @search(6) == 2
define i64 @search(i32 %key) {
entry:
  br label %loop
loop:
  %step = phi i64 [ 2, %entry ], [ %half, %loop ]
  %low = phi i64 [ 0, %entry ], [ %kept, %loop ]
  %middle = add i64 %low, %step
  %at = getelementptr inbounds i32, ptr @sorted, i64 %middle
  %x = load i32, ptr %at
  %is.below = icmp slt i32 %x, %key
  %kept = select i1 %is.below, i64 %middle, i64 %low
  %half = lshr i64 %step, 1
  %done = icmp eq i64 %half, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %kept
}

; The second key breaks ties.
; no-ir: select i1 %wins
; run: @least_then_last(6) == 4
define i64 @least_then_last(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %kept, %loop ]
  %at = getelementptr inbounds i32, ptr @values, i64 %i
  %x = load i32, ptr %at
  %best.at = getelementptr inbounds i32, ptr @values, i64 %best
  %least = load i32, ptr %best.at
  %ties = icmp eq i32 %x, %least
  %less = icmp slt i32 %x, %least
  %later = icmp ugt i64 %i, %best
  %wins = select i1 %ties, i1 %later, i1 %less
  %kept = select i1 %wins, i64 %i, i64 %best
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %kept
}
