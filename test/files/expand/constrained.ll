; What clang makes of -frounding-math compiles.

; run: @mixed(7, 0.5) == 3
define i32 @mixed(i64 %n, double %k) strictfp {
  %x = call double @llvm.experimental.constrained.uitofp.f64.i64(i64 %n, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %y = call double @llvm.experimental.constrained.fmul.f64(double %x, double %k, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %less = call i1 @llvm.experimental.constrained.fcmps.f64(double %y, double %x, metadata !"olt", metadata !"fpexcept.ignore") strictfp
  %z = select i1 %less, double %y, double %x
  %r = call i32 @llvm.experimental.constrained.fptosi.i32.f64(double %z, metadata !"fpexcept.ignore") strictfp
  ret i32 %r
}
