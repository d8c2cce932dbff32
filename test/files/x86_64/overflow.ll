; targets: x86_64

; expect: /seto|cmovo|jo /
; run: @sum_overflows(2147483647, 1) == true
; run: @sum_overflows(-2147483648, -1) == true
; run: @sum_overflows(-5, 2147483647) == false
define i1 @sum_overflows(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %flag = extractvalue { i32, i1 } %pair, 1
  ret i1 %flag
}

; expect: /cmovn?o/
; run: @difference_or_zero(-9223372036854775808, 1) == 0
; run: @difference_or_zero(3, 5) == -2
define i64 @difference_or_zero(i64 %a, i64 %b) {
  %pair = call { i64, i1 } @llvm.ssub.with.overflow.i64(i64 %a, i64 %b)
  %value = extractvalue { i64, i1 } %pair, 0
  %flag = extractvalue { i64, i1 } %pair, 1
  %result = select i1 %flag, i64 0, i64 %value
  ret i64 %result
}

; Both operands live on, and the sum is wanted too.
; run: @sum_or_product(2147483647, 3) == 2147483645
; run: @sum_or_product(4, 3) == 7
define i32 @sum_or_product(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %value = extractvalue { i32, i1 } %pair, 0
  %flag = extractvalue { i32, i1 } %pair, 1
  br i1 %flag, label %over, label %fine, !prof !0
over:
  %product = mul i32 %a, %b
  ret i32 %product
fine:
  ret i32 %value
}

; run: @narrow(100, 100) == true
; run: @narrow(100, -100) == false
define i1 @narrow(i8 %a, i8 %b) {
  %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %a, i8 %b)
  %flag = extractvalue { i8, i1 } %pair, 1
  ret i1 %flag
}

!0 = !{!"branch_weights", i32 1, i32 2000}
