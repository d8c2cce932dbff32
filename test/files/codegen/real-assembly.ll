; error: Inline assembly is not supported
define void @instruction() {
  call void asm sideeffect "nop", ""()
  ret void
}

; The template is empty, but the result would be the stack pointer.
; error: reads no named register
define i64 @register() {
  %pointer = call i64 asm "", "={rsp}"()
  ret i64 %pointer
}
