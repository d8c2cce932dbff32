; On the stack, the members of such an array lie two bytes apart.
; targets: aarch64

; error: passing an array of 16-bit floats on the stack is not supported
define half @third([4 x half] %a, [4 x half] %b, [4 x half] %c) {
  %member = extractvalue [4 x half] %c, 2
  ret half %member
}
