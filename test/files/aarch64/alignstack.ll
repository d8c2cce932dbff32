; Clang gives the alignment of a homogeneous aggregate as `alignstack`.
; targets: aarch64

; run: @raised([0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], 1.0, [2.0, 3.0]) == 2.0
; expect: ldr d0, [sp, #16]
define double @raised([4 x double] %a, [4 x double] %b, double %c, [2 x double] alignstack(16) %pair) {
  %first = extractvalue [2 x double] %pair, 0
  ret double %first
}

; expect: ldr q0, [sp, #8]
define <4 x i32> @lowered([4 x double] %a, [4 x double] %b, double %c, [2 x <4 x i32>] alignstack(8) %pair) {
  %first = extractvalue [2 x <4 x i32>] %pair, 0
  ret <4 x i32> %first
}
