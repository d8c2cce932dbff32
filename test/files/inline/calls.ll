; passes: inline
@pair = global { i32, i32 } { i32 4, i32 5 }

define internal i32 @bump(ptr byval({ i32, i32 }) align 4 %copy) noinline optnone {
entry:
  %old = load i32, ptr %copy
  store i32 100, ptr %copy
  %small = icmp slt i32 %old, 10
  br i1 %small, label %low, label %high
low:
  ret i32 %old
high:
  ret i32 -1
}

; The callee writes its own copy, so the second call sees what the first did.
; no-ir: @bump(
; run: @twice() == 8
define i32 @twice() {
  %a = call i32 @bump(ptr byval({ i32, i32 }) align 4 @pair)
  %b = call i32 @bump(ptr byval({ i32, i32 }) align 4 @pair)
  %sum = add i32 %a, %b
  ret i32 %sum
}

define weak i32 @replaceable() {
  ret i32 1
}

; remark: missed inline interposable
define i32 @calls_weak() {
  %x = call i32 @replaceable()
  ret i32 %x
}

; run: @even(7) == false
define i1 @even(i32 %n) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %yes, label %more
yes:
  ret i1 true
more:
  %answer = call i1 @odd(i32 %n)
  ret i1 %answer
}

; remark: missed inline recursive
define i1 @odd(i32 %n) {
  %less = sub i32 %n, 1
  %was = call i1 @even(i32 %less)
  %answer = xor i1 %was, true
  ret i1 %answer
}
