; Vector operations reach the machine's own instructions.
; targets: x86_64
; passes: none
@bytes = constant [16 x i8] c"\01\FF\03\04\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10", align 16
@floats = constant [4 x float] [float 1.0, float 2.0, float 3.0, float 4.0], align 16

; SSE faults on a misaligned memory operand, and AVX does not.
; expect x86_64-sse4: movdqu (%rdi)
; expect x86_64-avx2: vpaddd (%rdi)
define <4 x i32> @misaligned(ptr %p, <4 x i32> %a) {
  %b = load <4 x i32>, ptr %p, align 4
  %sum = add <4 x i32> %b, %a
  ret <4 x i32> %sum
}

; expect: mulps (%rdi)
; run: @aligned(@floats, splat 2.0) == <2.0, 4.0, 6.0, 8.0>
define <4 x float> @aligned(ptr %p, <4 x float> %a) {
  %b = load <4 x float>, ptr %p, align 16
  %product = fmul <4 x float> %b, %a
  ret <4 x float> %product
}

; expect: /pand \.LCPI\w+\(%rip\)/
; run: @constant_operand(splat 7) == <1, 2, 3, 4>
define <4 x i32> @constant_operand(<4 x i32> %a) {
  %r = and <4 x i32> %a, <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i32> %r
}

; expect: pmovsxbd (%rdi)
; run: @extend(@bytes) == <1, -1, 3, 4>
define <4 x i32> @extend(ptr %p) {
  %narrow = load <4 x i8>, ptr %p, align 1
  %wide = sext <4 x i8> %narrow to <4 x i32>
  ret <4 x i32> %wide
}

; expect x86_64-avx2: vbroadcastss (%rdi), %xmm0
; run: @broadcast(@floats) == splat 1.0
define <4 x float> @broadcast(ptr %p) {
  %x = load float, ptr %p
  %first = insertelement <4 x float> poison, float %x, i64 0
  %all = shufflevector <4 x float> %first, <4 x float> poison, <4 x i32> zeroinitializer
  ret <4 x float> %all
}

; expect: /packssdw|vpmovsdw/
; absent: /pmin|pmax|pand/
; run: @saturate(<-40000, 40000, 5, -5>) == <-32768, 32767, 5, -5>
define <4 x i16> @saturate(<4 x i32> %a) {
  %low = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %a, <4 x i32> splat (i32 -32768))
  %both = call <4 x i32> @llvm.smin.v4i32(<4 x i32> %low, <4 x i32> splat (i32 32767))
  %narrow = trunc <4 x i32> %both to <4 x i16>
  ret <4 x i16> %narrow
}

; A clamp one short of the range is not what the pack does.
; expect: pmaxsd
; run: @almost_saturate(<-40000, 40000, 5, -5>) == <-32767, 32767, 5, -5>
define <4 x i16> @almost_saturate(<4 x i32> %a) {
  %low = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %a, <4 x i32> splat (i32 -32767))
  %both = call <4 x i32> @llvm.smin.v4i32(<4 x i32> %low, <4 x i32> splat (i32 32767))
  %narrow = trunc <4 x i32> %both to <4 x i16>
  ret <4 x i16> %narrow
}

; expect: 1 times pmuldq
; absent: pmuludq
; run: @wide_product(<-2147483648, 3>, <2, -4>) == <-4294967296, -12>
define <2 x i64> @wide_product(<2 x i32> %a, <2 x i32> %b) {
  %x = sext <2 x i32> %a to <2 x i64>
  %y = sext <2 x i32> %b to <2 x i64>
  %product = mul <2 x i64> %x, %y
  ret <2 x i64> %product
}

; expect: maxps
; absent: /cmp|blend/
; run: @greater(<1.0, 5.0, 0.0, 2.0>, <2.0, 4.0, -0.0, 2.0>) == <2.0, 5.0, -0.0, 2.0>
define <4 x float> @greater(<4 x float> %a, <4 x float> %b) {
  %more = fcmp ogt <4 x float> %a, %b
  %r = select <4 x i1> %more, <4 x float> %a, <4 x float> %b
  ret <4 x float> %r
}

