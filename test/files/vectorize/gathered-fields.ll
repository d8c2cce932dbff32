; passes: vectorize
; set: vectorize.mode=predicated
; set: vectorize.lanes=4
; targets: aarch64-sve
@in = global [12 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11]

define <8 x i32> @read_in() {
  %v = load <8 x i32>, ptr @in, align 4
  ret <8 x i32> %v
}

; Every field is gathered before any is scattered.
; ir: masked.scatter
; run: @rotate(@in, 4)
; run: @read_in() == <2, 0, 1, 5, 3, 4, 8, 6>
define void @rotate(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = mul nsw i64 %i, 3
  %a.record = getelementptr inbounds i32, ptr %a, i64 %first
  %a0 = getelementptr i32, ptr %a.record, i64 0
  %x0 = load i32, ptr %a0
  %a1 = getelementptr i32, ptr %a.record, i64 1
  %x1 = load i32, ptr %a1
  %a2 = getelementptr i32, ptr %a.record, i64 2
  %x2 = load i32, ptr %a2
  store i32 %x0, ptr %a1
  store i32 %x1, ptr %a2
  store i32 %x2, ptr %a0
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
