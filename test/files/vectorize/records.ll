; passes: vectorize
; set: vectorize.mode=traditional
@in = global [64 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31, i32 32, i32 33, i32 34, i32 35, i32 36, i32 37, i32 38, i32 39, i32 40, i32 41, i32 42, i32 43, i32 44, i32 45, i32 46, i32 47, i32 48, i32 49, i32 50, i32 51, i32 52, i32 53, i32 54, i32 55, i32 56, i32 57, i32 58, i32 59, i32 60, i32 61, i32 62, i32 63]
@out = global [64 x i32] zeroinitializer

define <8 x i32> @read_out() {
  %v = load <8 x i32>, ptr @out, align 4
  ret <8 x i32> %v
}

; Every field is treated alike, so no lane has to move. One test covers all the fields.
; remark: fields in memory order
; remark: 1 run-time test
; no-ir: shufflevector
; run: @scale(@out, @in, 17)
; run: @read_out() == <0, 3, 8, 6, 12, 20, 12, 21>
define void @scale(ptr %d, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = mul nsw i64 %i, 3
  %a.record = getelementptr inbounds i32, ptr %a, i64 %first
  %d.record = getelementptr inbounds i32, ptr %d, i64 %first
  %a0 = getelementptr i32, ptr %a.record, i64 0
  %x0 = load i32, ptr %a0
  %y0 = mul i32 %x0, 2
  %d0 = getelementptr i32, ptr %d.record, i64 0
  store i32 %y0, ptr %d0
  %a1 = getelementptr i32, ptr %a.record, i64 1
  %x1 = load i32, ptr %a1
  %y1 = mul i32 %x1, 3
  %d1 = getelementptr i32, ptr %d.record, i64 1
  store i32 %y1, ptr %d1
  %a2 = getelementptr i32, ptr %a.record, i64 2
  %x2 = load i32, ptr %a2
  %y2 = mul i32 %x2, 4
  %d2 = getelementptr i32, ptr %d.record, i64 2
  store i32 %y2, ptr %d2
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Fields that trade places, and one that is left as it is.
; remark: stride 6
; run: @mixed(@out, @in, 9)
; run: @read_out() == <-2, -1, -4, -3, -6, 4, -8, -7>
define void @mixed(ptr noalias %d, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = mul nsw i64 %i, 6
  %a.record = getelementptr inbounds i32, ptr %a, i64 %first
  %d.record = getelementptr inbounds i32, ptr %d, i64 %first
  %a0 = getelementptr i32, ptr %a.record, i64 0
  %x0 = load i32, ptr %a0
  %a1 = getelementptr i32, ptr %a.record, i64 1
  %x1 = load i32, ptr %a1
  %a2 = getelementptr i32, ptr %a.record, i64 2
  %x2 = load i32, ptr %a2
  %a3 = getelementptr i32, ptr %a.record, i64 3
  %x3 = load i32, ptr %a3
  %a4 = getelementptr i32, ptr %a.record, i64 4
  %x4 = load i32, ptr %a4
  %a5 = getelementptr i32, ptr %a.record, i64 5
  %x5 = load i32, ptr %a5
  %y0 = xor i32 %x1, -1
  %d0 = getelementptr i32, ptr %d.record, i64 0
  store i32 %y0, ptr %d0
  %y1 = xor i32 %x0, -1
  %d1 = getelementptr i32, ptr %d.record, i64 1
  store i32 %y1, ptr %d1
  %y2 = xor i32 %x3, -1
  %d2 = getelementptr i32, ptr %d.record, i64 2
  store i32 %y2, ptr %d2
  %y3 = xor i32 %x2, -1
  %d3 = getelementptr i32, ptr %d.record, i64 3
  store i32 %y3, ptr %d3
  %y4 = xor i32 %x5, -1
  %d4 = getelementptr i32, ptr %d.record, i64 4
  store i32 %y4, ptr %d4
  %d5 = getelementptr i32, ptr %d.record, i64 5
  store i32 %x4, ptr %d5
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
