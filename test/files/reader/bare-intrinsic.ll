; An undeclared intrinsic needs no type suffix, and may be called at several types.
; ir: @llvm.smin.i32
; ir: @llvm.smin.i64
; run: @least(3, 2, -7) == -7
define i64 @least(i32 %a, i32 %b, i64 %c) {
  %narrow = call i32 @llvm.smin(i32 %a, i32 %b)
  %wide = sext i32 %narrow to i64
  %least = call i64 @llvm.smin(i64 %wide, i64 %c)
  ret i64 %least
}
