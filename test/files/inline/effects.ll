; A call that stays says what its callee does.
@cell = global i32 7
@held = global ptr null

define i32 @reads(ptr %p) noinline {
  %p.addr = alloca ptr
  store ptr %p, ptr %p.addr
  %q = load ptr, ptr %p.addr
  %x = load i32, ptr %q
  ret i32 %x
}

define void @writes(ptr %p) noinline {
  %x = call i32 @reads(ptr %p)
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  ret void
}

; The callee cannot reach @cell, so it is loaded once.
; ir: @writes(ptr captures(none)
; ir: 1 times load i32, ptr @cell
; run: @around() == 16
define i32 @around() {
  %own = alloca i32
  store i32 1, ptr %own
  %before = load i32, ptr @cell
  call void @writes(ptr %own)
  %after = load i32, ptr @cell
  %two = load i32, ptr %own
  %sum = add i32 %before, %after
  %all = add i32 %sum, %two
  ret i32 %all
}

; no-ir: call
define void @unused_result(ptr %p) {
  %x = call i32 @reads(ptr %p)
  ret void
}

; The variable holds the argument or the global.
define void @writes_either(ptr %p, i1 %global) noinline {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  br i1 %global, label %swap, label %write
swap:
  store ptr @cell, ptr %slot
  br label %write
write:
  %q = load ptr, ptr %slot
  store i32 9, ptr %q
  ret void
}

; run: @sees_global() == 9
define i32 @sees_global() {
  %own = alloca i32
  store i32 1, ptr @cell
  call void @writes_either(ptr %own, i1 true)
  %x = load i32, ptr @cell
  ret i32 %x
}

define void @keeps(ptr %p) noinline {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  store ptr %q, ptr @held
  ret void
}

define void @writes_held() noinline {
  %p = load ptr, ptr @held
  store i32 5, ptr %p
  ret void
}

; run: @captured() == 5
define i32 @captured() {
  %own = alloca i32
  call void @keeps(ptr %own)
  store i32 1, ptr %own
  call void @writes_held()
  %x = load i32, ptr %own
  ret i32 %x
}

define linkonce_odr void @replaceable() noinline {
  ret void
}

define void @spins() noinline {
  br label %loop
loop:
  br label %loop
}

define void @touches_device(ptr %p) noinline {
  %x = load volatile i32, ptr %p
  ret void
}

; ir: 3 times call void
define void @stay(ptr %p) {
  call void @replaceable()
  call void @touches_device(ptr %p)
  call void @spins()
  ret void
}
