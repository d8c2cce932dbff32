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

; A compare from another block is made again beside its branch, and "or" becomes two branches.
; absent ppc64le aarch64 x86_64: /\b(set[a-z]+|cset|isel\w*) /
; run: @either(1, 5, 5) == 7
; run: @either(9, 5, 5) == 7
; run: @either(9, 5, 6) == 11
define i64 @either(i64 %a, i64 %b, i64 %c) {
entry:
  %small = icmp ult i64 %a, 4
  br label %test
test:
  %same = icmp eq i64 %b, %c
  %any = or i1 %small, %same
  br i1 %any, label %join, label %add
add:
  %sum = add i64 %b, %c
  br label %join
join:
  %result = phi i64 [ 7, %test ], [ %sum, %add ]
  ret i64 %result
}

; except: wasm32
