; targets: x86_64

; expect: 2 times pause
define void @never_merged() {
  call void asm sideeffect "pause", ""()
  call void asm sideeffect "pause", ""()
  ret void
}

; ir: 2 times load i32
; ir: 2 times store i32
define i32 @memory(ptr %p) {
  %a = load i32, ptr %p
  store i32 1, ptr %p
  call void asm sideeffect "mfence", "~{memory}"()
  %b = load i32, ptr %p
  store i32 2, ptr %p
  %sum = add i32 %a, %b
  ret i32 %sum
}

define internal void @labelled() {
  call void asm sideeffect "once: nop", ""()
  ret void
}

; absent: once:
define void @label_is_not_inlined() {
  call void @labelled()
  call void @labelled()
  ret void
}

; expect: 1 times again:
define void @label_is_not_unrolled() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void asm sideeffect "again: nop", ""()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal i32 @tests_bit(i32 %x, i32 %bit) alwaysinline {
  callbr void asm "btl $1, $0; jc ${2:l}", "r,i,!i"(i32 %x, i32 %bit) to label %clear [label %set]
clear:
  ret i32 7
set:
  ret i32 9
}

; expect: /btl \$3, %edi; jc \.L/
define i32 @constant_once_inlined(i32 %x) {
  %r = call i32 @tests_bit(i32 %x, i32 3)
  ret i32 %r
}

; error: constraint '={rsp}' is not supported
define i64 @stack_pointer() {
  %pointer = call i64 asm "", "={rsp}"()
  ret i64 %pointer
}

; error: constraint 'W' is not supported
define void @unknown_constraint(i32 %x) {
  call void asm "nop", "W"(i32 %x)
  ret void
}

; error: constraint 'I' is not supported
define void @out_of_range() {
  call void asm "shll $0, %eax", "I"(i32 32)
  ret void
}

; error: modifier 'j' is not supported
define void @unknown_modifier(i32 %x) {
  call void asm "incl ${0:j}", "r"(i32 %x)
  ret void
}

; error: has no operand 1
define void @missing_operand(i32 %x) {
  call void asm "incl $1", "r"(i32 %x)
  ret void
}

; error: needs more registers than there are
define void @crowded(i8 %a, i8 %b, i8 %c, i8 %d, i8 %e) {
  call void asm "nop", "Q,Q,Q,Q,Q"(i8 %a, i8 %b, i8 %c, i8 %d, i8 %e)
  ret void
}
