; "denormal-fp-math" says that the machine may take a denormal for zero.

; run: @signed(0xB6A0000000000000) == -0.0
; run: @signed(0x3810000000000000) == 0x3810000000000000
define float @signed(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %canonical = call float @llvm.canonicalize.f32(float %x)
  ret float %canonical
}

; run: @positive(<0x8000000000000001, -0.0>) == <0.0, -0.0>
define <2 x double> @positive(<2 x double> %x) "denormal-fp-math"="positive-zero" {
  %canonical = call <2 x double> @llvm.canonicalize.v2f64(<2 x double> %x)
  ret <2 x double> %canonical
}

; The attribute for float overrides the general one. The callee is not inlined, or it would stop flushing.
; remark: denormal-fp-math
; run: @exact(0x36A0000000000000) == 0x36A0000000000000
define float @exact(float %x) "denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="ieee,ieee" {
  %kept = call float @llvm.canonicalize.f32(float %x)
  %flushed = call float @signed(float %x)
  %sum = fadd float %kept, %flushed
  ret float %sum
}

; Only the machine knows whether this is zero.
; ir: fcmp
define i1 @unfolded() "denormal-fp-math"="dynamic" {
  %isZero = fcmp oeq float 0x36A0000000000000, 0.0
  ret i1 %isZero
}

; A subnormal half is a normal float, and is widened without a denormal on the way.
; run: @widened(1) == 0x3E70000000000000
; run: @widened(15360) == 1.0
; run: @widened(32768) == -0.0
define float @widened(i16 %bits) "denormal-fp-math-f32"="preserve-sign" {
  %half = bitcast i16 %bits to half
  %wide = fpext half %half to float
  ret float %wide
}
