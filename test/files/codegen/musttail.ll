; A musttail call is a jump, or else an error.
; disable: inline

; absent: /\b(callq|bl)\b/
; run: @on_stack(5, 0, 0, 0, 0, 0, 0, 0, 1, 2) == 12
define dso_local i64 @on_stack(i64 %n, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %i, i64 %j) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %again
again:
  %m = sub i64 %n, 1
  %r = musttail call i64 @on_stack(i64 %m, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %j, i64 %i)
  ret i64 %r
end:
  %tens = mul i64 %j, 10
  %digits = add i64 %tens, %i
  ret i64 %digits
}

define dso_local [10 x i64] @make(i64 %x) {
  %r = insertvalue [10 x i64] zeroinitializer, i64 %x, 9
  ret [10 x i64] %r
}

; absent: /\b(callq|bl)\b/
define dso_local [10 x i64] @in_memory(i64 %x) {
  %y = add i64 %x, 1
  %r = musttail call [10 x i64] @make(i64 %y)
  ret [10 x i64] %r
}

; run: @last_member(6) == 7
define i64 @last_member(i64 %x) {
  %all = call [10 x i64] @in_memory(i64 %x)
  %r = extractvalue [10 x i64] %all, 9
  ret i64 %r
}

; absent: /\b(callq|bl)\b/
define dso_local void @either(ptr sret([4 x i64]) %to, i1 %which) {
  br i1 %which, label %one, label %other
one:
  musttail call void @either(ptr sret([4 x i64]) %to, i1 false)
  ret void
other:
  musttail call void @fill(ptr sret([4 x i64]) %to, i1 true)
  ret void
}

define dso_local void @fill(ptr sret([4 x i64]) %to, i1 %bit) {
  store i1 %bit, ptr %to
  ret void
}

; except: wasm32
