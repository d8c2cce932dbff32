; Vector loops that would be right, but slow.
; targets: x86_64-avx2

; remark: /unprofitable: .*The load of %x would overlap part of a recent store/
define void @straddling(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %y = mul i32 %x, 3
  %q = getelementptr inbounds i32, ptr %p, i64 3
  store i32 %y, ptr %q
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: Vectorised with 4 lanes
define void @dividing(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %y = mul i32 %x, 3
  %q = getelementptr inbounds i32, ptr %p, i64 12
  store i32 %y, ptr %q
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The stored vector goes round the loop in a register.
; ir: /%x.stored = phi <8 x i32>/
define void @forwarded(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %y = mul i32 %x, 3
  %q = getelementptr inbounds i32, ptr %p, i64 8
  store i32 %y, ptr %q
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: vectorised
; absent: vperm
define void @mirrored(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %down = sub nsw i64 %n, %i
  %p = getelementptr inbounds i32, ptr %a, i64 %down
  %x = load i32, ptr %p
  %y = xor i32 %x, 5
  store i32 %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; remark: vectorised
; absent: vpack
define void @low_bit(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %bit = and i32 %x, 3
  %is = icmp eq i32 %bit, 1
  %y = select i1 %is, i32 %x, i32 7
  store i32 %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The fields are joined in wide lanes, and packed once.
; ir: /or <\d+ x i32>/
; no-ir: /or <\d+ x i16>/
define void @pack_fields(ptr noalias %d, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %red = lshr i32 %x, 8
  %blue = lshr i32 %x, 3
  %both = or i32 %red, %blue
  %y = trunc i32 %both to i16
  %to = getelementptr inbounds i16, ptr %d, i64 %i
  store i16 %y, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
