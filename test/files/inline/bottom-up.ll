; A callee is measured and copied after its own calls are inlined and it is simplified.
; set: inline.threshold=10
@total = global i32 0

define weak void @sink(i32 %x) {
  %old = load i32, ptr @total
  %new = add i32 %old, %x
  store i32 %new, ptr @total
  ret void
}

define void @pair(i32 %x) {
  call void @sink(i32 %x)
  call void @sink(i32 1)
  ret void
}

; remark: applied inline inlined: @pair is inlined here and at 1 more call.
define void @four(i32 %x) {
  call void @pair(i32 %x)
  call void @pair(i32 %x)
  ret void
}

; @four is two calls as written, but grows to four.
; remark: missed inline too-large: @four is not inlined: it has about 20 instructions
; run: @grown(3) == 8
define i32 @grown(i32 %x) {
  call void @four(i32 %x)
  %sum = load i32, ptr @total
  ret i32 %sum
}

define i32 @either(i32 %x, i32 %mode) {
  %fast = icmp eq i32 %mode, 0
  br i1 %fast, label %short, label %long
short:
  %next = add i32 %x, 1
  ret i32 %next
long:
  call void @four(i32 %x)
  call void @four(i32 %x)
  call void @four(i32 %x)
  ret i32 0
}

; Only what a constant argument leaves of the callee counts.
; no-ir: call
; run: @folded(3) == 4
define i32 @folded(i32 %x) {
  %y = call i32 @either(i32 %x, i32 0)
  ret i32 %y
}

define internal i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define internal i32 @apply(ptr %f, i32 %x) {
  %slot = alloca ptr
  store ptr %f, ptr %slot
  %g = load ptr, ptr %slot
  %y = call i32 %g(i32 %x)
  ret i32 %y
}

; no-ir: call
; run: @through_pointer(5) == 25
define i32 @through_pointer(i32 %x) {
  %y = call i32 @apply(ptr @square, i32 %x)
  ret i32 %y
}

define i32 @kept(i32 %x) noinline {
  ret i32 %x
}

; remark: missed inline noinline: @kept is not inlined: it is marked noinline
; remark: missed inline noinline: @square is not inlined: the call is marked noinline
; run: @honours(5) == 25
define i32 @honours(i32 %x) {
  %y = call i32 @kept(i32 %x)
  %z = call i32 @square(i32 %y) noinline
  ret i32 %z
}

; Whichever of the two comes first, the forced one is inlined.
define internal i32 @a_step(i32 %n) alwaysinline {
  %less = sub i32 %n, 1
  %rest = call i32 @count(i32 %less)
  %sum = add i32 %rest, 2
  ret i32 %sum
}

; no-ir: @a_step
; run: @count(4) == 8
define i32 @count(i32 %n) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %more
more:
  %sum = call i32 @a_step(i32 %n)
  ret i32 %sum
done:
  ret i32 0
}
