; passes: none
target datalayout = "e-i64:64"

; This layout aligns an i128 to 8 bytes, and the targets' align it to 16.
; error: where the data layout places it unlike
define { i8, [5 x i128] } @in_memory() {
  ret { i8, [5 x i128] } zeroinitializer
}

; error: A 'va_arg' of { i64, double } is not supported
define void @aggregate(ptr %list) {
  %pair = va_arg ptr %list, { i64, double }
  ret void
}

; except: wasm32 i686 armv7
