; Each loop has four instructions, so 32 iterations come to exactly 128.
; passes: safepoint-removal

declare void @lanewise.safepoint()

; remark: 32 iterations of 4 instructions
; no-ir: call
define void @within() {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @lanewise.safepoint()
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 32
  br i1 %more, label %loop, label %done

done:
  ret void
}

; remark: runs-too-long
; ir: call
define void @beyond() {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @lanewise.safepoint()
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 33
  br i1 %more, label %loop, label %done

done:
  ret void
}

; remark: runs-too-long
; ir: call
define void @unknown(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @lanewise.safepoint()
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; remark: has-call
define void @calls() {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @lanewise.safepoint()
  call void @within()
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 2
  br i1 %more, label %loop, label %done

done:
  ret void
}
