; A store of an i1 that never runs must not round the byte that holds it.
; passes: loop-promote
; no-remark: applied
; run: @f(3, 9) == 254
define i32 @f(i64 %n, i64 %k) {
entry:
  %u = alloca i32
  store i32 254, ptr %u
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %b = icmp eq i64 %i, %k
  br i1 %b, label %then, label %latch
then:
  store i1 true, ptr %u
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %e = icmp eq i64 %i1, %n
  br i1 %e, label %exit, label %loop
exit:
  %r = load i32, ptr %u
  ret i32 %r
}
