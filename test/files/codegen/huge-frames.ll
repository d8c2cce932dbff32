; Each alloca is within the limit, but no 32-bit offset reaches across all three.
; targets: ppc64le x86_64

declare void @use(ptr, ptr, ptr)

; error: A stack frame of 2 GB or more is not supported
define void @locals() {
  %a = alloca [1000000000 x i8]
  %b = alloca [1000000000 x i8]
  %c = alloca [1000000000 x i8]
  call void @use(ptr %a, ptr %b, ptr %c)
  ret void
}

; error: A stack frame of 2 GB or more is not supported
define i64 @past_a_copy(ptr byval([3000000000 x i8]) %copy, ptr byval(i64) %last) {
  %value = load i64, ptr %last
  ret i64 %value
}
