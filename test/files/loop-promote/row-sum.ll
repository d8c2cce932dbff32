; y[row] += a[j] is a reduction once the element is in a register. Its address is computed inside the loop.

@sums = global [2 x i32] [i32 100, i32 200]
@data = global [9 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9]

; remark: applied loop-promote promoted
; remark: applied vectorize
; run: @row_sum(@sums, @data, 1, 9) == 245
; run: @row_sum(@sums, @data, 0, 0) == 100
define i32 @row_sum(ptr noalias %y, ptr noalias %a, i64 %row, i64 %n) {
entry:
  br label %test

test:
  %j = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %j, %n
  br i1 %more, label %body, label %done

body:
  %p = getelementptr inbounds i32, ptr %a, i64 %j
  %x = load i32, ptr %p
  %cell = getelementptr inbounds i32, ptr %y, i64 %row
  %old = load i32, ptr %cell
  %new = add i32 %old, %x
  store i32 %new, ptr %cell
  %next = add nsw i64 %j, 1
  br label %test

done:
  %final = getelementptr inbounds i32, ptr %y, i64 %row
  %result = load i32, ptr %final
  ret i32 %result
}
