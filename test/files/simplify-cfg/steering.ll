; passes: simplify-cfg
@sorted = constant [6 x i32] [i32 1, i32 3, i32 5, i32 7, i32 9, i32 11]

; Selects would make each load wait for the one before.
; no-ir: select
; run: @lower_bound(6) == 3
; run: @lower_bound(12) == 6
define i64 @lower_bound(i32 %key) {
entry:
  br label %loop
loop:
  %low = phi i64 [ 0, %entry ], [ %new.low, %join ]
  %high = phi i64 [ 6, %entry ], [ %new.high, %join ]
  %sum = add i64 %low, %high
  %middle = lshr i64 %sum, 1
  %at = getelementptr inbounds i32, ptr @sorted, i64 %middle
  %x = load i32, ptr %at
  %is.below = icmp slt i32 %x, %key
  br i1 %is.below, label %above, label %join
above:
  %after = add i64 %middle, 1
  br label %join
join:
  %new.low = phi i64 [ %after, %above ], [ %low, %loop ]
  %new.high = phi i64 [ %high, %above ], [ %middle, %loop ]
  %more = icmp ult i64 %new.low, %new.high
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %new.low
}
