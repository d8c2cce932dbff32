; The minimum starts above zero, but does not stay there: the inner smin must not fold to 0.
; passes: vectorize
@numbers = global <{ i32, [63 x i32] }> <{ i32 -7, [63 x i32] zeroinitializer }>

; remark: vectorised
; run: @least(@numbers) == -7
define i32 @least(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %least = phi i32 [ 5, %entry ], [ %lower, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %capped = call i32 @llvm.smin.i32(i32 %least, i32 0)
  %lower = call i32 @llvm.smin.i32(i32 %x, i32 %capped)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret i32 %lower
}

declare i32 @llvm.smin.i32(i32, i32)
