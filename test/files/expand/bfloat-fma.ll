; A product that is exactly a tie must round towards the addend, however small that is. Arguments are bit patterns.
; 1.0625 * 1.0625 plus 2^-100, zero and -2^-100, and then with the product negated:
; run: @fused(16264, 16264, 3456) == 16273
; run: @fused(16264, 16264, 0) == 16272
; run: @fused(16264, 16264, -29312) == 16272
; run: @fused(-16504, 16264, -29312) == -16495
; 1.0625 * 1.1875 is a tie whose even neighbour is above it:
; run: @fused(16264, 16280, 0) == 16290
; run: @fused(16264, 16280, -29312) == 16289
; An infinite product stays so:
; run: @fused(32640, 16264, -29312) == 32640
define i16 @fused(i16 %a, i16 %b, i16 %c) {
  %x = bitcast i16 %a to bfloat
  %y = bitcast i16 %b to bfloat
  %z = bitcast i16 %c to bfloat
  %result = call bfloat @llvm.fma.bf16(bfloat %x, bfloat %y, bfloat %z)
  %bits = bitcast bfloat %result to i16
  ret i16 %bits
}
