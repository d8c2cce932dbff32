; Volatile accesses keep their order and their width.
; targets: aarch64

; expect: /str w1, \[x0\]\s+str w2, \[x0, #16\]\s+str w3, \[x0, #4\]/
define void @writes(ptr %r, i32 %a, i32 %b, i32 %c) {
  %far = getelementptr i32, ptr %r, i64 4
  %next = getelementptr i32, ptr %r, i64 1
  store volatile i32 %a, ptr %r
  store volatile i32 %b, ptr %far
  store volatile i32 %c, ptr %next
  ret void
}

; absent: ldp
define i32 @reads(ptr %p) {
  %next = getelementptr i32, ptr %p, i64 1
  %a = load i32, ptr %p
  %b = load volatile i32, ptr %next
  %r = xor i32 %a, %b
  ret i32 %r
}
