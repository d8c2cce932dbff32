; A `range` holds only of the value that it was written for.
; passes: simplify

; no-ir: range
; no-ir: and
define i32 @rot(i32 %x, i32 %n) {
  %m = and i32 %n, 31
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 range(i32 0, 32) %m)
  ret i32 %r
}

; no-ir: range
; ir: smax
define i32 @clamp(i32 %x) {
  %m = call range(i32 0, 256) i32 @llvm.smin.i32(i32 %x, i32 255)
  %c = icmp sgt i32 %x, 0
  %r = select i1 %c, i32 %m, i32 0
  ret i32 %r
}
declare i32 @llvm.fshl.i32(i32,i32,i32)
declare i32 @llvm.smin.i32(i32,i32)
