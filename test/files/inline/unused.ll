; The output leaves out the functions that nothing needs.
$group = comdat any
@table = global ptr @listed

define internal i32 @inlined(i32 %x) {
  ret i32 %x
}

define linkonce_odr i32 @template(i32 %x) {
  ret i32 %x
}

define internal void @only_for_unused() noinline {
  store volatile ptr null, ptr @table
  ret void
}

define internal void @never_called() {
  call void @only_for_unused()
  ret void
}

define internal void @listed() {
  ret void
}

define internal void @described() {
  ret void
}

define linkonce_odr i32 @called(i32 %x) noinline comdat($group) {
  ret i32 %x
}

define linkonce_odr void @in_its_group() comdat($group) {
  ret void
}

; run: @root(3) == 3
define i32 @root(i32 %x) {
  %a = call i32 @inlined(i32 %x)
  %b = call i32 @template(i32 %a)
  %c = call i32 @called(i32 %b)
  ret i32 %c
}

!names = !{!0}
!0 = !{ptr @described}

; no-ir: /@(inlined|template|only_for_unused|never_called)\(/
; absent: /(inlined|template|only_for_unused|never_called):/
; expect: listed:
; expect: in_its_group:
; ir: @described()
