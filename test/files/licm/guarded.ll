; passes: licm

; The inner loop may wait for ever, even under mustprogress, so the division is not certain to run.
; ir: /go:\s+%q = sdiv/
define void @f(ptr %flag, ptr noalias %d, i32 %a, i32 %b, i64 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %go]
  br label %spin
spin:
  %s = load atomic i32, ptr %flag acquire, align 4
  %z = icmp eq i32 %s, 0
  br i1 %z, label %spin, label %go
go:
  %q = sdiv i32 %a, %b
  %p = getelementptr i32, ptr %d, i64 %i
  store i32 %q, ptr %p
  %i1 = add i64 %i, 1
  %e = icmp eq i64 %i1, %n
  br i1 %e, label %exit, label %loop
exit:
  ret void
}

declare i32 @g(i32) speculatable nounwind willreturn memory(none)

; The call may move, but its argument may then be poison.
; no-ir: noundef
; ir: zeroext
define void @h(ptr %d, i32 %k, i64 %n, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %c = icmp eq i64 %i, %m
  br i1 %c, label %then, label %latch
then:
  %s = shl i32 1, %k
  %r = call noundef i32 @g(i32 noundef zeroext %s)
  store i32 %r, ptr %d
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %e = icmp eq i64 %i1, %n
  br i1 %e, label %exit, label %loop
exit:
  ret void
}
