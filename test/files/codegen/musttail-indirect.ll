; The address must outlast the epilogue, and take no argument's register.
; targets: x86_64 aarch64
; disable: inline

define i64 @negate(i64 %x) {
  %r = sub i64 0, %x
  ret i64 %r
}

define i64 @double(ptr %next, i64 %x) {
  %r = shl i64 %x, 1
  ret i64 %r
}

; expect x86_64: jmp *%r11
; expect aarch64: /\bbr x/
; run: @dispatch(@double, 4) == -8
define i64 @dispatch(ptr %next, i64 %x) {
  %y = call i64 @negate(i64 %x)
  %r = musttail call i64 %next(ptr %next, i64 %y)
  ret i64 %r
}
