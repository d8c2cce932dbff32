; targets: aarch64
; passes: none
@numbers = dso_local global [4 x i64] [i64 10, i64 20, i64 30, i64 0], align 32

; expect: ldr x0, [x0, w1, sxtw #3]
; run: @indexed(@numbers, 2) == 30
define i64 @indexed(ptr %p, i32 %i) {
  %at = getelementptr i64, ptr %p, i32 %i
  %r = load i64, ptr %at
  ret i64 %r
}

; expect: :lo12:numbers+8]
; run: @global() == 20
define i64 @global() {
  %r = load i64, ptr getelementptr (i8, ptr @numbers, i64 8)
  ret i64 %r
}

; expect: ldp
; expect: stp
; run: @exchange(@numbers)
; run: @global() == 10
define void @exchange(ptr %p) {
  %q = getelementptr i64, ptr %p, i64 1
  %a = load i64, ptr %p
  %b = load i64, ptr %q
  store i64 %b, ptr %p
  store i64 %a, ptr %q
  ret void
}

; The store between the loads may change the second, so they are not paired across it.
; absent: ldp
; run: @not_across_a_store(@numbers, @numbers) == 27
define i64 @not_across_a_store(ptr %p, ptr %other) {
  %q = getelementptr i64, ptr %p, i64 1
  %alias = getelementptr i64, ptr %other, i64 1
  %a = load i64, ptr %p
  %changed = sub i64 %a, 13
  store i64 %changed, ptr %alias
  %b = load i64, ptr %q
  %r = add i64 %changed, %b
  %all = add i64 %r, 13
  ret i64 %all
}

; expect: /ldr x\d+, \[x0\], #8/
; run: @last_before_zero(@numbers) == 30
define i64 @last_before_zero(ptr %start) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %previous = phi i64 [ 0, %entry ], [ %value, %loop ]
  %value = load i64, ptr %p
  %next = getelementptr i64, ptr %p, i64 1
  %done = icmp eq i64 %value, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %previous
}
