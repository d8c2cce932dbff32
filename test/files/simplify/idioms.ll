; passes: simplify
@squares = constant [4 x i16] [i16 0, i16 1, i16 4, i16 9]

; ir: llvm.uadd.sat.i8
; no-ir: zext
; run: @saturated(200, 100) == 255
; run: @saturated(20, 100) == 120
define i8 @saturated(i8 %a, i8 %b) {
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %sum = add nsw i32 %x, %y
  %over = icmp sgt i32 %sum, 255
  %clamped = select i1 %over, i32 255, i32 %sum
  %narrow = trunc i32 %clamped to i8
  ret i8 %narrow
}

; One short of the type's range is no saturation.
; no-ir: .sat
; run: @almost(-100, -100) == -127
define i8 @almost(i8 %a, i8 %b) {
  %x = sext i8 %a to i32
  %y = sext i8 %b to i32
  %sum = add nsw i32 %x, %y
  %over = icmp sgt i32 %sum, 127
  %high = select i1 %over, i32 127, i32 %sum
  %under = icmp slt i32 %sum, -127
  %clamped = select i1 %under, i32 -127, i32 %high
  %narrow = trunc i32 %clamped to i8
  ret i8 %narrow
}

; ir: llvm.abs.i32(i32 %x, i1 false)
; run: @absolute(-2147483648) == -2147483648
define i32 @absolute(i32 %x) {
  %negative = icmp slt i32 %x, 0
  %negated = sub i32 0, %x
  %result = select i1 %negative, i32 %negated, i32 %x
  ret i32 %result
}

; ir: llvm.fshl.i8
; run: @rotated(129) == 12
define i8 @rotated(i8 %a) {
  %x = zext i8 %a to i32
  %up = shl i32 %x, 3
  %down = lshr i32 %x, 5
  %both = or i32 %up, %down
  %narrow = trunc i32 %both to i8
  ret i8 %narrow
}

; Narrowing drops the promise not to wrap.
; ir: = add i8 %a, %b
define i8 @narrowed(i8 %a, i8 %b) {
  %x = sext i8 %a to i32
  %y = sext i8 %b to i32
  %sum = add nsw i32 %x, %y
  %narrow = trunc i32 %sum to i8
  ret i8 %narrow
}

; The spelling of an average stays.
; ir: %mean = sub <16 x i8> %either, %half
; ir: %half = lshr <16 x i8> %differ, splat (i8 1)
define <16 x i8> @average(<16 x i8> %a, <16 x i8> %b) {
  %either = or <16 x i8> %a, %b
  %differ = xor <16 x i8> %a, %b
  %half = lshr <16 x i8> %differ, splat (i8 1)
  %mean = sub <16 x i8> %either, %half
  ret <16 x i8> %mean
}

; Adding +0.0 turns -0.0 into +0.0, so it must stay.
; ir: fadd
; run: @plus_zero(-0.0) == 0.0
define double @plus_zero(double %x) {
  %sum = fadd double %x, 0.0
  ret double %sum
}

; ir: ret <2 x i16> <i16 4, i16 9>
define <2 x i16> @from_table() {
  %at = getelementptr i16, ptr @squares, i64 2
  %pair = load <2 x i16>, ptr %at, align 2
  ret <2 x i16> %pair
}

; These are the work of mask-simplify and shuffle-remat.
; ir: select <2 x i1> splat (i1 true)
; no-ir: shufflevector
define <2 x i64> @left_to_others(<2 x i64> %a, <2 x i64> %b) {
  %chosen = select <2 x i1> splat (i1 true), <2 x i64> %a, <2 x i64> %b
  %high = extractelement <2 x i64> %b, i32 1
  %moved = insertelement <2 x i64> %chosen, i64 %high, i32 0
  ret <2 x i64> %moved
}

; Below the low bound the select hides the high one, which may be poison. A maximum would not.
; no-ir: smax
; run: @hidden_bound(-5, poison) == -1
define i32 @hidden_bound(i32 %x, i32 %limit) {
  %high = and i32 %limit, 255
  %capped = call i32 @llvm.smin.i32(i32 %x, i32 %high)
  %above = icmp sgt i32 %x, -1
  %clamped = select i1 %above, i32 %capped, i32 -1
  ret i32 %clamped
}

@set_by_loader = externally_initialized constant i32 0

; ir: load i32, ptr @set_by_loader
define i32 @from_outside() {
  %value = load i32, ptr @set_by_loader
  ret i32 %value
}
