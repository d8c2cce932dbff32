; Frames, entry points, thread-local variables and atomics.
; targets: ppc64le
; passes: none

; A leaf keeps its locals in the red zone, and needs no TOC.
; absent: /stdu|mflr|localentry/
; run: @leaf(5) == 5
define i64 @leaf(i64 %x) {
  %slot = alloca [20 x i64]
  store volatile i64 %x, ptr %slot
  %y = load volatile i64, ptr %slot
  ret i64 %y
}

define dso_local i64 @address(ptr %p) {
  store i8 1, ptr %p
  %bits = ptrtoint ptr %p to i64
  ret i64 %bits
}

; expect: stdux
; expect: .localentry
; run: @large(<1, 2>) == <1, 2>
define <2 x i64> @large(<2 x i64> %x) {
  %slot = alloca [100000 x i8]
  %end = getelementptr i8, ptr %slot, i64 99001
  store <2 x i64> %x, ptr %end, align 1
  call i64 @address(ptr %slot)
  %y = load <2 x i64>, ptr %end, align 1
  ret <2 x i64> %y
}

; The last argument is on the stack, and the vector must survive the calls.
; expect: %r30
; expect: %r31
; run: @alignedAndDynamic(100, <3, 4>, 0, 0, 0, 0, 0, 7) == 11
define i64 @alignedAndDynamic(i64 %n, <2 x i64> %v, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %last) {
  %aligned = alloca i8, align 4096
  %saved = call ptr @llvm.stacksave.p0()
  %dynamic = alloca i8, i64 %n, align 64
  call ptr @memset(ptr %dynamic, i32 -1, i64 %n)
  %first = call i64 @address(ptr %aligned)
  %second = call i64 @address(ptr %dynamic)
  call void @llvm.stackrestore.p0(ptr %saved)
  %firstOff = and i64 %first, 4095
  %secondOff = and i64 %second, 63
  %off = or i64 %firstOff, %secondOff
  %lane = extractelement <2 x i64> %v, i32 1
  %sum = add i64 %lane, %last
  %result = add i64 %sum, %off
  ret i64 %result
}

; expect: /b address/
; absent: mflr
define i64 @tail(ptr %p) {
  %r = tail call i64 @address(ptr %p)
  ret i64 %r
}

; Another library's function would come back with its own TOC.
; expect: /bl memset\s+nop/
define ptr @noTail(ptr %p) {
  %r = tail call ptr @memset(ptr %p, i32 0, i64 1000)
  ret ptr %r
}

@near = dso_local thread_local global i32 0
@far = thread_local global i32 0

; Nothing says that this is for an executable, so the models must suit a library that dlopen loads.
; expect: near@got@tlsld@ha
; expect: far@got@tlsgd@ha
define void @threads() {
  %x = load i32, ptr @near
  store i32 %x, ptr @far
  ret void
}

@shared = global [2 x i8] c"\FF\07"

; expect: /sync\s+lbarx/
; expect: stbcx.
; run: @exchange(@shared, 1, 2) == -1
; run: @exchange(@shared, -1, 2) == -1
; run: @exchange(@shared, 0, 0) == 2
define i8 @exchange(ptr %p, i8 %expected, i8 %new) {
  %pair = cmpxchg ptr %p, i8 %expected, i8 %new seq_cst seq_cst
  %old = extractvalue { i8, i1 } %pair, 0
  ret i8 %old
}

declare ptr @memset(ptr, i32, i64)
