; A byte that was not stored as an i1 loads as an undefined one, which must not spoil a result that ignores it.
; passes: none

@byte = global i8 -2

; run: @ignored(@byte, true) == 1
define i32 @ignored(ptr %p, i1 %t) {
  %v = load i1, ptr %p
  %s = select i1 %t, i1 true, i1 %v
  %z = zext i1 %s to i32
  ret i32 %z
}
