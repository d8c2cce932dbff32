; An index that counts down can fail its check only at first.
; targets: x86_64-avx2

@data = global [4 x i32] [i32 3, i32 1, i32 4, i32 1]

; remark: applied bounds-checks hoisted
; counter: vectorize.loopsVectorised == 1
; run: @sum(@data, 4, 4) == 9
; run: @sum(@data, 4, 3) == 8
define i32 @sum(ptr %p, i64 %length, i64 %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %i, %body ]
  %sum = phi i32 [ 0, %entry ], [ %next, %body ]
  %i = add i64 %left, -1
  %inside = icmp ult i64 %i, %length
  br i1 %inside, label %body, label %fail
body:
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %next = add i32 %sum, %x
  %more = icmp ne i64 %i, 0
  br i1 %more, label %loop, label %exit
fail:
  call void @llvm.trap()
  unreachable
exit:
  %result = phi i32 [ 0, %entry ], [ %next, %body ]
  ret i32 %result
}

declare void @llvm.trap()
