; minnum and maxnum put -0.0 below +0.0, whichever comes first, and a NaN loses to either.

; run: @least(0.0, -0.0) == -0.0
; run: @least(-0.0, 0.0) == -0.0
; run: @least(0.0, 0.0) == 0.0
define float @least(float %a, float %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}

; run: @greatest(0.0, -0.0) == 0.0
; run: @greatest(-0.0, 0.0) == 0.0
; run: @greatest(-0.0, -0.0) == -0.0
define double @greatest(double %a, double %b) {
  %r = call double @llvm.maxnum.f64(double %a, double %b)
  ret double %r
}

; run: @lanes(<0.0, 1.0, 0xFFF8000000000000, 2.0>, <-0.0, 0xFFF8000000000000, 0.0, -3.0>) == <-0.0, 1.0, 0.0, -3.0>
define <4 x float> @lanes(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.minnum.v4f32(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

; run: @numbers(<0.0, -0.0, -1.0, 2.0>, <-0.0, 0.0, 3.0, -3.0>) == <0.0, 0.0, 3.0, 2.0>
define <4 x float> @numbers(<4 x float> %a, <4 x float> %b) {
  %r = call nnan <4 x float> @llvm.maxnum.v4f32(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

; expect x86_64: 1 times /v?maxss/
; absent x86_64: /blend/
; run: @rectified(-0.0) == 0.0
; run: @rectified(0x7FF8000000000000) == 0.0
; run: @rectified(2.0) == 2.0
define float @rectified(float %a) {
  %r = call float @llvm.maxnum.f32(float %a, float 0.0)
  ret float %r
}

; run: @capped(-0.0) == -0.0
; run: @capped(2.0) == 0.0
define float @capped(float %a) {
  %r = call float @llvm.minnum.f32(float %a, float 0.0)
  ret float %r
}

; run: @reduced(<0.0, 0.0, -0.0, 0.0>) == -0.0
; run: @reduced(<-0.0, 0.0, 0.0, 0.0>) == -0.0
define float @reduced(<4 x float> %a) {
  %r = call float @llvm.vector.reduce.fmin.v4f32(<4 x float> %a)
  ret float %r
}

; Ties go to even, and keep the sign of a zero.
; run: @even(<-0.5, 1.5, 2.5, 8388607.5>) == <-0.0, 2.0, 2.0, 8388608.0>
; run: @even(<0.75, -2.25, 0x7FF0000000000000, 8388609.0>) == <1.0, -2.0, 0x7FF0000000000000, 8388609.0>
define <4 x float> @even(<4 x float> %a) {
  %r = call <4 x float> @llvm.roundeven.v4f32(<4 x float> %a)
  ret <4 x float> %r
}


