; Only a callee that surely shares the TOC is jumped to.
; targets: ppc64le
; passes: none

declare dso_local void @declared()
@chosen = dso_local ifunc void (), ptr @resolver

define internal ptr @resolver() {
  ret ptr @declared
}

; expect: /bl declared\s+nop/
define weak dso_local void @replaceable() {
  tail call void @declared()
  ret void
}

; expect: /bl chosen\s+nop/
define dso_local void @to_ifunc() {
  tail call void @chosen()
  ret void
}

; expect: /bl replaceable\s+nop/
define void @to_weak() {
  tail call void @replaceable()
  ret void
}

; expect: /\bb to_ifunc/
define void @to_own() {
  tail call void @to_ifunc()
  ret void
}

; error: 'musttail' call cannot become a jump on ppc64le
define void @forced(ptr %next) {
  musttail call void %next(ptr %next)
  ret void
}
