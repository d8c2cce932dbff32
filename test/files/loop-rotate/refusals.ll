; Every loop pass refuses the first for the same reason, and most refuse the second.
; passes: loop-rotate,loop-induction,loop-peel,loop-distribute,loop-unroll,licm
; set: loop-rotate.max-header=1
; targets: x86_64-avx2

declare void @may_throw()
declare i32 @personality(...)

; remark: 6 times irreducible
define i32 @two_entries(i1 %side, i32 %n) {
entry:
  br i1 %side, label %left, label %right

left:
  %a = phi i32 [ 0, %entry ], [ %b.next, %right ]
  %a.next = add i32 %a, 1
  br label %right

right:
  %b = phi i32 [ 0, %entry ], [ %a.next, %left ]
  %b.next = add i32 %b, 1
  %more = icmp slt i32 %b.next, %n
  br i1 %more, label %left, label %done

done:
  ret i32 %b
}

; remark: 4 times exception-handling
define void @catches(i32 %n) personality ptr @personality {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  invoke void @may_throw() to label %test unwind label %pad

pad:
  %caught = landingpad { ptr, i32 } cleanup
  br label %done

done:
  ret void
}

; remark: missed loop-rotate header-too-large
define void @long_header(ptr %p, i32 %n) {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %square = mul i32 %i, %i
  %more = icmp slt i32 %square, %n
  br i1 %more, label %body, label %done

body:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %test

done:
  ret void
}
