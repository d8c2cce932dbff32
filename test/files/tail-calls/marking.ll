; passes: tail-calls
define i32 @twice(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

; ir: tail call
; expect x86_64: /jmp\s+twice/
; expect aarch64: /\bb\s+twice/
; run: @shared(0) == 7
; run: @shared(4) == 8
define i32 @shared(i32 %x) {
entry:
  %isZero = icmp eq i32 %x, 0
  br i1 %isZero, label %done, label %other
other:
  %called = call i32 @twice(i32 %x)
  br label %done
done:
  %r = phi i32 [ 7, %entry ], [ %called, %other ]
  ret i32 %r
}

define i32 @read(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

; The callee reads this frame.
; no-ir: tail
; run: @local(5) == 5
define i32 @local(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %r = call i32 @read(ptr %slot)
  ret i32 %r
}

; no-ir: tail
define i32 @forbidden(i32 %x) "disable-tail-calls"="true" {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}
