; Rules must not undo each other where a constant does not fold.
; passes: simplify

; ir: ret i32 %x
define i32 @pp(i1 %c, ptr %p, i32 %x) {
  %s = select i1 %c, i32 3, i32 7
  %f = sitofp i32 %s to ppc_fp128
  store ppc_fp128 %f, ptr %p
  %a = add i32 %x, 0
  %b = mul i32 %a, 1
  ret i32 %b
}

; ir: ret i32 %x
define i32 @nan(ptr %p, i32 %x) {
  %f = fcmp uno ppc_fp128 0xM00000000000000000000000000000000, 0xM00000000000000000000000000000000
  store i1 %f, ptr %p
  %a = add i32 %x, 0
  ret i32 %a
}
