; passes: licm
@cells = global [4 x i32] [i32 1, i32 0, i32 0, i32 0]

define <4 x i32> @read_cells() {
  %v = load <4 x i32>, ptr @cells, align 4
  ret <4 x i32> %v
}

; remark: applied licm carried
; ir: %x = phi i32
; run: @powers(@cells, 3)
; run: @read_cells() == <1, 3, 9, 27>
define void @powers(ptr %d, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %d, i64 %i
  %x = load i32, ptr %from
  %y = mul i32 %x, 3
  %next = add nuw nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %d, i64 %next
  store i32 %y, ptr %to
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Another store may change the element in between.
; no-remark: carried
define void @disturbed(ptr %d, ptr %other, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %d, i64 %i
  %x = load i32, ptr %from
  %y = mul i32 %x, 3
  %next = add nuw nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %d, i64 %next
  store i32 %y, ptr %to
  store i32 5, ptr %other
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
