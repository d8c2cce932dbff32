; A dividend with a zero on top needs no correction after the multiplication.
; absent x86_64: /shrl \$1,/
; run: @shifted(-1) == 6
; run: @shifted(4864) == 0
define i32 @shifted(i32 %x) {
  %high = lshr i32 %x, 8
  %r = urem i32 %high, 19
  ret i32 %r
}

; run: @masked(-1) == 1317624576693539401
; run: @masked(6) == 0
define i64 @masked(i64 %x) {
  %low = and i64 %x, 9223372036854775807
  %q = udiv i64 %low, 7
  ret i64 %q
}

; run: @lanes(<-1, 13, 14, -2>) == <306783378, 0, 1, 306783378>
define <4 x i32> @lanes(<4 x i32> %x) {
  %half = lshr <4 x i32> %x, splat (i32 1)
  %q = udiv <4 x i32> %half, splat (i32 7)
  ret <4 x i32> %q
}
