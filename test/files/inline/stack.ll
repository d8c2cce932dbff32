; Inlining must not make frames much larger, and the copies of a variable share one slot.
define weak void @fill(ptr %p, i32 %value) {
  store i32 %value, ptr %p
  ret void
}

define internal i32 @large(i32 %x) {
  %buffer = alloca [4096 x i32]
  call void @fill(ptr %buffer, i32 %x)
  %y = load i32, ptr %buffer
  ret i32 %y
}

; remark: missed inline large-frame: @large is not inlined: its 16384 bytes
define i32 @keeps_its_frame_small(i32 %x) {
  %y = call i32 @large(i32 %x)
  ret i32 %y
}

define internal i32 @small(i32 %x) {
  %buffer = alloca [50 x i32]
  call void @fill(ptr %buffer, i32 %x)
  %y = load i32, ptr %buffer
  ret i32 %y
}

; counter: inline.callsInlined == 4
; expect x86_64: /subq \$2\d\d, %rsp/
; run: @shares(3) == 12
define i32 @shares(i32 %x) {
  %a = call i32 @small(i32 %x)
  %b = call i32 @small(i32 %a)
  %c = call i32 @small(i32 %b)
  %d = call i32 @small(i32 %c)
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %sum = add i32 %ab, %cd
  ret i32 %sum
}

; remark: missed inline large-frame: @small is not inlined
define i32 @recurses(i32 %x) {
  %done = icmp eq i32 %x, 0
  br i1 %done, label %end, label %deeper
deeper:
  %less = sub i32 %x, 1
  %inner = call i32 @recurses(i32 %less)
  %y = call i32 @small(i32 %inner)
  ret i32 %y
end:
  ret i32 0
}
