; passes: safepoint-removal
declare void @lanewise.safepoint()

; remark: this call may take any time
define void @fill(ptr %p, i64 %bytes) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @lanewise.safepoint()
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %bytes, i1 false)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
