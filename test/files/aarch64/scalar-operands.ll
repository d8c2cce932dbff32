; Immediates, shifts, extensions and products fold into the instructions that use them.
; targets: aarch64
; passes: none

; expect: add x0, x0, #5, lsl #12
; run: @shifted_immediate(1) == 20481
define i64 @shifted_immediate(i64 %a) {
  %r = add i64 %a, 20480
  ret i64 %r
}

; expect: and w0, w0, #0xff00ff
; run: @logical_immediate(-1) == 16711935
define i32 @logical_immediate(i32 %a) {
  %r = and i32 %a, 16711935
  ret i32 %r
}

; expect: bic w0, w0, w1, lsr #3
; run: @shifted_operand(255, 24) == 252
define i32 @shifted_operand(i32 %a, i32 %b) {
  %shifted = lshr i32 %b, 3
  %inverted = xor i32 %shifted, -1
  %r = and i32 %a, %inverted
  ret i32 %r
}

; expect: smaddl x0, w0, w1, x2
; run: @long_product(-2147483648, 2, 1) == -4294967295
define i64 @long_product(i32 %a, i32 %b, i64 %c) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %r = add i64 %product, %c
  ret i64 %r
}

; expect: ubfx w0, w0, #4, #6
; run: @bit_field(-16) == 63
define i32 @bit_field(i32 %a) {
  %shifted = lshr i32 %a, 4
  %r = and i32 %shifted, 63
  ret i32 %r
}

; A write to a `w` register has cleared the upper half already, but a truncation has not.
; absent: mov
; run: @sum_is_extended(-1, -1) == 4294967294
define i64 @sum_is_extended(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %r = zext i32 %sum to i64
  ret i64 %r
}

; run: @truncation_is_not(-2) == 4294967294
define i64 @truncation_is_not(i64 %a) {
  %low = trunc i64 %a to i32
  %r = zext i32 %low to i64
  ret i64 %r
}

; expect: /movk x0, #0x1234, lsl #48/
; run: @wide_constant() == 1311673391471656961
define i64 @wide_constant() {
  ret i64 1311673391471656961
}
