; passes: cse
@cell = global i32 0

; The survivor keeps only the flags that both had.
; ir: 1 times add
; no-ir: nsw
define i32 @commuted(i32 %a, i32 %b) {
  %first = add nsw i32 %a, %b
  %second = add i32 %b, %a
  %product = mul i32 %first, %second
  ret i32 %product
}

; no-ir: load
define i32 @forwarded(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; A store on just one path, through a pointer that may be the same, is enough.
; ir: load
; run: @clobbered(@cell, @cell, true) == 2
define i32 @clobbered(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %write, label %join
write:
  store i32 2, ptr %q
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; So is a store later in the loop.
; run: @in_loop(@cell) == 3
define i32 @in_loop(ptr %p) {
entry:
  store i32 0, ptr %p
  br label %loop
loop:
  %v = load i32, ptr %p
  %next = add i32 %v, 1
  store i32 %next, ptr %p
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; ir: 1 times store
define void @overwritten(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}

; ir: 2 times load volatile
define i32 @volatile(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %sum = add i32 %a, %b
  ret i32 %sum
}
