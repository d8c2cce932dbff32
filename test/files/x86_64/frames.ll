; Frames, and what goes around calls.
; targets: x86_64
; passes: none
@eight = global <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>, align 32

; A leaf keeps its locals in the red zone.
; absent: /subq|pushq/
; run: @leaf(9) == 9
define i32 @leaf(i32 %x) {
  %slot = alloca i32
  store volatile i32 %x, ptr %slot
  %r = load volatile i32, ptr %slot
  ret i32 %r
}

define i64 @address_of(ptr %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; expect: andq $-64, %rsp
; run: @over_aligned() == 0
define i64 @over_aligned() {
  %slot = alloca i32, align 64
  %at = call i64 @address_of(ptr %slot)
  %low = and i64 %at, 63
  ret i64 %low
}

; With a dynamic alloca too, locals and stack arguments each need a base of their own.
; expect: movq %rsp, %r15
; run: @both(100, 0, 0, 0, 0, 0, 7) == 7
define i64 @both(i64 %size, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %on_stack) {
  %slot = alloca i64, align 64
  store volatile i64 %on_stack, ptr %slot
  %array = alloca i8, i64 %size
  store volatile i8 1, ptr %array
  %at = call i64 @address_of(ptr %slot)
  %low = and i64 %at, 63
  %kept = load volatile i64, ptr %slot
  %r = add i64 %low, %kept
  ret i64 %r
}

; expect x86_64-avx2: /vzeroupper\s+retq/
; run: @leaves_clean(@eight)
define void @leaves_clean(ptr %p) {
  %v = load <8 x i32>, ptr %p
  %twice = add <8 x i32> %v, %v
  store <8 x i32> %twice, ptr %p
  ret void
}

; absent: vzeroupper
; run: @returns_wide(@eight) == <2, 4, 6, 8, 10, 12, 14, 16>
define <8 x i32> @returns_wide(ptr %p) {
  %v = load <8 x i32>, ptr %p
  ret <8 x i32> %v
}

; With one register left, an i128 goes on the stack whole, and a later integer takes the register.
; run: @wide_argument(1, 2, 3, 4, 5, 18446744073709551616, 6) == 18446744073709551622
define i128 @wide_argument(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i128 %wide, i64 %last) {
  %extended = zext i64 %last to i128
  %sum = add i128 %wide, %extended
  ret i128 %sum
}

define double @first_unnamed(i32 %count, ...) {
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, double
  ret double %first
}

; The callee is told how many vector registers hold arguments.
; expect: movl $2, %eax
; run: @variadic(1.5) == 1.5
define double @variadic(double %x) {
  %r = call double (i32, ...) @first_unnamed(i32 2, double %x, double %x)
  ret double %r
}

; expect: lock xaddl
; expect: xchgl
; run: @atomics(@eight) == 7
define i32 @atomics(ptr %p) {
  store atomic i32 7, ptr %p seq_cst, align 4
  %old = atomicrmw add ptr %p, i32 1 seq_cst
  ret i32 %old
}

declare void @llvm.va_start.p0(ptr)
