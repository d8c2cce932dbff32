; Only one back edge promises progress, so the loop may run for ever.

; ir: br i1 %flag
define void @f(i32 %n, i1 %flag) {
entry:
  br label %h
h:
  %i = phi i32 [ 0, %entry ], [ %i1, %in ], [ %i, %out ]
  %c = icmp slt i32 %i, %n
  br i1 %c, label %in, label %out
in:
  %i1 = add nsw i32 %i, 1
  br label %h, !llvm.loop !0
out:
  br i1 %flag, label %r, label %h
r:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
