; passes: tail-recursion

; no-ir: call
; no-ir: mul nsw
; run: @factorial(5) == 120
; run: @factorial(0) == 1
define i32 @factorial(i32 %n) {
entry:
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
more:
  %less = add i32 %n, -1
  %rest = call i32 @factorial(i32 %less)
  %product = mul nsw i32 %n, %rest
  br label %done
done:
  %result = phi i32 [ 1, %entry ], [ %product, %more ]
  ret i32 %result
}

; no-ir: call
; run: @gcd(12, 18) == 6
define i32 @gcd(i32 %a, i32 %b) {
  %last = icmp eq i32 %b, 0
  br i1 %last, label %done, label %more
more:
  %rest = urem i32 %a, %b
  %result = call i32 @gcd(i32 %b, i32 %rest)
  ret i32 %result
done:
  ret i32 %a
}

; A difference cannot be taken in another order.
; ir: call
; run: @alternating(4) == 2
define i32 @alternating(i32 %n) {
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
more:
  %less = add i32 %n, -1
  %rest = call i32 @alternating(i32 %less)
  %result = sub i32 %n, %rest
  ret i32 %result
done:
  ret i32 0
}

; remark: missed tail-recursion needs-frame
; run: @callers_variable(null, 2) == 1
define i32 @callers_variable(ptr %above, i32 %n) {
  %own = alloca i32
  store i32 %n, ptr %own
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
more:
  %less = add i32 %n, -1
  %result = call i32 @callers_variable(ptr %own, i32 %less)
  ret i32 %result
done:
  %v = load i32, ptr %above
  ret i32 %v
}
