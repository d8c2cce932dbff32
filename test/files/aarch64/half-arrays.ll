; On the stack, the members of such an array lie two bytes apart.
; targets: aarch64

; run: @third([1.0, 1.0, 1.0, 1.0], [2.0, 2.0, 2.0, 2.0], [3.0, 4.0, 5.0, 6.0]) == 5.0
define half @third([4 x half] %a, [4 x half] %b, [4 x half] %c) {
  %member = extractvalue [4 x half] %c, 2
  ret half %member
}
