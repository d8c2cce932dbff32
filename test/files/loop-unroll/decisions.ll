; passes: loop-unroll

; remark: replaced by 4 copies
; no-ir: br
; run: @short(3, 0) == 81
define i32 @short(i32 %k, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %x.next, %loop ]
  %x.next = mul i32 %x, %k
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %done

done:
  ret i32 %x.next
}

; remark: partly-unrolled
; ir: 2 times mul
; ir: 1 times icmp
; run: @even(2, 0) == 1048576
define i32 @even(i32 %k, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %x.next, %loop ]
  %x.next = mul i32 %x, %k
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, 20
  br i1 %more, label %loop, label %done

done:
  ret i32 %x.next
}

; remark: uneven-trip-count
; ir: 1 times mul
define i32 @odd(i32 %k, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %x.next, %loop ]
  %x.next = mul i32 %x, %k
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, 21
  br i1 %more, label %loop, label %done

done:
  ret i32 %x.next
}

; remark: unknown-trip-count
define i32 @unknown(i32 %k, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %x.next, %loop ]
  %x.next = mul i32 %x, %k
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %x.next
}

; remark: hint-disables
; ir: phi
define i32 @forbidden(i32 %k, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %x.next, %loop ]
  %x.next = mul i32 %x, %k
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %done, !llvm.loop !0

done:
  ret i32 %x.next
}

; Each copy keeps its exit.
; remark: runs 3 iterations, as an llvm.loop hint asks
; ir: 3 times icmp
; run: @asked(2, 1) == 2
; run: @asked(2, 5) == 32
; run: @asked(2, 6) == 64
define i32 @asked(i32 %k, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %x.next, %loop ]
  %x.next = mul i32 %x, %k
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1

done:
  ret i32 %x.next
}

; no-remark: loop-unroll
; ir: phi
define i32 @vectorised(i32 %k, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %x.next, %loop ]
  %x.next = mul i32 %x, %k
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %done, !llvm.loop !2

done:
  ret i32 %x.next
}

; remark: has-call
define i32 @calls(i32 %k, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %x.next, %loop ]
  %x.next = call i32 @short(i32 %x, i32 %k)
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %done

done:
  ret i32 %x.next
}

!0 = distinct !{!0, !3}
!1 = distinct !{!1, !4}
!2 = distinct !{!2, !5}
!3 = !{!"llvm.loop.unroll.disable"}
!4 = !{!"llvm.loop.unroll.count", i32 3}
!5 = !{!"llvm.loop.isvectorized", i32 1}
