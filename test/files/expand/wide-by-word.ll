; Two words by one take four machine divisions at most. The operands include those whose first guess is too high.

; run: @quotient(-1, -1, 0, 1) == <-1, -1>
; run: @quotient(-1, -1, 0, -1) == <1, 1>
; run: @quotient(-1, -1, 0, -9223372036854775808) == <-1, 1>
; run: @quotient(-9223372036854775808, 0, 0, 3) == <-6148914691236517206, 3074457345618258602>
; run: @quotient(1, 0, 0, 4294967297) == <4294967295, 0>
; run: @quotient(9223372034707292160, 0, 0, -9223372036854775807) == <-4294967298, 0>
; run: @quotient(-9223372036854775808, -8589934592, 0, -9223372032559808513) == <-8589934585, 0>
; run: @quotient(-2, -1, 0, -1) == <-1, 0>
; run: @quotient(6613812840851947673, 4712128852136459333, 0, 1000000007) == <-8204039798440966003, 6613812794>
; run: @quotient(59882367978, -5710247810770547145, 0, 716142411305) == <1542479120343769850, 0>
; run: @quotient(-2945057292331195665, -8669234506254942816, 60, -4132834997290464293) == <255062810150122038, 0>
define <2 x i64> @quotient(i64 %a.high, i64 %a.low, i64 %b.high, i64 %b.low) {
  %a = call i128 @join(i64 %a.high, i64 %a.low)
  %b = call i128 @join(i64 %b.high, i64 %b.low)
  %result = udiv i128 %a, %b
  %words = bitcast i128 %result to <2 x i64>
  ret <2 x i64> %words
}

; run: @remainder(-1, -1, 0, 1) == <0, 0>
; run: @remainder(-1, -1, 0, -1) == <0, 0>
; run: @remainder(-1, -1, 0, -9223372036854775808) == <9223372036854775807, 0>
; run: @remainder(-9223372036854775808, 0, 0, 3) == <2, 0>
; run: @remainder(1, 0, 0, 4294967297) == <1, 0>
; run: @remainder(9223372034707292160, 0, 0, -9223372036854775807) == <4294967298, 0>
; run: @remainder(-9223372036854775808, -8589934592, 0, -9223372032559808513) == <9223371989610135559, 0>
; run: @remainder(-2, -1, 0, -1) == <-2, 0>
; run: @remainder(6613812840851947673, 4712128852136459333, 0, 1000000007) == <51723882, 0>
; run: @remainder(59882367978, -5710247810770547145, 0, 716142411305) == <712677402669, 0>
; run: @remainder(-2945057292331195665, -8669234506254942816, 60, -4132834997290464293) == <8727758144697349998, 29>
define <2 x i64> @remainder(i64 %a.high, i64 %a.low, i64 %b.high, i64 %b.low) {
  %a = call i128 @join(i64 %a.high, i64 %a.low)
  %b = call i128 @join(i64 %b.high, i64 %b.low)
  %result = urem i128 %a, %b
  %words = bitcast i128 %result to <2 x i64>
  ret <2 x i64> %words
}

define internal i128 @join(i64 %high, i64 %low) {
  %upper = zext i64 %high to i128
  %lower = zext i64 %low to i128
  %moved = shl i128 %upper, 64
  %joined = or i128 %moved, %lower
  ret i128 %joined
}
