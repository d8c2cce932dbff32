; Addresses that the scalar loop never uses may be wild, or poison.
; passes: vectorize
; targets: x86_64-avx2 aarch64-sve

@table = global [400 x i32] zeroinitializer, align 4
@out = global [200 x i32] zeroinitializer, align 4
@flags = global [80 x i32] zeroinitializer, align 4
@buffer = global [80 x i32] zeroinitializer, align 4

; for (i < n) { v = s[i]; if (i < m) d[m - 1 - i] = v; sum += v; }
; Over all n iterations, the store's range may start below address 0, and then seems to overlap nothing.
; remark: applied vectorize vectorised
; ir: /icmp ugt ptr/
; ir: /icmp ugt i64 %\S+, 1844674407370955161/
define i32 @falling(ptr %d, ptr %s, i64 %m, i64 %n) {
entry:
  %top = add i64 %m, -1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  %from = getelementptr inbounds i32, ptr %s, i64 %i
  %v = load i32, ptr %from
  %early = icmp ult i64 %i, %m
  br i1 %early, label %then, label %latch
then:
  %j = sub i64 %top, %i
  %to = getelementptr inbounds i32, ptr %d, i64 %j
  store i32 %v, ptr %to
  br label %latch
latch:
  %more = add i32 %sum, %v
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; out[i] = i < 100 ? table[2 * (signed char)i] : 7. The index is affine only under its condition.
; remark aarch64-sve: applied vectorize vectorised
; run: @gathered() == 7
define i32 @gathered() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %early = icmp ult i64 %i, 100
  br i1 %early, label %then, label %latch
then:
  %byte = trunc i64 %i to i8
  %index = sext i8 %byte to i64
  %from = getelementptr [2 x i32], ptr @table, i64 %index
  %v = load i32, ptr %from
  br label %latch
latch:
  %w = phi i32 [ 7, %loop ], [ %v, %then ]
  %to = getelementptr i32, ptr @out, i64 %i
  store i32 %w, ptr %to
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 200
  br i1 %done, label %exit, label %loop
exit:
  %result = load i32, ptr getelementptr (i32, ptr @out, i64 150)
  ret i32 %result
}

; d[i] = s[i] + (c[i] ? t[i + (1 << k)] : 1). The poison test of t must not cancel the failed one of s.
; remark: applied vectorize vectorised
; run: @twoTests(@buffer, @flags, @flags, 99, 64) == 64
define i32 @twoTests(ptr %s, ptr noalias %c, ptr %t, i64 %k, i64 %n) {
entry:
  %first = load i32, ptr %c
  %one = add i32 %first, 1
  %d = getelementptr i32, ptr %s, i32 %one
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr i32, ptr %s, i64 %i
  %v = load i32, ptr %from
  %flag.at = getelementptr i32, ptr %c, i64 %i
  %flag = load i32, ptr %flag.at
  %set = icmp ne i32 %flag, 0
  br i1 %set, label %then, label %latch
then:
  %offset = shl i64 1, %k
  %j = add i64 %i, %offset
  %other.at = getelementptr i32, ptr %t, i64 %j
  %other = load i32, ptr %other.at
  br label %latch
latch:
  %w = phi i32 [ 1, %loop ], [ %other, %then ]
  %sum = add i32 %v, %w
  %to = getelementptr i32, ptr %d, i64 %i
  store i32 %sum, ptr %to
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %last.at = getelementptr i32, ptr %s, i64 %n
  %last = load i32, ptr %last.at
  ret i32 %last
}

; do { d[i] = *p; p += 1 << k; } while (++i != n). One trip never uses the step.
; remark: applied vectorize vectorised
; run: @oneTrip(@out, @table, 99, 1)
define void @oneTrip(ptr noalias %d, ptr noalias %s, i64 %k, i64 %n) {
entry:
  %step = shl i64 1, %k
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = phi ptr [ %s, %entry ], [ %further, %loop ]
  %v = load i32, ptr %from
  %to = getelementptr i32, ptr %d, i64 %i
  store i32 %v, ptr %to
  %further = getelementptr i32, ptr %from, i64 %step
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; out[i] = flags[i] ? table[i + ((1 << k) & 3)] : 0. The index is in bounds unless it is poison.
; ir: llvm.masked.load
; run: @bounded(99)
define void @bounded(i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %flag.at = getelementptr i32, ptr @flags, i64 %i
  %flag = load i32, ptr %flag.at
  %set = icmp ne i32 %flag, 0
  br i1 %set, label %then, label %latch
then:
  %bit = shl i64 1, %k
  %offset = and i64 %bit, 3
  %j = add i64 %i, %offset
  %from = getelementptr i32, ptr @table, i64 %j
  %v = load i32, ptr %from
  br label %latch
latch:
  %w = phi i32 [ 0, %loop ], [ %v, %then ]
  %to = getelementptr i32, ptr @out, i64 %i
  store i32 %w, ptr %to
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