; A blend reads the sign bits itself.
; expect: blendvps
; absent: pcmpgt
; run: @by_sign(<-1, 1, 0, -9>, splat 1, splat 2) == <1, 2, 2, 1>
define <4 x i32> @by_sign(<4 x i32> %x, <4 x i32> %a, <4 x i32> %b) {
  %negative = icmp slt <4 x i32> %x, zeroinitializer
  %r = select <4 x i1> %negative, <4 x i32> %a, <4 x i32> %b
  ret <4 x i32> %r
}

; expect: pavgb
; run: @average(splat 255, splat 254) == splat 255
define <16 x i8> @average(<16 x i8> %a, <16 x i8> %b) {
  %either = or <16 x i8> %a, %b
  %differ = xor <16 x i8> %a, %b
  %half = lshr <16 x i8> %differ, splat (i8 1)
  %mean = sub <16 x i8> %either, %half
  ret <16 x i8> %mean
}

; expect: paddsw
; run: @saturating_sum(splat 30000, splat 30000) == splat 32767
define <8 x i16> @saturating_sum(<8 x i16> %a, <8 x i16> %b) {
  %sum = call <8 x i16> @llvm.sadd.sat.v8i16(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %sum
}

; expect: psadbw
; run: @differences(splat 1, splat 255) == 4064
define i32 @differences(<16 x i8> %a, <16 x i8> %b) {
  %x = zext <16 x i8> %a to <16 x i32>
  %y = zext <16 x i8> %b to <16 x i32>
  %difference = sub nsw <16 x i32> %x, %y
  %distance = call <16 x i32> @llvm.abs.v16i32(<16 x i32> %difference, i1 false)
  %sums = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v16i32(<4 x i32> zeroinitializer, <16 x i32> %distance)
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %sums)
  ret i32 %sum
}

; expect: pmaddwd
; run: @products(splat -300, splat 300) == -720000
define i32 @products(<8 x i16> %a, <8 x i16> %b) {
  %x = sext <8 x i16> %a to <8 x i32>
  %y = sext <8 x i16> %b to <8 x i32>
  %product = mul nsw <8 x i32> %x, %y
  %sums = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v8i32(<4 x i32> zeroinitializer, <8 x i32> %product)
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %sums)
  ret i32 %sum
}

; expect x86_64-avx2: vmaskmovps (%rdi)
; run: @masked(@floats, <-1, 0, 0, -1>) == <1.0, 0.0, 0.0, 4.0>
define <4 x float> @masked(ptr %p, <4 x i32> %x) {
  %on = icmp slt <4 x i32> %x, zeroinitializer
  %r = call <4 x float> @llvm.masked.load.v4f32.p0(ptr align 4 %p, <4 x i1> %on, <4 x float> zeroinitializer)
  ret <4 x float> %r
}

; expect x86_64-avx2: vgatherdps
; run: @gather(@floats, <3, 0, 0, 2>) == <4.0, 1.0, 1.0, 3.0>
define <4 x float> @gather(ptr %p, <4 x i32> %indices) {
  %pointers = getelementptr float, ptr %p, <4 x i32> %indices
  %r = call <4 x float> @llvm.masked.gather.v4f32.v4p0(<4 x ptr> align 4 %pointers, <4 x i1> splat (i1 true), <4 x float> poison)
  ret <4 x float> %r
}

declare <4 x i32> @llvm.smax.v4i32(<4 x i32>, <4 x i32>)
declare <4 x i32> @llvm.smin.v4i32(<4 x i32>, <4 x i32>)
declare <8 x i16> @llvm.sadd.sat.v8i16(<8 x i16>, <8 x i16>)
declare <16 x i32> @llvm.abs.v16i32(<16 x i32>, i1)
declare <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v16i32(<4 x i32>, <16 x i32>)
declare <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v8i32(<4 x i32>, <8 x i32>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
declare <4 x float> @llvm.masked.load.v4f32.p0(ptr, <4 x i1>, <4 x float>)
declare <4 x float> @llvm.masked.gather.v4f32.v4p0(<4 x ptr>, <4 x i1>, <4 x float>)

; C passes two floats as a double. They never visit a general register.
; absent: %rax
; run: @as_double(0x400000003F800000) == 0x4080000040000000
define double @as_double(double %pair) {
  %floats = bitcast double %pair to <2 x float>
  %twice = fadd <2 x float> %floats, %floats
  %r = bitcast <2 x float> %twice to double
  ret double %r
}
