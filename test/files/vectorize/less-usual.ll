; targets: ppc64le x86_64 aarch64-neon
; disable: inline
@in = global [64 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31, i32 32, i32 33, i32 34, i32 35, i32 36, i32 37, i32 38, i32 39, i32 40, i32 41, i32 42, i32 43, i32 44, i32 45, i32 46, i32 47, i32 48, i32 49, i32 50, i32 51, i32 52, i32 53, i32 54, i32 55, i32 56, i32 57, i32 58, i32 59, i32 60, i32 61, i32 62, i32 63]
@out = global [64 x i32] zeroinitializer

define <4 x i32> @read_out() {
  %v = load <4 x i32>, ptr @out, align 4
  ret <4 x i32> %v
}

; remark: each variable stride is 1
; run: @stride(@out, @in, 1, 20)
; run: @read_out() == <0, 1, 2, 3>
; run: @stride(@out, @in, 3, 20)
; run: @read_out() == <0, 3, 6, 9>
define void @stride(ptr noalias %d, ptr %a, i64 %step, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %d, i64 %i
  %index = mul nsw i64 %i, %step
  %from = getelementptr inbounds i32, ptr %a, i64 %index
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; ir: @llvm.bitreverse.v4i32
; run: @reverse_bits(@out, 20)
; run: @read_out() == <0, -1073741824, 1610612736, -1879048192>
define void @reverse_bits(ptr %d, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %d, i64 %i
  %x = load i32, ptr %to
  %y = call i32 @llvm.bitreverse.i32(i32 %x)
  store i32 %y, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A default that is never taken is no way out of the loop.
; remark: applied vectorize vectorised
; run: @cases(@out, @in, 20)
; run: @read_out() == <10, 20, 30, 10>
define void @cases(ptr noalias %d, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %to = getelementptr inbounds i32, ptr %d, i64 %i
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %key = urem i32 %x, 3
  switch i32 %key, label %never [ i32 0, label %latch  i32 1, label %one  i32 2, label %two ]
never:
  unreachable
one:
  br label %latch
two:
  br label %latch
latch:
  %y = phi i32 [ 10, %loop ], [ 20, %one ], [ 30, %two ]
  store i32 %y, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The load stays ahead of the store.
; remark x86_64-avx2: applied vectorize vectorised
; no-remark x86_64-avx2: run-time-test
; run: @stride(@out, @in, 1, 64)
; run: @keep_evens(@out, 32)
; run: @read_out() == <0, 2, 4, 6>
define void @keep_evens(ptr %d, i32 %count) {
entry:
  %n = zext i32 %count to i64
  %none = icmp eq i32 %count, 0
  br i1 %none, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %d, i64 %i
  %from = getelementptr inbounds [2 x i32], ptr %d, i64 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; One field of each record is read, and only if it is wanted.
; ir x86_64-avx2: masked.load
; run: @odd_fields(@out, @in, 32)
; run: @read_out() == <0, 3, 5, 7>
define void @odd_fields(ptr noalias %d, ptr %a, i32 %count) {
entry:
  %n = zext i32 %count to i64
  %none = icmp eq i32 %count, 0
  br i1 %none, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %to = getelementptr inbounds i32, ptr %d, i64 %i
  %old = load i32, ptr %to
  %wanted = icmp ne i32 %old, 0
  br i1 %wanted, label %read, label %latch
read:
  %from = getelementptr inbounds [2 x i32], ptr %a, i64 %i, i64 1
  %field = load i32, ptr %from
  br label %latch
latch:
  %x = phi i32 [ 0, %loop ], [ %field, %read ]
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A mask of the counter is meant to wrap, so no test that it does not would ever pass.
; no-remark x86_64-avx2: no index wraps around
define void @repeat_four(ptr noalias %d, ptr %a, i32 %count) {
entry:
  %n = zext i32 %count to i64
  %none = icmp eq i32 %count, 0
  br i1 %none, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %d, i64 %i
  %index = and i64 %i, 3
  %from = getelementptr inbounds i32, ptr %a, i64 %index
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
