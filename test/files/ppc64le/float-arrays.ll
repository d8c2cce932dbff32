; Past f13, the floats of an array travel two to a general register.
; targets: ppc64le

; error: passing an array of floats in general registers is not supported
define float @shares_a_register([8 x float] %a, [8 x float] %b) {
  %last = extractvalue [8 x float] %b, 7
  ret float %last
}

declare void @print(i64, ...)

; error: passing an array of floats in general registers is not supported
define void @unnamed([2 x float] %a) {
  call void (i64, ...) @print(i64 0, [2 x float] %a)
  ret void
}
