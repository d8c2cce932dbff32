; Landing pads and signed returns. POWER has neither, and compiles the same IR.
; passes: none
declare i32 @setjmp(ptr) returns_twice
declare void @act(i32)

; expect x86_64: 2 times endbr64
; expect aarch64: paciasp
; expect aarch64: autiasp
; expect aarch64: /bl setjmp\s+bti j/
; absent aarch64: bti c
define i32 @comesBack(ptr %buffer) {
  %r = call i32 @setjmp(ptr %buffer)
  ret i32 %r
}

; expect aarch64: bti c
; absent: paci
define void @leaf() {
  ret void
}

; absent: /bti|paci|endbr64/
define void @optsOut() nocf_check "branch-target-enforcement"="false" "sign-return-address"="none" "sign-return-address-key"="a_key" {
  call void @act(i32 0)
  ret void
}

; expect x86_64: notrack callq *
; expect x86_64: /\n\s*jmp \*%r11/
; expect aarch64: /autibsp[^:]*br x17/
; expect aarch64: .cfi_b_key_frame
define void @callsTwice(ptr %f) "sign-return-address"="non-leaf" "sign-return-address-key"="b_key" {
  call void %f() nocf_check
  tail call void %f()
  ret void
}

; expect x86_64: notrack jmpq *
; expect x86_64: 1 times endbr64
; expect aarch64: 5 times bti j
define void @table(i32 %n) {
  switch i32 %n, label %end [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 4, label %e]
a:
  call void @act(i32 5)
  br label %end
b:
  call void @act(i32 6)
  br label %end
c:
  call void @act(i32 7)
  br label %end
d:
  call void @act(i32 8)
  br label %end
e:
  call void @act(i32 9)
  br label %end
end:
  ret void
}

; expect x86_64: 3 times endbr64
; absent: notrack
; expect aarch64: 2 times bti j
define i32 @computed(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@computed, %one), ptr blockaddress(@computed, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
!1 = !{i32 8, !"branch-target-enforcement", i32 1}
!2 = !{i32 8, !"sign-return-address", i32 1}

; except: wasm32
