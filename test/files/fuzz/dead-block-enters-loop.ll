; A copy of the loop has no edge from the unreachable block.
; passes: loop-unroll
; remark: fully-unrolled
; run: @twice(3) == 12
define i32 @twice(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %value = phi i32 [ %x, %entry ], [ %doubled, %join ]
  br label %join
dead:
  br label %join
join:
  %chosen = phi i32 [ %value, %loop ], [ 7, %dead ]
  %doubled = shl i32 %chosen, 1
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret i32 %doubled
}
