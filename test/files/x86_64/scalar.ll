; Addressing modes, immediates, folded loads and fused compares.
; targets: x86_64
; passes: none
@cells = global [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@text = constant [3 x i8] c"ab\00"
@near = dso_local global [2 x i64] [i64 5, i64 6]

; expect: addl 4(%rdi,%rsi,4), %e
; run: @folded_load(@cells, 1, 7) == 37
define i32 @folded_load(ptr %p, i64 %i, i32 %x) {
  %q = getelementptr [2 x i16], ptr %p, i64 %i, i64 2
  %v = load i32, ptr %q
  %sum = add i32 %v, %x
  ret i32 %sum
}

; expect: leaq 12(%rdi,%rsi,8), %rax
; run: @one_lea(1, 2) == 29
define i64 @one_lea(i64 %a, i64 %b) {
  %scaled = shl i64 %b, 3
  %sum = add i64 %a, %scaled
  %all = add i64 %sum, 12
  ret i64 %all
}

; expect: leal (%rdi,%rdi,4), %eax
; absent: imul
; run: @times_twenty(-3) == -60
define i32 @times_twenty(i32 %a) {
  %product = mul i32 %a, 20
  ret i32 %product
}

; expect: addl $5, (%rdi)
; run: @update(@cells)
; run: @folded_load(@cells, -1, 0) == 15
define void @update(ptr %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 5
  store i32 %new, ptr %p
  ret void
}

; expect: movq near+8(%rip), %rax
; run: @relative() == 6
define i64 @relative() {
  %v = load i64, ptr getelementptr (i64, ptr @near, i64 1)
  ret i64 %v
}

; expect: cmpb $97, (%rdi)
; expect: cmov
; absent: set
; run: @byte_compare(@text, 1, 2) == 1
define i32 @byte_compare(ptr %p, i32 %a, i32 %b) {
  %byte = load i8, ptr %p
  %is = icmp eq i8 %byte, 97
  %r = select i1 %is, i32 %a, i32 %b
  ret i32 %r
}

; The decrement sets the flags for the branch.
; absent: /test|cmp/
; run: @count_down(4) == 10
define i32 @count_down(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %i
  %next = add i32 %i, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; expect: 1 times cmpl
; run: @shared_compare(1, 2, 30, 40) == 31
define i32 @shared_compare(i32 %a, i32 %b, i32 %c, i32 %d) {
  %less = icmp slt i32 %a, %b
  %x = select i1 %less, i32 %a, i32 %b
  %y = select i1 %less, i32 %c, i32 %d
  %sum = add i32 %x, %y
  ret i32 %sum
}

; expect: adcq
; absent: set
; run: @wide_sum(18446744073709551615, 1) == 18446744073709551616
define i128 @wide_sum(i128 %a, i128 %b) {
  %sum = add i128 %a, %b
  ret i128 %sum
}

; expect x86_64-avx2: andnl
; expect x86_64-avx2: shlxl
; expect x86_64-avx2: lzcntl
; expect x86_64-sse4: shll %cl
; expect x86_64-sse4: bsrl
; absent: $31, %ecx
; run: @bits(1, 3, 36) == 26
; run: @bits(3, 3, 0) == 32
define i32 @bits(i32 %a, i32 %b, i32 %n) {
  %not = xor i32 %a, -1
  %rest = and i32 %not, %b
  %count = and i32 %n, 31
  %shifted = shl i32 %rest, %count
  %zeros = call i32 @llvm.ctlz.i32(i32 %shifted, i1 false)
  ret i32 %zeros
}

; A 32-bit instruction has cleared the upper half already.
; absent: movl
; run: @free_extension(-2, 1) == 4294967295
define i64 @free_extension(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %wide = zext i32 %sum to i64
  ret i64 %wide
}

; The conversion must not wait for what its register held before.
; expect: /xorps %xmm0, %xmm0[^c]*cvtsi2sdl/
; run: @convert(-3) == -3.0
define double @convert(i32 %a) {
  %r = sitofp i32 %a to double
  ret double %r
}

; expect: minsd
; run: @lesser(0x7FF8000000000000, 2.0) == 2.0
define double @lesser(double %a, double %b) {
  %less = fcmp olt double %a, %b
  %r = select i1 %less, double %a, double %b
  ret double %r
}

; run: @equal(0x7FF8000000000000, 0x7FF8000000000000) == false
; run: @equal(0.0, -0.0) == true
define i1 @equal(float %a, float %b) {
  %same = fcmp oeq float %a, %b
  ret i1 %same
}

declare i32 @llvm.ctlz.i32(i32, i1)
