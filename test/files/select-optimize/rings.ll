; With the passes that follow, which must not make selects of the branch again.
; targets: x86_64-avx2 aarch64-neon ppc64le-pwr8
@key = constant [3 x i32] [i32 1, i32 20, i32 300]

; counter: select-optimize.selectsReplaced == 1
; no-ir: select
; run: @round_the_ring(3, 7) == 301
define i32 @round_the_ring(i64 %length, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ 0, %entry ], [ %wrapped, %loop ]
  %mixed = phi i32 [ 300, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds i32, ptr @key, i64 %j
  %x = load i32, ptr %at
  %more = xor i32 %mixed, %x
  %after = add i64 %j, 1
  %is.end = icmp eq i64 %after, %length
  %wrapped = select i1 %is.end, i64 0, i64 %after
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}
