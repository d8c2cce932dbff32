; expect aarch64: rbit w0, w0
; run: @word(6) == 1610612736
define i32 @word(i32 %x) {
  %y = call i32 @llvm.bitreverse.i32(i32 %x)
  ret i32 %y
}

; run: @lanes(<1, 6, -2, 4660>) == <-2147483648, 1610612736, 2147483647, 742916096>
define <4 x i32> @lanes(<4 x i32> %x) {
  %y = call <4 x i32> @llvm.bitreverse.v4i32(<4 x i32> %x)
  ret <4 x i32> %y
}
