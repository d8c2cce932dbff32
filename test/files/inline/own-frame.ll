; What looks at its own frame keeps it, though no target compiles it.
; passes: inline
; targets: x86_64-avx2
; error: llvm.returnaddress is not supported
define ptr @caller_of() {
  %address = call ptr @llvm.returnaddress(i32 0)
  ret ptr %address
}

; ir: call ptr @caller_of()
; remark: it looks at its own frame
define ptr @user() {
  %address = call ptr @caller_of()
  ret ptr %address
}

declare ptr @llvm.returnaddress(i32)
