; A callee is inlined only into a caller that has its protections.
; passes: inline
define i32 @strong(i32 %x) sspstrong {
  ret i32 %x
}

define i32 @probed(i32 %x) "probe-stack"="inline-asm" {
  ret i32 %x
}

define i32 @wiping(i32 %x) alwaysinline "zero-call-used-regs"="all" {
  ret i32 %x
}

; ir: 3 times call i32
; remark: it is protected by the attribute sspstrong, and the caller is not
define i32 @weaker(i32 %x) ssp "zero-call-used-regs"="used" {
  %a = call i32 @strong(i32 %x)
  %b = call i32 @probed(i32 %a)
  %c = call i32 @wiping(i32 %b)
  ret i32 %c
}

; no-ir: call i32
define i32 @asStrong(i32 %x) sspreq "probe-stack"="inline-asm" "zero-call-used-regs"="all" {
  %a = call i32 @strong(i32 %x)
  %b = call i32 @probed(i32 %a)
  %c = call i32 @wiping(i32 %b)
  ret i32 %c
}
