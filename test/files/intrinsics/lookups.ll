; Accesses that are permutes at heart, and the remarks on another machine's intrinsics. These are for every target.

@digits = internal constant [16 x i8] c"0123456789abcdef"

; expect x86_64-avx2: 1 times vpshufb
; expect x86_64-sse4: 2 times pshufb
; expect aarch64: 2 times tbl
; expect ppc64le: 2 times /vpermr? /
; run: @hex(splat 10) == splat 97
define <32 x i8> @hex(<32 x i8> %nibbles) {
  %at = getelementptr i8, ptr @digits, <32 x i8> %nibbles
  %r = call <32 x i8> @llvm.masked.gather.v32i8.v32p0(<32 x ptr> %at, <32 x i1> splat (i1 true), <32 x i8> poison)
  ret <32 x i8> %r
}

@weights = global [6 x float] [float 1.0, float 2.0, float 4.0, float 8.0, float 16.0, float 32.0]

; expect x86_64-avx2: 1 times vpermd
; absent x86_64-avx2: gather
; run: @weigh(<5, 0, 1, 1, 4, 3, 2, 5>) == <32.0, 1.0, 2.0, 2.0, 16.0, 8.0, 4.0, 32.0>
define <8 x float> @weigh(<8 x i32> %classes) {
  %at = getelementptr [6 x float], ptr @weights, i64 0, <8 x i32> %classes
  %r = call <8 x float> @llvm.masked.gather.v8f32.v8p0(<8 x ptr> %at, <8 x i1> splat (i1 true), <8 x float> poison)
  ret <8 x float> %r
}

@kept = global <8 x i32> splat (i32 99)

; expect x86_64-avx2: vpermd
; expect x86_64-avx2: vpmaskmovd
; absent x86_64: /\bj[a-z]+ /
; run: @keep_positive(<1, -2, 3, 0, -5, 6, -7, 8>) == <1, 3, 6, 8, 99, 99, 99, 99>
define <8 x i32> @keep_positive(<8 x i32> %v) {
  %on = icmp sgt <8 x i32> %v, zeroinitializer
  call void @llvm.masked.compressstore.v8i32(<8 x i32> %v, ptr align 4 @kept, <8 x i1> %on)
  %r = load <8 x i32>, ptr @kept
  ret <8 x i32> %r
}

; run: @fill_gaps(<0, 7, 0, 0, 5, 5, 0, 2>) == <1, 7, 3, 6, 5, 5, 8, 2>
define <8 x i32> @fill_gaps(<8 x i32> %v) {
  %on = icmp eq <8 x i32> %v, zeroinitializer
  %r = call <8 x i32> @llvm.masked.expandload.v8i32(ptr align 4 @kept, <8 x i1> %on, <8 x i32> %v)
  ret <8 x i32> %r
}

; remark aarch64-neon x86_64-sse4: /note intrinsic-costs many-instructions: \w+ has no instruction for llvm.x86.bmi.pext.64, so it takes about \d\d+ others/
; no-remark x86_64-avx2: intrinsic-costs
; run: @dear(-2, 3855) == 254
define i64 @dear(i64 %x, i64 %mask) {
  %r = call i64 @llvm.x86.bmi.pext.64(i64 %x, i64 %mask)
  ret i64 %r
}

; Indices that are already nibbles need no second mask.
; expect aarch64-neon: 1 times /\band /
; run: @nibbles(splat 9, splat -1) == splat 9
define <16 x i8> @nibbles(<16 x i8> %table, <2 x i64> %any) {
  %low = and <2 x i64> %any, splat (i64 1085102592571150095)
  %indices = bitcast <2 x i64> %low to <16 x i8>
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %table, <16 x i8> %indices)
  ret <16 x i8> %r
}

; no-remark aarch64-neon ppc64le x86_64: intrinsic-costs
define <32 x i8> @cheap(<32 x i8> %a, <32 x i8> %b) {
  %r = call <32 x i8> @llvm.x86.avx2.pavg.b(<32 x i8> %a, <32 x i8> %b)
  ret <32 x i8> %r
}

; remark aarch64-neon x86_64-sse4: note intrinsic-costs lane-by-lane
; no-remark x86_64-avx2: lane-by-lane
define <4 x i32> @masked(ptr %p, <4 x i32> %mask) {
  %r = call <4 x i32> @llvm.x86.avx2.maskload.d(ptr %p, <4 x i32> %mask)
  ret <4 x i32> %r
}
