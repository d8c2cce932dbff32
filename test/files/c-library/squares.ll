; passes: simplify
declare double @pow(double, double)

; no-ir: call
; run: @square(-1.5) == 2.25
define double @square(float %narrow) {
  %x = fpext float %narrow to double
  %square = call double @pow(double %x, double 2.0)
  ret double %square
}

; no-ir: call
; run: @squares(<1.0, -3.0>) == <1.0, 9.0>
define <2 x double> @squares(<2 x double> %x) {
  %squares = call <2 x double> @llvm.pow.v2f64(<2 x double> %x, <2 x double> splat (double 2.0))
  ret <2 x double> %squares
}
