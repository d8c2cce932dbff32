; The code for this conversion may raise a flag that the conversion itself does not.
; error: supported only with "fpexcept.ignore"
define i64 @unsigned(double %x) strictfp {
  %r = call i64 @llvm.experimental.constrained.fptoui.i64.f64(double %x, metadata !"fpexcept.strict") strictfp
  ret i64 %r
}
