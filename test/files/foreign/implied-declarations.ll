; What a paste loses with its declarations and attribute groups, and the C library's names give back.
; passes: none
; targets: x86_64
; ir: call i32 (ptr, ...) @printf(ptr %format, double 1.0
define void @print(ptr %format) {
  call i32 @printf(ptr %format, double 1.0)
  ret void
}

; A function that calls setjmp keeps its frame.
; absent x86_64: jmp print
define void @mark(ptr %buffer) {
  call i32 @_setjmp(ptr %buffer) #7
  tail call void @print(ptr %buffer)
  ret void
}

declare i32 @_setjmp(ptr) #6
