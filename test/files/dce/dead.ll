; passes: dce
declare void @lanewise.safepoint()

; no-ir: %unused
; no-ir: alloca
; ir: call void @lanewise.safepoint()
; run: @cycle(3) == 3
define i32 @cycle(i32 %n) {
entry:
  %unread = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %unused = phi i32 [ 1, %entry ], [ %unused.next, %loop ]
  %unused.next = mul i32 %unused, 3
  %slot = getelementptr i32, ptr %unread, i32 %i
  store i32 %unused, ptr %slot
  call void @lanewise.safepoint()
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
