; passes: slp
; set: slp.ignore-cost=true

; The flag has the type of the operand, and still stays a scalar.
; ir: /ctlz.v2i1\(<2 x i1> %\S+, i1 false\)/
define void @f(ptr noalias %d, i1 %a, i1 %b) {
  %x = call i1 @llvm.ctlz.i1(i1 %a, i1 false)
  %y = call i1 @llvm.ctlz.i1(i1 %b, i1 false)
  %p = zext i1 %x to i64
  %q = zext i1 %y to i64
  %d1 = getelementptr i64, ptr %d, i64 1
  store i64 %p, ptr %d
  store i64 %q, ptr %d1
  ret void
}
declare i1 @llvm.ctlz.i1(i1, i1)
