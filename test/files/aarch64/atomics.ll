; targets: aarch64
; passes: none
@cell = global i8 -1

; expect aarch64-neon: ldaxrb
; expect aarch64-neon: stlxrb
; expect aarch64-sve: ldaddalb
; run: @add(@cell, 3) == -1
define i8 @add(ptr %p, i8 %a) {
  %old = atomicrmw add ptr %p, i8 %a seq_cst
  ret i8 %old
}

; expect aarch64-sve: casab
; run: @swap_if(@cell, 1, 9) == {2, false}
; run: @swap_if(@cell, 2, 9) == {2, true}
define { i8, i1 } @swap_if(ptr %p, i8 %expected, i8 %new) {
  %r = cmpxchg ptr %p, i8 %expected, i8 %new acquire acquire
  ret { i8, i1 } %r
}

; expect: ldarb
; run: @acquire(@cell) == 9
define i8 @acquire(ptr %p) {
  %r = load atomic i8, ptr %p acquire, align 1
  ret i8 %r
}
