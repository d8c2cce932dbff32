; passes: cse
@pair = global i64 0

; A processor would have to wait for both stores to reach the cache.
; no-ir: load
; run: @joined(1, 2.0) == 4611686018427387905
define i64 @joined(i32 %a, float %b) {
  store i32 %a, ptr @pair
  store float %b, ptr getelementptr (i8, ptr @pair, i64 4)
  %both = load i64, ptr @pair
  ret i64 %both
}

; ir: load i64
; run: @overwritten(@pair) == 8589934599
define i64 @overwritten(ptr %p) {
  store i32 1, ptr @pair
  store i32 2, ptr getelementptr (i8, ptr @pair, i64 4)
  store i8 7, ptr %p
  %both = load i64, ptr @pair
  ret i64 %both
}
