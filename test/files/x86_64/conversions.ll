; targets: x86_64

; A lane of all ones below its top bit must not round up on its way through a float.
; expect: /cvtdq2ps|vplzcntd/
; run: @leading_zeros(<0, 1, 33554431, -1>) == <32, 31, 7, 0>
; run: @leading_zeros(<2147483647, -2147483648, 16777217, 255>) == <1, 0, 7, 24>
define <4 x i32> @leading_zeros(<4 x i32> %a) {
  %count = call <4 x i32> @llvm.ctlz.v4i32(<4 x i32> %a, i1 false)
  ret <4 x i32> %count
}

; absent: cvttsd2si
; run: @to_unsigned(<-0.5, 4294967295.75>) == <0, -1>
define <2 x i32> @to_unsigned(<2 x double> %a) {
  %whole = fptoui <2 x double> %a to <2 x i32>
  ret <2 x i32> %whole
}

; expect: /cvtdq2ps|vplzcntd/
; absent: addps
define <4 x float> @never_negative(<4 x i32> %a) {
  %converted = uitofp nneg <4 x i32> %a to <4 x float>
  ret <4 x float> %converted
}
