; One division gives both.
; expect x86_64: 1 times idiv
; run: @both(-17, 5) == {-3, -2}
define { i32, i32 } @both(i32 %a, i32 %b) {
  %r = srem i32 %a, %b
  %q = sdiv i32 %a, %b
  %first = insertvalue { i32, i32 } poison, i32 %q, 0
  %pair = insertvalue { i32, i32 } %first, i32 %r, 1
  ret { i32, i32 } %pair
}
