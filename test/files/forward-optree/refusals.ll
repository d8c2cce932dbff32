; passes: forward-optree

; remark: not-a-scop: The loop is in no SCoP, because the subscript of this store is not affine
define void @scatter(ptr %a, ptr %where, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i64, ptr %where, i64 %i
  %index = load i64, ptr %p
  %q = getelementptr inbounds i32, ptr %a, i64 %index
  store i32 1, ptr %q
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; Under the condition, the load would need a mask.
; remark: unprofitable
; no-ir: .fwd
define void @prefix(ptr noalias %a, ptr noalias %b, i64 %m, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %early = icmp slt i64 %i, %m
  br i1 %early, label %copy, label %latch

copy:
  %q = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %x, ptr %q
  br label %latch

latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; Without noalias, the store to %b may be a store to %a.
; remark: write-between
; run: @exchange(@cell, @cell) == 5
define i32 @exchange(ptr %a, ptr %b) {
entry:
  br label %read

read:
  %x = load i32, ptr %a
  store i32 0, ptr %b
  br label %use

use:
  ret i32 %x
}

@cell = global i32 5
