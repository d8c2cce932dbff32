; passes: loop-rotate,bounds-checks,vectorize
@numbers = global [40 x i32] zeroinitializer

declare void @llvm.trap()

; remark: applied bounds-checks hoisted
; remark: applied vectorize vectorised
; no-remark: missed vectorize
; ir: @llvm.trap
; run: @number(@numbers, 40, 40) == 40
; run: @number(@numbers, 40, 7) == 7
; run: @number(@numbers, 0, 0) == 0
define i64 @number(ptr %a, i64 %size, i64 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %check, label %done
check:
  %inside = icmp ult i64 %i, %size
  br i1 %inside, label %body, label %fail
body:
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = trunc i64 %i to i32
  store i32 %v, ptr %p
  %next = add nuw i64 %i, 1
  br label %test
fail:
  call void @llvm.trap()
  unreachable
done:
  ret i64 %n
}

; With i below n, i + 1 is at most n. Nothing is known of %size.
; counter: bounds-checks.checksRemoved == 1
; counter: bounds-checks.checksHoisted == 1
; ir: @llvm.trap
; run: @neighbours(@numbers, 39, 40) == 780
define i32 @neighbours(ptr %a, i32 %n, i32 %size) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %sum, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %first, label %done
first:
  %next = add nsw i32 %i, 1
  %past = icmp sgt i32 %next, %n
  br i1 %past, label %fail, label %second
second:
  %inside = icmp slt i32 %next, %size
  br i1 %inside, label %body, label %fail
body:
  %p = getelementptr inbounds i32, ptr %a, i32 %next
  %v = load i32, ptr %p
  %sum = add i32 %total, %v
  br label %test
fail:
  call void @llvm.trap()
  unreachable
done:
  ret i32 %total
}
