; One loop under an active-lane mask, and no scalar tail.
; passes: vectorize
; targets: aarch64-sve

; remark: Vectorised under a predicate with vscale × 4 lanes
; ir: @llvm.get.active.lane.mask.nxv4i1.i64
; no-ir: load i32
; expect: whilelo
define void @increment(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
