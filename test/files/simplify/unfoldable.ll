; Rules must not undo each other where a constant does not fold.
; passes: simplify

; error: x86_fp80
; ir: ret i32 %x
define i32 @pp(i1 %c, ptr %p, i32 %x) {
  %s = select i1 %c, i32 3, i32 7
  %f = sitofp i32 %s to x86_fp80
  store x86_fp80 %f, ptr %p
  %a = add i32 %x, 0
  %b = mul i32 %a, 1
  ret i32 %b
}

; error: x86_fp80
; ir: ret i32 %x
define i32 @nan(ptr %p, i32 %x) {
  %f = fcmp uno x86_fp80 0xK00000000000000000000, 0xK00000000000000000000
  store i1 %f, ptr %p
  %a = add i32 %x, 0
  ret i32 %a
}
