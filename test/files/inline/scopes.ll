; What a callee's noalias arguments promise holds within one call, and not from one call to the next.
; targets: x86_64-avx2

define internal void @add(ptr noalias %to, ptr noalias %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds i32, ptr %from, i64 %i
  %target = getelementptr inbounds i32, ptr %to, i64 %i
  %x = load i32, ptr %source
  %y = load i32, ptr %target
  %sum = add i32 %x, %y
  store i32 %sum, ptr %target
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; counter: vectorize.loopsVectorised == 1
; counter: vectorize.runTimeTests == 0
; ir: llvm.experimental.noalias.scope.decl
define void @once(ptr %a, ptr %b, i64 %n) {
  call void @add(ptr %a, ptr %b, i64 %n)
  ret void
}

@a = global i32 1
@b = global i32 1

; Each call reads what the one before wrote.
; run: @alternate(@a, @b) == 21
define i32 @alternate(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @add(ptr %a, ptr %b, i64 1)
  call void @add(ptr %b, ptr %a, i64 1)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  %result = load i32, ptr %b
  ret i32 %result
}

@row = global [40 x i32] [i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1]

; The scope starts anew in each iteration, so it says nothing of the dependence between them.
; run: @prefix(@row, 1, 39) == 40
define i32 @prefix(ptr %p, i64 %gap, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %p, i64 %i
  %to = getelementptr inbounds i32, ptr %from, i64 %gap
  call void @add(ptr %to, ptr %from, i64 1)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = load i32, ptr %to
  ret i32 %result
}
