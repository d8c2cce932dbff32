; Hardened frames compute what plain ones do.
; passes: none
@__stack_chk_guard = global i64 -81985529216486896

define void @__stack_chk_fail() {
  unreachable
}

define i64 @sum(ptr %p, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h) {
  %first = load i64, ptr %p
  %r = add i64 %first, %h
  ret i64 %r
}

; expect: __stack_chk_fail
; run: @guarded(1, 2, 3, 4, 5, 6, 7, 8, 9) == 10
define i64 @guarded(i64 %x, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h) sspstrong {
  %buffer = alloca [40000 x i8], align 64
  store i64 %x, ptr %buffer
  %r = call i64 @sum(ptr %buffer, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h)
  ret i64 %r
}

; run: @probed(8, 5) == 12
; run: @probed(4096, 5) == 12
; run: @probed(70001, 5) == 12
define i64 @probed(i64 %n, i64 %x) "probe-stack"="inline-asm" "stack-probe-size"="1000" {
  %fixed = alloca [50000 x i8]
  store volatile i64 7, ptr %fixed
  %grown = alloca i8, i64 %n, align 32
  call void @llvm.memset.p0.i64(ptr %grown, i8 -1, i64 %n, i1 false)
  store i64 %x, ptr %grown
  %seven = load volatile i64, ptr %fixed
  %r = call i64 @sum(ptr %grown, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 %seven)
  ret i64 %r
}

; run: @callsCold(6) == 6
define i64 @callsCold(i64 %x) {
  %r = call coldcc i64 @cold(i64 %x)
  ret i64 %r
}

; A coldcc function keeps the registers and flags that probes and the guard's check would use.
; expect x86_64: /cmpq %rax, %rsp/
; expect ppc64le: /mfcr %r11[^$]*stdux[^:]*mtcrf \w+, %r11/
; expect ppc64le: /mfcr %r0\s+cmpld/
define coldcc i64 @cold(i64 %x) sspreq "probe-stack"="inline-asm" "zero-call-used-regs"="all" {
  %buffer = alloca [50000 x i8]
  store volatile i64 %x, ptr %buffer
  %r = load volatile i64, ptr %buffer
  ret i64 %r
}

; expect x86_64: movq %rsp, %rbp
; expect aarch64: mov x29, sp
; run: @chained(3) == 3
define i32 @chained(i32 %x) "frame-pointer"="all" {
  %slot = alloca i32
  store volatile i32 %x, ptr %slot
  %r = load volatile i32, ptr %slot
  ret i32 %r
}

; absent: /%rbp|x29|%r31/
define i32 @leaf(i32 %x) "frame-pointer"="non-leaf" {
  ret i32 %x
}

; expect x86_64: movq %rsp, %rbp
; expect ppc64le: mr %r31, %r1
define i32 @caller(i32 %x) "frame-pointer"="non-leaf-no-reserve" {
  %r = call i32 @leaf(i32 %x)
  ret i32 %r
}

; expect x86_64: andq $-16, %rsp
; run: @realigned(3) == 3
define i32 @realigned(i32 %x) "stackrealign" {
  %r = call i32 @leaf(i32 %x)
  ret i32 %r
}

; expect x86_64: andq $-64, %rsp
; expect aarch64: /and sp, x16, #(-64|0xffffffffffffffc0)/
; expect ppc64le: clrldi %r0, %r1, 58
; run: @aligned(3) == 3
define i32 @aligned(i32 %x) alignstack(64) {
  %r = call i32 @leaf(i32 %x)
  ret i32 %r
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"stack-protector-guard", !"global"}

; except: i686
