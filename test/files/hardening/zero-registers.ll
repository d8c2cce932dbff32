; Zeroing leaves results, the arguments of a tail call and what the caller keeps.
; passes: none

; expect x86_64: xorl %esi, %esi
; expect aarch64: /mov [wx]1, (#0|[wx]zr)/
; expect ppc64le: li %r4, 0
; absent: /%r9|x7|xmm|movi/
; run: @used(2, 3) == 5
define i64 @used(i64 %a, i64 %b) "zero-call-used-regs"="used-gpr" {
  %r = add i64 %a, %b
  ret i64 %r
}

; expect x86_64: 8 times fldz
; expect x86_64: xorps %xmm15, %xmm15
; expect aarch64: movi d31, #0
; expect aarch64-sve: pfalse p15.b
; expect ppc64le: xxlxor %vs51, %vs51, %vs51
; absent: /%rbx|%r12d|x19|d8|%r14|%vs14/
; run: @all(<1.0, 2.0>, 7) == {<2.0, 4.0>, 7}
define {<2 x double>, i64} @all(<2 x double> %v, i64 %n) "zero-call-used-regs"="all" {
  %twice = fadd <2 x double> %v, %v
  %first = insertvalue {<2 x double>, i64} poison, <2 x double> %twice, 0
  %both = insertvalue {<2 x double>, i64} %first, i64 %n, 1
  ret {<2 x double>, i64} %both
}

; expect x86_64: xorl %r9d, %r9d
; absent x86_64: %r10d
; run: @passesOn(2, 3) == 5
define i64 @passesOn(i64 %a, i64 %b) "zero-call-used-regs"="all-arg" {
  %r = tail call i64 @used(i64 %b, i64 %a)
  ret i64 %r
}

; x86-64 returns the third on the x87 stack.
; expect x86_64: 7 times fldz
; run: @three(1.5) == {1.5, 1.5, 1.5}
define {double, double, double} @three(double %x) "zero-call-used-regs"="all" {
  %a = insertvalue {double, double, double} poison, double %x, 0
  %b = insertvalue {double, double, double} %a, double %x, 1
  %c = insertvalue {double, double, double} %b, double %x, 2
  ret {double, double, double} %c
}
