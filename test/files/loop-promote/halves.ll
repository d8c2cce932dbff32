; passes: loop-promote,simplify,licm
@pair = global <8 x i32> <i32 1, i32 1, i32 1, i32 1, i32 2, i32 2, i32 2, i32 2>

; remark: applied loop-promote split
; counter: licm.cellsPromoted == 2
; no-ir: shufflevector
; run: @fibonacci(4) == 13
define i32 @fibonacci(i32 %n) {
entry:
  %second = getelementptr inbounds i8, ptr @pair, i64 16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = load <4 x i32>, ptr @pair
  %b = load <4 x i32>, ptr %second
  %sum = add <4 x i32> %a, %b
  %wide = shufflevector <4 x i32> %sum, <4 x i32> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 poison, i32 poison, i32 poison, i32 poison>
  %low = shufflevector <4 x i32> %b, <4 x i32> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 poison, i32 poison, i32 poison, i32 poison>
  %both = shufflevector <8 x i32> %low, <8 x i32> %wide, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 8, i32 9, i32 10, i32 11>
  store <8 x i32> %both, ptr @pair
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %last = load i32, ptr %second
  ret i32 %last
}
