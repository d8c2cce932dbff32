; targets: x86_64
; passes: none

; error: The type ptr addrspace(256) is not supported
define i64 @segment() {
  %v = load i64, ptr addrspace(256) inttoptr (i64 40 to ptr addrspace(256))
  ret i64 %v
}

; expect: movq (%rdi), %rax
define i64 @plain(ptr addrspace(1) %p) {
  %v = load i64, ptr addrspace(1) %p
  ret i64 %v
}

; A volatile load from the stack is no reload, which could move past the next load into its user.
; absent: /subl -?\d*\(%rsp\)/
define i32 @ordered(ptr %p) {
  %slot = alloca i32
  store volatile i32 1, ptr %slot
  %a = load volatile i32, ptr %slot
  %b = load volatile i32, ptr %p
  %r = sub i32 %b, %a
  ret i32 %r
}
