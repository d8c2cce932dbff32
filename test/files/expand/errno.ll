; Only a negative argument or an overflow sets errno, so only those need the library.
declare double @sqrt(double)
declare float @sqrtf(float)

; expect x86_64 i686: /sqrtsd/
; expect aarch64: fsqrt
; expect x86_64: /call.* sqrt/
; expect aarch64: bl sqrt
define double @root(double %x) {
  %root = tail call double @sqrt(double %x)
  ret double %root
}

; absent x86_64: sqrtss
define float @own_library(float %x) "no-builtins" {
  %root = call float @sqrtf(float %x)
  ret float %root
}

declare double @pow(double, double)

; expect x86_64: /mulsd/
; expect x86_64: /call.* pow/
define double @square(double %x) {
  %square = call double @pow(double %x, double 2.0)
  ret double %square
}

; expect x86_64: sqrtss
; absent x86_64: sqrtsd
; expect x86_64: /call.* sqrt/
define float @root_of_float(float %x) {
  %wide = fpext float %x to double
  %root = call double @sqrt(double %wide)
  %narrow = fptrunc double %root to float
  ret float %narrow
}
