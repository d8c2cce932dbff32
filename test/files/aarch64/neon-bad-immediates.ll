; targets: aarch64-neon x86_64-sse4

; error: constant from 1 to 8
define <8 x i8> @shift_too_far(<8 x i16> %a) {
  %r = call <8 x i8> @llvm.aarch64.neon.rshrn.v8i8(<8 x i16> %a, i32 9)
  ret <8 x i8> %r
}

; error: constant from 0 to 3
define void @variable_lane(<4 x i32> %a, i64 %lane, ptr %p) {
  call void @llvm.aarch64.neon.st2lane.v4i32.p0(<4 x i32> %a, <4 x i32> %a, i64 %lane, ptr %p)
  ret void
}
