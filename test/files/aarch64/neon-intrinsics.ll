; NEON's intrinsics take in the moves, sums and lanes around them, fold, and give the same bits elsewhere.
; targets: aarch64-neon x86_64-sse4 ppc64le-pwr8

; expect aarch64: smlal2 v0.4s, v1.8h, v2.h[7]
; run: @upper_by_lane(splat 1, <0, 0, 0, 0, 1, 2, -3, 4>, <0, 0, 0, 0, 0, 0, 0, 1000>) == <1001, 2001, -2999, 4001>
define <4 x i32> @upper_by_lane(<4 x i32> %sum, <8 x i16> %a, <8 x i16> %b) {
  %high = shufflevector <8 x i16> %a, <8 x i16> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %lane = shufflevector <8 x i16> %b, <8 x i16> poison, <4 x i32> <i32 7, i32 7, i32 7, i32 7>
  %product = call <4 x i32> @llvm.aarch64.neon.smull.v4i32(<4 x i16> %high, <4 x i16> %lane)
  %r = add <4 x i32> %product, %sum
  ret <4 x i32> %r
}

; expect aarch64: sqrshrun2 v0.8h, v1.4s, #4
; run: @narrow_both(<-100, 7, 8, 2147483647>, <23, 24, 1048567, 1048568>) == <0, 0, 1, -1, 1, 2, -1, -1>
define <8 x i16> @narrow_both(<4 x i32> %a, <4 x i32> %b) {
  %low = call <4 x i16> @llvm.aarch64.neon.sqrshrun.v4i16(<4 x i32> %a, i32 4)
  %high = call <4 x i16> @llvm.aarch64.neon.sqrshrun.v4i16(<4 x i32> %b, i32 4)
  %r = shufflevector <4 x i16> %low, <4 x i16> %high, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  ret <8 x i16> %r
}

; Plain IR's shift and clamp are one instruction for each register.
; expect aarch64: sqshrn2 v0.8h, v1.4s, #3
; run: @pack(<-300000, -9, 9, 300000>, splat 16) == <-32768, -2, 1, 32767, 2, 2, 2, 2>
define <8 x i16> @pack(<4 x i32> %a, <4 x i32> %b) {
  %both = shufflevector <4 x i32> %a, <4 x i32> %b, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %shifted = ashr <8 x i32> %both, splat (i32 3)
  %raised = call <8 x i32> @llvm.smax.v8i32(<8 x i32> %shifted, <8 x i32> splat (i32 -32768))
  %capped = call <8 x i32> @llvm.smin.v8i32(<8 x i32> %raised, <8 x i32> splat (i32 32767))
  %r = trunc <8 x i32> %capped to <8 x i16>
  ret <8 x i16> %r
}

; The input or the result is subnormal.
; run: @estimate(<3.0, -0.0, 0x37F0000000000000, 0x47E0000000000000>) == <0x3FD5500000000000, 0xFFF0000000000000, 0x47EFF00000000000, 0x37FFF00000000000>
define <4 x float> @estimate(<4 x float> %a) {
  %r = call <4 x float> @llvm.aarch64.neon.frecpe.v4f32(<4 x float> %a)
  ret <4 x float> %r
}

; ir: ret <2 x i32> <i32 2147483647, i32 -2>
define <2 x i32> @folded() {
  %r = call <2 x i32> @llvm.aarch64.neon.sqrshl.v2i32(<2 x i32> <i32 3, i32 -9>, <2 x i32> <i32 30, i32 254>)
  ret <2 x i32> %r
}

; ir: shufflevector
; no-ir: tbl1
; expect aarch64: rev64
define <8 x i8> @constant_table(<16 x i8> %a) {
  %r = call <8 x i8> @llvm.aarch64.neon.tbl1.v8i8(<16 x i8> %a, <8 x i8> <i8 7, i8 6, i8 5, i8 4, i8 3, i8 2, i8 1, i8 0>)
  ret <8 x i8> %r
}

; Before LLVM 22, clang wrote reductions so.
; expect aarch64: smaxv
; run: @old_reduction(<-5, -3, -4, -9>) == -3
define i32 @old_reduction(<4 x i16> %a) {
  %r = call i32 @llvm.aarch64.neon.smaxv.i32.v4i16(<4 x i16> %a)
  ret i32 %r
}

; run: @dot(<1, 2>, <255, 1, 1, 1, 2, 2, 2, 2>, <-1, 1, 2, 3, 1, 1, 1, -4>) == <-248, 0>
define <2 x i32> @dot(<2 x i32> %sum, <8 x i8> %a, <8 x i8> %b) {
  %r = call <2 x i32> @llvm.aarch64.neon.usdot.v2i32.v8i8(<2 x i32> %sum, <8 x i8> %a, <8 x i8> %b)
  ret <2 x i32> %r
}
