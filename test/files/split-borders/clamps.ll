; passes: split-borders
@in = global [8 x i32] [i32 1, i32 2, i32 4, i32 8, i32 16, i32 32, i32 64, i32 128]
@out = global [8 x i32] zeroinitializer

; remark: The first and the last 2 iterations now run apart
; counter: split-borders.loopsSplit == 1
; run: @spread(@out, @in, 8)
; run: @element(0) == 5
; run: @element(1) == 9
; run: @element(2) == 17
; run: @element(5) == 136
; run: @element(6) == 144
; run: @element(7) == 160
; Too short to have an interior.
; run: @spread(@out, @in, 4)
; run: @element(1) == 9
; run: @element(2) == 9
; run: @element(4) == 68
define void @spread(ptr noalias %d, ptr %a, i32 %n) {
entry:
  %last = add nsw i32 %n, -1
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %x = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = add nsw i32 %x, -2
  %after = add nsw i32 %x, 2
  %left = call i32 @llvm.smax.i32(i32 %before, i32 0)
  %right = call i32 @llvm.smin.i32(i32 %after, i32 %last)
  %p = getelementptr inbounds i32, ptr %a, i32 %left
  %q = getelementptr inbounds i32, ptr %a, i32 %right
  %u = load i32, ptr %p
  %v = load i32, ptr %q
  %sum = add i32 %u, %v
  %to = getelementptr inbounds i32, ptr %d, i32 %x
  store i32 %sum, ptr %to
  %next = add nsw i32 %x, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @element(i64 %index) {
  %at = getelementptr i32, ptr @out, i64 %index
  %value = load i32, ptr %at
  ret i32 %value
}
