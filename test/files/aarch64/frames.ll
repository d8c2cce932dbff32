; targets: aarch64
; passes: none

; absent: sp
define i64 @low_bits(ptr %p, i64, i64, i64, i64, i64, i64, i64, ...) {
  %address = ptrtoint ptr %p to i64
  %r = and i64 %address, 255
  ret i64 %r
}

; expect: /sub sp, sp, #\d+, lsl #12/
; run: @large(5) == 10
define i32 @large(i32 %a) {
  %array = alloca [100000 x i32]
  %last = getelementptr i32, ptr %array, i64 99999
  store volatile i32 %a, ptr %array
  store volatile i32 %a, ptr %last
  %x = load volatile i32, ptr %array
  %y = load volatile i32, ptr %last
  %r = add i32 %x, %y
  ret i32 %r
}

; The fixed slot keeps its alignment and its value while the stack pointer moves, and while arguments go below it.
; expect: mov x19, sp
; run: @aligned_and_dynamic(100) == 42
define i64 @aligned_and_dynamic(i64 %count) {
  %fixed = alloca i64, align 256
  store volatile i64 20, ptr %fixed
  %dynamic = alloca i64, i64 %count
  store volatile i64 22, ptr %dynamic
  %misalignment = call i64 (ptr, i64, i64, i64, i64, i64, i64, i64, ...) @low_bits(ptr %fixed, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 -1, i64 -1)
  %x = load volatile i64, ptr %fixed
  %y = load volatile i64, ptr %dynamic
  %sum = add i64 %x, %y
  %r = add i64 %sum, %misalignment
  ret i64 %r
}
