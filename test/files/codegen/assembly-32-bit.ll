; Each operand of inline assembly gets a register of its size, and a clobber covers every register that it overlaps.
; targets: armv7
target triple = "armv7a-unknown-linux-gnueabihf"

; expect: /vadd.i32 q\d+, q\d+, q\d+/
; expect: /vadd.f32 s\d+, s\d+, s\d+/
; expect: vpush {d8, d9}
define float @sizes(<4 x i32> %v, float %x, ptr %to) {
  %sum = call <4 x i32> asm "vadd.i32 ${0:q}, ${1:q}, ${1:q}", "=w,w,~{q4}"(<4 x i32> %v)
  store <4 x i32> %sum, ptr %to
  %twice = call float asm "vadd.f32 $0, $1, $1", "=t,t"(float %x)
  ret float %twice
}
