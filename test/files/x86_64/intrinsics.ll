; x86's intrinsics among other code. The sweep in test/intrinsics tries each by itself.

; A constant permute is a shuffle, on every target.
; ir: shufflevector
; no-ir: pshuf.b
; run: @reversed(<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15>) == <3, 2, 1, 0, 0, 0, 0, 0, 8, 9, 10, 11, 12, 13, 14, 15>
define <16 x i8> @reversed(<16 x i8> %a) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> <i8 3, i8 2, i8 1, i8 16, i8 -1, i8 -1, i8 -128, i8 -1, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15>)
  ret <16 x i8> %r
}

; expect x86_64-sse4: 2 times pshufb
; expect x86_64-avx2: 1 times vpshufb
; expect aarch64: 2 times tbl
; expect ppc64le: 2 times /vpermr? /
define <32 x i8> @look_up(<32 x i8> %table, <32 x i8> %indices) {
  %r = call <32 x i8> @llvm.x86.avx2.pshuf.b(<32 x i8> %table, <32 x i8> %indices)
  ret <32 x i8> %r
}

; The CRC-32C of "123456789", before its last inversion.
; ir: ret i32 486108540
define i32 @known_crc() {
  %a = call i64 @llvm.x86.sse42.crc32.64.64(i64 4294967295, i64 4050765991979987505)
  %b = trunc i64 %a to i32
  %c = call i32 @llvm.x86.sse42.crc32.32.8(i32 %b, i8 57)
  ret i32 %c
}

; ir: ret i32 2
define i32 @known_match() {
  %r = call i32 @llvm.x86.sse42.pcmpestri128(<16 x i8> splat (i8 7), i32 2, <16 x i8> <i8 7, i8 1, i8 7, i8 7, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>, i32 -9, i8 12)
  ret i32 %r
}

; Processors differ in an estimate's last bits, so it is not folded.
; ir: rcp.ps
; expect x86_64: rcpps
define <4 x float> @estimate() {
  %r = call <4 x float> @llvm.x86.sse.rcp.ps(<4 x float> splat (float 3.0))
  ret <4 x float> %r
}

; expect x86_64: /ptest .*\n\s*(mov.*\n\s*)*(j|cmov)n?e/
; absent x86_64: set
; run: @test_and_choose(<1, 0>, <2, 0>, 5, 6) == 5
; run: @test_and_choose(<1, 4>, <2, 4>, 5, 6) == 6
define i32 @test_and_choose(<2 x i64> %a, <2 x i64> %b, i32 %yes, i32 %no) {
  %z = call i32 @llvm.x86.sse41.ptestz(<2 x i64> %a, <2 x i64> %b)
  %none = icmp ne i32 %z, 0
  %r = select i1 %none, i32 %yes, i32 %no
  ret i32 %r
}

; The zero flag of `pcmpistri` is not about its index.
; run: @starts_alike(splat 5, splat 5, 8, 9) == 8
; run: @starts_alike(splat 5, splat 0, 8, 9) == 9
define i32 @starts_alike(<16 x i8> %a, <16 x i8> %b, i32 %yes, i32 %no) {
  %i = call i32 @llvm.x86.sse42.pcmpistri128(<16 x i8> %a, <16 x i8> %b, i8 0)
  %first = icmp eq i32 %i, 0
  %r = select i1 %first, i32 %yes, i32 %no
  ret i32 %r
}

@words = global [8 x i32] [i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17]

; The instruction faults unless its three vectors are in different registers.
; expect x86_64-avx2: vpgatherdd
; run: @gather_by_itself(<-1, 2, -4, 0>) == <13, 2, 10, 0>
define <4 x i32> @gather_by_itself(<4 x i32> %v) {
  %r = call <4 x i32> @llvm.x86.avx2.gather.d.d(<4 x i32> %v, ptr getelementptr (i32, ptr @words, i64 4), <4 x i32> %v, <4 x i32> %v, i8 4)
  ret <4 x i32> %r
}

; expect x86_64: adcq
; run: @add_wide(-1, 5, 1, 7) == 13
; run: @add_wide(2, -1, 1, 1) == 1
define i64 @add_wide(i64 %a0, i64 %a1, i64 %b0, i64 %b1) {
  %low = call { i8, i64 } @llvm.x86.addcarry.64(i8 0, i64 %a0, i64 %b0)
  %carry = extractvalue { i8, i64 } %low, 0
  %high = call { i8, i64 } @llvm.x86.addcarry.64(i8 %carry, i64 %a1, i64 %b1)
  %sum = extractvalue { i8, i64 } %high, 1
  %out = extractvalue { i8, i64 } %high, 0
  %top = zext i8 %out to i64
  %r = add i64 %sum, %top
  ret i64 %r
}

; expect x86_64: /pmaddubsw \(%rdi\)/
define <8 x i16> @from_memory(<16 x i8> %a, ptr %p) {
  %b = load <16 x i8>, ptr %p, align 16
  %r = call <8 x i16> @llvm.x86.ssse3.pmadd.ub.sw.128(<16 x i8> %a, <16 x i8> %b)
  ret <8 x i16> %r
}

; expect x86_64: movntdq
; expect x86_64: sfence
define void @stream(ptr %p, <2 x i64> %v) {
  store <2 x i64> %v, ptr %p, align 16, !nontemporal !0
  call void @llvm.x86.sse.sfence()
  ret void
}

; ir: llvm.smax.v4i32
; ir: store <16 x i8>
; no-ir: llvm.x86
define void @retired(ptr %p, <4 x i32> %a, <4 x i32> %b) {
  %m = call <4 x i32> @llvm.x86.sse41.pmaxsd(<4 x i32> %a, <4 x i32> %b)
  %bytes = bitcast <4 x i32> %m to <16 x i8>
  call void @llvm.x86.sse2.storeu.dq(ptr %p, <16 x i8> %bytes)
  ret void
}

!0 = !{i32 1}
