; Moves on edges that are hard to split: those of a jump table and of a computed jump.
; passes: none

; run: @table(0, 10, 20) == -10
; run: @table(3, 10, 20) == 10
; run: @table(4, 10, 20) == 0
; run: @table(9, 10, 20) == 30
define i64 @table(i32 %which, i64 %a, i64 %b) {
entry:
  switch i32 %which, label %other [ i32 0, label %join  i32 1, label %swapped  i32 2, label %join
                                    i32 3, label %swapped  i32 4, label %same  i32 5, label %join ]
swapped:
  br label %join
same:
  br label %join
other:
  %sum = add i64 %a, %b
  ret i64 %sum
join:
  %x = phi i64 [ %a, %entry ], [ %b, %swapped ], [ %a, %same ]
  %y = phi i64 [ %b, %entry ], [ %a, %swapped ], [ %a, %same ]
  %difference = sub i64 %x, %y
  ret i64 %difference
}

; run: @computed(3, 10, 20) == -10
; run: @computed(4, 10, 20) == 10
define i64 @computed(i32 %trips, i64 %a, i64 %b) {
entry:
  br label %loop
loop:
  %x = phi i64 [ %a, %entry ], [ %y, %loop ]
  %y = phi i64 [ %b, %entry ], [ %x, %loop ]
  %left = phi i32 [ %trips, %entry ], [ %fewer, %loop ]
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %fewer, 0
  %next = select i1 %done, ptr blockaddress(@computed, %exit), ptr blockaddress(@computed, %loop)
  indirectbr ptr %next, [ label %loop, label %exit ]
exit:
  %difference = sub i64 %x, %y
  ret i64 %difference
}
