; passes: licm

@data = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@total = global i32 100

; remark: applied licm promoted
; ir: 2 times phi
; run: @promoted(@total, @data, 4) == 110
define i32 @promoted(ptr noalias %sum, ptr %a, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %old = load i32, ptr %sum
  %new = add i32 %old, %x
  store i32 %new, ptr %sum
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  %result = load i32, ptr %sum
  ret i32 %result
}

; The sum is itself an element of the array.
; remark: cell-aliased
; run: @overlapping(@data, @data, 4) == 11
define i32 @overlapping(ptr %sum, ptr %a, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %old = load i32, ptr %sum
  %new = add i32 %old, %x
  store i32 %new, ptr %sum
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  %result = load i32, ptr %sum
  ret i32 %result
}

; remark: %k and 1 more are the same in every iteration
define void @hoisted(ptr noalias %a, ptr %scale, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i32, ptr %scale
  %share = sdiv i32 100, %k
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %share, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; remark: load-clobbered
; no-remark: hoisted
define void @clobbered(ptr %a, ptr %scale, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i32, ptr %scale
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %k, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; Neither the division nor the store may happen unless the program reaches them.
; remark: may-trap
; remark: cell-conditional
; run: @guarded(null, 0, 5)
define void @guarded(ptr %cell, i32 %divisor, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %late = icmp sgt i32 %i, 10
  br i1 %late, label %divide, label %latch

divide:
  %share = udiv i32 100, %divisor
  store i32 %share, ptr %cell
  br label %latch

latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
