; POWER's intrinsics: their instructions there, and the same results on the other machines.
; targets: ppc64le aarch64-neon x86_64-sse4

; A branch reads what the compare recorded.
; expect ppc64le: /vcmpequw\. .*\s+b[tf] 26,/
; absent ppc64le: mfocrf
; run: @any_equal(<1, 2, 3, 4>, <0, 0, 3, 0>, @cell) == 1
; run: @any_equal(<1, 2, 3, 4>, splat 0, @cell) == 0
define i32 @any_equal(<4 x i32> %a, <4 x i32> %b, ptr %out) {
  %any = call i32 @llvm.ppc.altivec.vcmpequw.p(i32 1, <4 x i32> %a, <4 x i32> %b)
  %none = icmp eq i32 %any, 0
  br i1 %none, label %no, label %yes
yes:
  store i32 1, ptr %out
  ret i32 1
no:
  ret i32 0
}

; no-ir: vperm
; ir: shufflevector
; expect ppc64le: xxmrglw
; run: @constant_control(<0, 1, 2, 3>, <4, 5, 6, 7>) == <0, 4, 1, 5>
define <4 x i32> @constant_control(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.ppc.altivec.vperm(<4 x i32> %b, <4 x i32> %a, <16 x i8> <i8 31, i8 30, i8 29, i8 28, i8 15, i8 14, i8 13, i8 12, i8 27, i8 26, i8 25, i8 24, i8 11, i8 10, i8 9, i8 8>)
  ret <4 x i32> %r
}

; ir: ret <8 x i16> <i16 -32768, i16 -32768, i16 -32768, i16 -32768, i16 32767, i16 32767, i16 32767, i16 32767>
define <8 x i16> @constant_operands() {
  %r = call <8 x i16> @llvm.ppc.altivec.vpkswss(<4 x i32> splat (i32 70000), <4 x i32> splat (i32 -70000))
  ret <8 x i16> %r
}

; The first round of the example in FIPS 197, appendix B.
; expect ppc64le: vcipher
; run: @encrypt(<-7293987331026434040, 1818860232411243051>, <2567959130218984965, -6846880906438497103>) == <7736034358463189065, -6585247876008430293>
define <2 x i64> @encrypt(<2 x i64> %state, <2 x i64> %key) {
  %r = call <2 x i64> @llvm.ppc.altivec.crypto.vcipher(<2 x i64> %state, <2 x i64> %key)
  ret <2 x i64> %r
}

; 999 + 1, 1000 - 1, 5 - 12, and a sum that loses its top digit.
; expect ppc64le: bcdadd.
; run: @decimal_sum(<-100, -103, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, <31, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>) == <12, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>
; run: @decimal_sum(<10, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, <27, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>) == <-100, -103, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>
; run: @decimal_sum(<92, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, <45, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>) == <125, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>
; run: @decimal_sum(<-99, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103>, <61, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>) == <45, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>
define <16 x i8> @decimal_sum(<16 x i8> %a, <16 x i8> %b) {
  %r = call <16 x i8> @llvm.ppc.bcdadd(<16 x i8> %a, <16 x i8> %b, i32 0)
  ret <16 x i8> %r
}

; Bits 0 to 3 say that the difference is zero, negative, positive, and invalid or too long.
; expect ppc64le: bcdsub.
; run: @decimal_tests(<45, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, <43, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>) == 1
; run: @decimal_tests(<92, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, <44, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>) == 2
; run: @decimal_tests(<-100, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103, -103>, <29, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>) == 12
; run: @decimal_tests(<-84, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, <28, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>) == 8
define i32 @decimal_tests(<16 x i8> %a, <16 x i8> %b) {
  %zero = call i32 @llvm.ppc.bcdsub.p(i32 0, <16 x i8> %a, <16 x i8> %b)
  %negative = call i32 @llvm.ppc.bcdsub.p(i32 2, <16 x i8> %a, <16 x i8> %b)
  %positive = call i32 @llvm.ppc.bcdsub.p(i32 4, <16 x i8> %a, <16 x i8> %b)
  %overflow = call i32 @llvm.ppc.bcdsub.p(i32 6, <16 x i8> %a, <16 x i8> %b)
  %two = shl i32 %negative, 1
  %four = shl i32 %positive, 2
  %eight = shl i32 %overflow, 3
  %low = or i32 %zero, %two
  %high = or i32 %four, %eight
  %all = or i32 %low, %high
  ret i32 %all
}

; A quadword stays in its vector register round a loop.
; expect ppc64le: vaddcuq
; expect ppc64le: vadduqm
; absent ppc64le: /m[ft]vsr/
; run: @count_carries(<0, -9223372036854775808>, 5) == <2, 0>
define <2 x i64> @count_carries(<2 x i64> %step, i64 %n) {
entry:
  %addend = bitcast <2 x i64> %step to <1 x i128>
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <1 x i128> [ zeroinitializer, %entry ], [ %new.sum, %loop ]
  %count = phi <1 x i128> [ zeroinitializer, %entry ], [ %new.count, %loop ]
  %carry = call <1 x i128> @llvm.ppc.altivec.vaddcuq(<1 x i128> %sum, <1 x i128> %addend)
  %new.sum = add <1 x i128> %sum, %addend
  %new.count = add <1 x i128> %count, %carry
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = bitcast <1 x i128> %new.count to <2 x i64>
  ret <2 x i64> %r
}

; expect ppc64le: lvewx
; run: @element(9) == 30
define i32 @element(i64 %offset) {
  %p = getelementptr i8, ptr @words, i64 %offset
  %v = call <4 x i32> @llvm.ppc.altivec.lvewx(ptr %p)
  %r = extractelement <4 x i32> %v, i64 2
  ret i32 %r
}

; POWER8 lacks the instruction.
; expect ppc64le-pwr9: lxvl
; run: @first_bytes(8) == <10, 20, 0, 0>
; run: @first_bytes(200) == <10, 20, 30, 40>
define <4 x i32> @first_bytes(i64 %count) {
  %length = shl i64 %count, 56
  %r = call <4 x i32> @llvm.ppc.vsx.lxvl(ptr @words, i64 %length)
  ret <4 x i32> %r
}

; AltiVec takes a denormal as zero.
; run: @round_up(<0x36A0000000000000, 0.5, -1.5, 2.0>) == <0.0, 1.0, -1.0, 2.0>
define <4 x float> @round_up(<4 x float> %x) {
  %r = call <4 x float> @llvm.ppc.altivec.vrfip(<4 x float> %x)
  ret <4 x float> %r
}

; run: @logarithm(<0.0, -1.0, 0x7FF0000000000000, 0.125>) == <0xFFF0000000000000, nan, 0x7FF0000000000000, -3.0>
define <4 x float> @logarithm(<4 x float> %x) {
  %r = call <4 x float> @llvm.ppc.altivec.vlogefp(<4 x float> %x)
  ret <4 x float> %r
}

@cell = global i32 0
@words = global [4 x i32] [i32 10, i32 20, i32 30, i32 40], align 16
