; passes: none

; Typed pointers put a cast between a musttail call and its return.
; expect x86_64: jmp source
; expect aarch64 ppc64le: b source
define i32* @cast_result(i8* %p) {
  %r = musttail call i8* @source(i8* %p)
  %cast = bitcast i8* %r to i32*
  ret i32* %cast
}

define dso_local i8* @source(i8* %p) {
  ret i8* %p
}

; No caller outside the module counts on the further registers.
; absent ppc64le: mfcr
; absent x86_64: xmm
define internal coldcc void @private_cold() {
  call ptr @source(ptr null)
  ret void
}

; expect ppc64le: mfcr
; expect ppc64le: mtcrf
; expect x86_64: %xmm15
define coldcc void @public_cold() {
  call coldcc void @private_cold()
  ret void
}

; expect x86_64: flds
; expect x86_64: fldl
; run: @four_floats(1.0) == {1.0, 2.0, 1.0, 4.0}
define { float, double, float, double } @four_floats(float %x) {
  %first = insertvalue { float, double, float, double } { float 0.0, double 2.0, float 0.0, double 4.0 }, float %x, 0
  %all = insertvalue { float, double, float, double } %first, float %x, 2
  ret { float, double, float, double } %all
}

; What nothing uses is popped all the same.
; expect x86_64: 2 times fstp
define void @drops_floats() {
  tail call { float, double, float, double } @four_floats(float 1.0)
  ret void
}

; run: @last_float() == 4.0
define double @last_float() {
  %all = call { float, double, float, double } @four_floats(float 1.0)
  %last = extractvalue { float, double, float, double } %all, 3
  ret double %last
}

; except: wasm32 i686
