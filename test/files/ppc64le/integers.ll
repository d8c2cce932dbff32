; Immediates, rotate-and-mask and isel.
; targets: ppc64le
; passes: none

; expect: rlwinm %r3, %r3, 26, 22, 29
; absent: /srwi|slwi/
; run: @field(305419896) == 344
define i32 @field(i32 %x) {
  %down = lshr i32 %x, 8
  %byte = and i32 %down, 255
  %scaled = shl i32 %byte, 2
  ret i32 %scaled
}

; A mask that wraps round a word leaves ones above it, which an extension must clear.
; expect: rlwinm
; run: @gap(-1) == 4294902015
define i64 @gap(i32 %x) {
  %masked = and i32 %x, -65281
  %wide = zext i32 %masked to i64
  ret i64 %wide
}

; absent: clrldi
; run: @shifted(-1) == 268435455
define i64 @shifted(i32 %x) {
  %down = lshr i32 %x, 4
  %wide = zext i32 %down to i64
  ret i64 %wide
}

; expect: addis
; absent: lis
; run: @offset(1) == 305432422
define i64 @offset(i64 %x) {
  %sum = add i64 %x, 305432421
  ret i64 %sum
}

; expect: rldimi
; run: @repeated() == 1311768465173141112
define i64 @repeated() {
  ret i64 1311768465173141112
}

; run: @long() == -81985529216486896
define i64 @long() {
  ret i64 -81985529216486896
}

; expect: cmpwi
; expect: /isellt %r3, 0,/
; run: @clamp(-5) == 0
; run: @clamp(5) == 5
define i32 @clamp(i32 %x) {
  %below = icmp slt i32 %x, 1
  %result = select i1 %below, i32 0, i32 %x
  ret i32 %result
}

; expect: andi.
; absent: /cmp|isel/
; run: @test(2) == 7
; run: @test(5) == 0
define i32 @test(i32 %x) {
  %bits = and i32 %x, 5
  %none = icmp eq i32 %bits, 0
  br i1 %none, label %yes, label %no
yes:
  ret i32 7
no:
  ret i32 0
}

; expect ppc64le-pwr8: divw
; expect ppc64le-pwr9: modsw
; run: @remainder(-7, 3) == -1
define i32 @remainder(i32 %a, i32 %b) {
  %rest = srem i32 %a, %b
  ret i32 %rest
}

@words = dso_local global [2 x i64] [i64 72623859790382856, i64 -2]

; expect: ldbrx
; run: @reversed(@words) == 578437695752307201
define i64 @reversed(ptr %p) {
  %x = load i64, ptr %p
  %y = call i64 @llvm.bswap.i64(i64 %x)
  ret i64 %y
}

; expect: /lwa %r3, words@toc@l\+8/
; run: @folded() == -2
define i64 @folded() {
  %x = load i32, ptr getelementptr (i8, ptr @words, i64 8)
  %y = sext i32 %x to i64
  ret i64 %y
}

; expect: cror
; run: @atMost(1.0, 1.0) == 1.0
; run: @atMost(0x7FF8000000000000, 2.0) == 2.0
define double @atMost(double %a, double %b) {
  %holds = fcmp ole double %a, %b
  %result = select i1 %holds, double %a, double %b
  ret double %result
}

; expect: extsh
; absent: sradi
; run: @low_halfword(98304) == -32768
define i64 @low_halfword(i32 %x) {
  %wide = zext i32 %x to i64
  %top = shl i64 %wide, 48
  %r = ashr i64 %top, 48
  ret i64 %r
}
