; passes: slp
@in = global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]
@out = global [4 x i32] zeroinitializer

define <4 x i32> @read_out() {
  %v = load <4 x i32>, ptr @out, align 4
  ret <4 x i32> %v
}

; The third lane has its operands the other way round, and the last lacks `nsw`.
; remark: applied slp packed
; counter: slp.storesPacked == 4
; ir: /= add <4 x i32> %\S+, <i32 10, i32 20, i32 30, i32 40>/
; no-ir: insertelement
; run: @add(@out, @in)
; run: @read_out() == <11, 22, 33, 44>
define void @add(ptr noalias %d, ptr %a) {
  %a0 = getelementptr i32, ptr %a, i64 0
  %x0 = load i32, ptr %a0
  %y0 = add nsw i32 %x0, 10
  %d0 = getelementptr i32, ptr %d, i64 0
  store i32 %y0, ptr %d0
  %a1 = getelementptr i32, ptr %a, i64 1
  %x1 = load i32, ptr %a1
  %y1 = add nsw i32 %x1, 20
  %d1 = getelementptr i32, ptr %d, i64 1
  store i32 %y1, ptr %d1
  %a2 = getelementptr i32, ptr %a, i64 2
  %x2 = load i32, ptr %a2
  %y2 = add nsw i32 30, %x2
  %d2 = getelementptr i32, ptr %d, i64 2
  store i32 %y2, ptr %d2
  %a3 = getelementptr i32, ptr %a, i64 3
  %x3 = load i32, ptr %a3
  %y3 = add i32 %x3, 40
  %d3 = getelementptr i32, ptr %d, i64 3
  store i32 %y3, ptr %d3
  ret void
}

; Each store may change what the next lane loads.
; remark: missed slp dependence
; no-ir: <4 x i32>
define void @may_overlap(ptr %d, ptr %a) {
  %a0 = getelementptr i32, ptr %a, i64 0
  %x0 = load i32, ptr %a0
  %y0 = add nsw i32 %x0, 10
  %d0 = getelementptr i32, ptr %d, i64 0
  store i32 %y0, ptr %d0
  %a1 = getelementptr i32, ptr %a, i64 1
  %x1 = load i32, ptr %a1
  %y1 = add nsw i32 %x1, 20
  %d1 = getelementptr i32, ptr %d, i64 1
  store i32 %y1, ptr %d1
  %a2 = getelementptr i32, ptr %a, i64 2
  %x2 = load i32, ptr %a2
  %y2 = add nsw i32 30, %x2
  %d2 = getelementptr i32, ptr %d, i64 2
  store i32 %y2, ptr %d2
  %a3 = getelementptr i32, ptr %a, i64 3
  %x3 = load i32, ptr %a3
  %y3 = add i32 %x3, 40
  %d3 = getelementptr i32, ptr %d, i64 3
  store i32 %y3, ptr %d3
  ret void
}

; A load may move past the store of its own lane, which moves further. One lane is also returned.
; ir: load <4 x i32>
; ir: 1 times extractelement
; run: @in_place(@out, 3) == 66
; run: @read_out() == <33, 66, 99, 132>
define i32 @in_place(ptr %d, i32 %k) {
  %d0 = getelementptr i32, ptr %d, i64 0
  %x0 = load i32, ptr %d0
  %y0 = mul i32 %x0, %k
  store i32 %y0, ptr %d0
  %d1 = getelementptr i32, ptr %d, i64 1
  %x1 = load i32, ptr %d1
  %y1 = mul i32 %x1, %k
  store i32 %y1, ptr %d1
  %d2 = getelementptr i32, ptr %d, i64 2
  %x2 = load i32, ptr %d2
  %y2 = mul i32 %x2, %k
  store i32 %y2, ptr %d2
  %d3 = getelementptr i32, ptr %d, i64 3
  %x3 = load i32, ptr %d3
  %y3 = mul i32 %x3, %k
  store i32 %y3, ptr %d3
  ret i32 %y1
}

; ir: <i32 3, i32 2, i32 1, i32 0>
; run: @reverse(@out, @in)
; run: @read_out() == <4, 3, 2, 1>
define void @reverse(ptr noalias %d, ptr %a) {
  %a3 = getelementptr i32, ptr %a, i64 3
  %x0 = load i32, ptr %a3
  %d0 = getelementptr i32, ptr %d, i64 0
  store i32 %x0, ptr %d0
  %a2 = getelementptr i32, ptr %a, i64 2
  %x1 = load i32, ptr %a2
  %d1 = getelementptr i32, ptr %d, i64 1
  store i32 %x1, ptr %d1
  %a1 = getelementptr i32, ptr %a, i64 1
  %x2 = load i32, ptr %a1
  %d2 = getelementptr i32, ptr %d, i64 2
  store i32 %x2, ptr %d2
  %a0 = getelementptr i32, ptr %a, i64 0
  %x3 = load i32, ptr %a0
  %d3 = getelementptr i32, ptr %d, i64 3
  store i32 %x3, ptr %d3
  ret void
}

; Four sums go round the loop as one vector.
; ir: 1 times phi <4 x i32>
; no-ir: phi i32
; run: @sums(@out, @in, 8)
; run: @read_out() == <6, 8, 10, 12>
define void @sums(ptr %d, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s0 = phi i32 [ 0, %entry ], [ %t0, %loop ]
  %s1 = phi i32 [ 0, %entry ], [ %t1, %loop ]
  %s2 = phi i32 [ 0, %entry ], [ %t2, %loop ]
  %s3 = phi i32 [ 0, %entry ], [ %t3, %loop ]
  %row = getelementptr i32, ptr %a, i64 %i
  %a0 = getelementptr i32, ptr %row, i64 0
  %x0 = load i32, ptr %a0
  %t0 = add i32 %s0, %x0
  %a1 = getelementptr i32, ptr %row, i64 1
  %x1 = load i32, ptr %a1
  %t1 = add i32 %s1, %x1
  %a2 = getelementptr i32, ptr %row, i64 2
  %x2 = load i32, ptr %a2
  %t2 = add i32 %s2, %x2
  %a3 = getelementptr i32, ptr %row, i64 3
  %x3 = load i32, ptr %a3
  %t3 = add i32 %s3, %x3
  %next = add i64 %i, 4
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %d0 = getelementptr i32, ptr %d, i64 0
  store i32 %t0, ptr %d0
  %d1 = getelementptr i32, ptr %d, i64 1
  store i32 %t1, ptr %d1
  %d2 = getelementptr i32, ptr %d, i64 2
  store i32 %t2, ptr %d2
  %d3 = getelementptr i32, ptr %d, i64 3
  store i32 %t3, ptr %d3
  ret void
}

; remark: missed slp not-profitable
; no-ir: <2 x i64>
define void @unrelated(ptr %d, i64 %x, i64 %y) {
  store i64 %x, ptr %d
  %d1 = getelementptr i64, ptr %d, i64 1
  store i64 %y, ptr %d1
  ret void
}

; The call may never return, and the first store must have happened by then.
; remark: past a later call
; no-ir: <2 x i64>
define void @interrupted(ptr noalias %d, ptr %exit) {
  store i64 0, ptr %d
  call void %exit()
  %d1 = getelementptr i64, ptr %d, i64 1
  store i64 0, ptr %d1
  ret void
}
