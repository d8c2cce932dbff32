; Variables share a slot only if no run has both alive at once.
; passes: none
define weak void @put(ptr %p, i32 %value) {
  store i32 %value, ptr %p
  ret void
}

; expect x86_64: /subq \$10\d\d, %rsp/
; run: @one_after_another() == 3
define i32 @one_after_another() {
  %a = alloca [1000 x i8], align 4
  %b = alloca [900 x i8], align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @put(ptr %a, i32 1)
  %x = load i32, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @put(ptr %b, i32 2)
  %y = load i32, ptr %b
  call void @llvm.lifetime.end.p0(ptr %b)
  %sum = add i32 %x, %y
  ret i32 %sum
}

; %a starts in the first trip, and is still alive when %b starts in the second.
; run: @alive_round_the_loop() == 1
define i32 @alive_round_the_loop() {
entry:
  %a = alloca i32
  %b = alloca i32
  br label %loop
loop:
  %again = phi i1 [ false, %entry ], [ true, %first ]
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @put(ptr %b, i32 2)
  call void @llvm.lifetime.end.p0(ptr %b)
  br i1 %again, label %exit, label %first
first:
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @put(ptr %a, i32 1)
  br label %loop
exit:
  %x = load i32, ptr %a
  ret i32 %x
}

; Only one of the two starts, but both are written, as happens once a loop's conditional stores are moved after it.
; run: @either(true) == 1
; run: @either(false) == 2
define i32 @either(i1 %which) {
entry:
  %a = alloca i32
  %b = alloca i32
  br i1 %which, label %left, label %right
left:
  call void @llvm.lifetime.start.p0(ptr %a)
  br label %join
right:
  call void @llvm.lifetime.start.p0(ptr %b)
  br label %join
join:
  store i32 1, ptr %a
  store i32 2, ptr %b
  %chosen = select i1 %which, ptr %a, ptr %b
  %x = load i32, ptr %chosen
  ret i32 %x
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
