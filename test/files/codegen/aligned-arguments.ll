; A stack argument is as aligned as it says, wherever the stack pointer was.
; passes: none

@block = global [16 x i64] zeroinitializer, align 64

define i64 @misalignment(i64 %first, ptr byval([16 x i64]) align 64 %copy) {
  %slot = alloca ptr
  store volatile ptr %copy, ptr %slot
  %address = load volatile i64, ptr %slot
  %low = and i64 %address, 63
  ret i64 %low
}

define i64 @fixed() {
  %r = call i64 @misalignment(i64 0, ptr byval([16 x i64]) align 64 @block)
  ret i64 %r
}

; run: @dynamic(16) == 0
; run: @dynamic(32) == 0
; run: @dynamic(48) == 0
define i64 @dynamic(i64 %bytes) {
  %memory = alloca i8, i64 %bytes
  store volatile i8 1, ptr %memory
  %r = call i64 @misalignment(i64 0, ptr byval([16 x i64]) align 64 @block)
  ret i64 %r
}

; run: @from_lower(16) == 0
; run: @from_lower(32) == 0
define i64 @from_lower(i64 %bytes) {
  %memory = alloca i8, i64 %bytes
  store volatile i8 1, ptr %memory
  %r = call i64 @fixed()
  ret i64 %r
}

define void @variadic(i32 %count, ...) {
  ret void
}

; expect x86_64-avx2: andq $-32, %rsp
define void @unnamed_vector(<8 x float> %v) {
  call void (i32, ...) @variadic(i32 1, <8 x float> %v)
  ret void
}
