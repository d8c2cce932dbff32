; Each loop that stays scalar says why, and lists every obstacle.
; passes: vectorize

declare void @log(i32)

; remark: missed vectorize ordered-access
; remark: missed vectorize call: There is no vector form of @log
; remark: missed vectorize float-order
; no-ir: x float>
define float @several(ptr %a, ptr %port, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p
  %more = fadd float %sum, %x
  store volatile float %x, ptr %port
  call void @log(i32 1)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %more
}

; remark: missed vectorize dependence: In neighbouring iterations, the load of %x and the store to %q
; no-ir: x i32>
define void @carried_through_memory(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %q = getelementptr inbounds i32, ptr %p, i64 1
  %x = load i32, ptr %p
  %y = mul i32 %x, 3
  store i32 %y, ptr %q
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: missed vectorize carried-value
; no-ir: x i32>
define void @running_mix(ptr noalias %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %scaled = mul i32 %sum, 33
  %more = xor i32 %scaled, %x
  store i32 %more, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: missed vectorize unknown-dependence
; no-ir: x i32>
define void @histogram(ptr noalias %bins, ptr noalias %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i64, ptr %a, i64 %i
  %bin = load i64, ptr %p
  %q = getelementptr inbounds i32, ptr %bins, i64 %bin
  %x = load i32, ptr %q
  %y = add i32 %x, 1
  store i32 %y, ptr %q
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: missed vectorize few-iterations
define void @once(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 1
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: missed vectorize no-masked-access: Only some iterations reach the store to %q, and POWER8 has no masked store of i32
; remark x86_64-avx2 aarch64-sve: applied vectorize vectorised
; ir x86_64-avx2 aarch64-sve: @llvm.masked.store
define void @conditional_store(ptr noalias %d, ptr noalias %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %keep, label %latch
keep:
  %q = getelementptr inbounds i32, ptr %d, i64 %i
  store i32 %x, ptr %q
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: missed vectorize early-exit: The loop can leave early
define i64 @search(ptr %a, i64 %n) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %found = icmp eq i32 %x, 0
  br i1 %found, label %exit, label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %i
}
