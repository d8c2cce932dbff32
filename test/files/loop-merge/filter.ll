; A loop that searches for its next element becomes one loop with a condition.
; targets: x86_64-avx2 aarch64-neon

@data = global [20 x i32] [i32 3, i32 2, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6, i32 5, i32 3, i32 8, i32 8, i32 9, i32 7, i32 9, i32 3, i32 2, i32 3, i32 8, i32 4]

; The first element is used whatever it is, and then the odd ones.
; remark: applied loop-merge merged
; counter: vectorize.loopsVectorised == 1
; run: @sum(@data, 0) == 0
; run: @sum(@data, 1) == 3
; run: @sum(@data, 4) == 4
; run: @sum(@data, 20) == 57
define i32 @sum(ptr %begin, i64 %n) {
entry:
  %end = getelementptr inbounds i32, ptr %begin, i64 %n
  br label %outer
outer:
  %at = phi ptr [ %begin, %entry ], [ %cursor, %found ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %found ]
  %more = icmp ne ptr %at, %end
  br i1 %more, label %use, label %exit
use:
  %x = load i32, ptr %at
  %sum.next = add i32 %sum, %x
  %after = getelementptr inbounds i32, ptr %at, i64 1
  br label %search
search:
  %cursor = phi ptr [ %after, %use ], [ %next, %skip ]
  %left = icmp ne ptr %cursor, %end
  br i1 %left, label %test, label %found
test:
  %y = load i32, ptr %cursor
  %odd = trunc i32 %y to i1
  br i1 %odd, label %found, label %skip
skip:
  %next = getelementptr inbounds i32, ptr %cursor, i64 1
  br label %search
found:
  br label %outer
exit:
  ret i32 %sum
}

; The search starts at the outer counter, but does not move it on.
; no-remark: loop-merge merged
; run: @distances(@data, 3) == 3
define i64 @distances(ptr %p, i64 %n) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %found ]
  %sum = phi i64 [ 0, %entry ], [ %sum.next, %found ]
  br label %search
search:
  %j = phi i64 [ %i, %outer ], [ %j.next, %search ]
  %at = getelementptr inbounds i32, ptr %p, i64 %j
  %y = load i32, ptr %at
  %odd = trunc i32 %y to i1
  %j.next = add i64 %j, 1
  br i1 %odd, label %found, label %search
found:
  %distance = sub i64 %j, %i
  %sum.next = add i64 %sum, %distance
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %outer
exit:
  ret i64 %sum.next
}
