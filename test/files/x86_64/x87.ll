; targets: x86_64
; passes: none

; A double would lose the last bits.
; expect: fsubp
; run: @exact(9223372036854775807, 2) == 9223372036854775805
; run: @exact(-1, 2) == -3
define i64 @exact(i64 %a, i64 %b) {
  %x = uitofp i64 %a to x86_fp80
  %y = sitofp i64 %b to x86_fp80
  %difference = fsub x86_fp80 %x, %y
  %r = fptoui x86_fp80 %difference to i64
  ret i64 %r
}

define { x86_fp80, x86_fp80 } @two(x86_fp80 %x) {
  %both = insertvalue { x86_fp80, x86_fp80 } { x86_fp80 poison, x86_fp80 0xK4001C000000000000000 }, x86_fp80 %x, 0
  ret { x86_fp80, x86_fp80 } %both
}

; A result that is not used must leave the stack too, which holds only eight.
; run: @results(1.5) == 0.25
define float @results(double %d) {
entry:
  %x = fpext double %d to x86_fp80
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = phi x86_fp80 [ %x, %entry ], [ %first, %loop ]
  call { x86_fp80, x86_fp80 } @two(x86_fp80 %value)
  %both = call { x86_fp80, x86_fp80 } @two(x86_fp80 %value)
  %first = extractvalue { x86_fp80, x86_fp80 } %both, 0
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  %second = extractvalue { x86_fp80, x86_fp80 } %both, 1
  %ratio = fdiv x86_fp80 %first, %second
  %r = fptrunc x86_fp80 %ratio to float
  ret float %r
}

; Operands come straight from memory, and the product stays on the stack.
; expect: 3 times fldt
; expect: 1 times fstpt
; absent: mov
define void @in_place(ptr %p, x86_fp80 %a) {
  %b = load x86_fp80, ptr %p
  %product = fmul x86_fp80 %a, %b
  %difference = fsub x86_fp80 %product, %a
  store x86_fp80 %difference, ptr %p
  ret void
}

; The load must not move past the store.
; run: @overwritten(3) == 3
define i64 @overwritten(i64 %n) {
  %p = alloca i64
  store i64 %n, ptr %p
  %old = load i64, ptr %p
  store i64 0, ptr %p
  %x = sitofp i64 %old to x86_fp80
  %r = fptosi x86_fp80 %x to i64
  ret i64 %r
}
