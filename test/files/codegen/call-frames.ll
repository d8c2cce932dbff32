; What calls and attributes ask of a frame.
; passes: none

declare i32 @setjmp(ptr) returns_twice
declare preserve_mostcc void @keeps_most()
declare <16 x i64> @wide()

; expect: keeps_most
define fastcc void @like_c() {
  call preserve_mostcc void @keeps_most()
  ret void
}

; A `longjmp` from the callee needs this frame.
; expect: /(call[ql]?|bl) leaf/
define void @keeps_frame(ptr %buffer) {
  %again = call i32 @setjmp(ptr %buffer)
  tail call void @leaf()
  ret void
}

; absent x86_64: /-\d+\(%rsp\)/
; absent ppc64le: /-\d+\(%r1\)\s+blr/
; expect ppc64le: stdu
define dso_local void @leaf() noredzone {
  %slot = alloca i64
  store volatile i64 1, ptr %slot
  ret void
}

; LLVM's callee stores its result with aligned moves.
; expect x86_64-sse4: andq $-128, %rsp
define i64 @result_slot() {
  %all = call <16 x i64> @wide()
  %first = extractelement <16 x i64> %all, i32 0
  ret i64 %first
}
