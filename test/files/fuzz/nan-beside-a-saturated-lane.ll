; A NaN gives 0 in its own lane only.
; run: @signed(<5.5, 0x7FF8000000000000, -1.0e30, 1.0e30>) == <5, 0, -2147483648, 2147483647>
define <4 x i32> @signed(<4 x double> %v) {
  %r = call <4 x i32> @llvm.fptosi.sat.v4i32.v4f64(<4 x double> %v)
  ret <4 x i32> %r
}

; run: @unsigned(<5.5, -3.0, 1.0e10, 0x7FF8000000000000>) == <5, 0, -1, 0>
define <4 x i32> @unsigned(<4 x float> %v) {
  %r = call <4 x i32> @llvm.fptoui.sat.v4i32.v4f32(<4 x float> %v)
  ret <4 x i32> %r
}

declare <4 x i32> @llvm.fptosi.sat.v4i32.v4f64(<4 x double>)
declare <4 x i32> @llvm.fptoui.sat.v4i32.v4f32(<4 x float>)
