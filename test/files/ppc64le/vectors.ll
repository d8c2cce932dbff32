; Constants, native shuffles and idioms.
; targets: ppc64le

; expect: vspltisw %v3, -7
; absent: addis
; run: @small(splat 10) == splat 3
define <4 x i32> @small(<4 x i32> %x) {
  %sum = add <4 x i32> %x, splat (i32 -7)
  ret <4 x i32> %sum
}

; Only the low five bits of the amount count.
; expect: vspltisw %v3, -8
; run: @top(splat -1) == splat 255
define <4 x i32> @top(<4 x i32> %x) {
  %byte = lshr <4 x i32> %x, splat (i32 24)
  ret <4 x i32> %byte
}

; expect: xxmrglw
; run: @merge(<0, 1, 2, 3>, <4, 5, 6, 7>) == <0, 4, 1, 5>
define <4 x i32> @merge(<4 x i32> %a, <4 x i32> %b) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ret <4 x i32> %r
}

; expect: vsldoi
; run: @window(<0, 1, 2, 3, 4, 5, 6, 7>, splat 8) == <1, 2, 3, 4, 5, 6, 7, 8>
define <8 x i16> @window(<8 x i16> %a, <8 x i16> %b) {
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>
  ret <8 x i16> %r
}

; expect: vperm
; absent: xxswapd
; run: @scramble(<0, 1, 2, 3, 4, 5, 6, 7>) == <5, 0, 7, 7, 2, 1, 6, 3>
define <8 x i16> @scramble(<8 x i16> %a) {
  %r = shufflevector <8 x i16> %a, <8 x i16> poison, <8 x i32> <i32 5, i32 0, i32 7, i32 7, i32 2, i32 1, i32 6, i32 3>
  ret <8 x i16> %r
}

; expect: vavgub
; run: @average(splat 255, splat 254) == splat 255
define <16 x i8> @average(<16 x i8> %a, <16 x i8> %b) {
  %either = or <16 x i8> %a, %b
  %differ = xor <16 x i8> %a, %b
  %half = lshr <16 x i8> %differ, splat (i8 1)
  %mean = sub <16 x i8> %either, %half
  ret <16 x i8> %mean
}

; expect: vaddshs
; run: @saturate(splat 30000, splat 30000) == splat 32767
define <8 x i16> @saturate(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.sadd.sat.v8i16(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

; expect: vmsumshm
; run: @dot(splat 1, splat -3, splat 5) == -116
define i32 @dot(<4 x i32> %sum, <8 x i16> %a, <8 x i16> %b) {
  %x = sext <8 x i16> %a to <8 x i32>
  %y = sext <8 x i16> %b to <8 x i32>
  %products = mul <8 x i32> %x, %y
  %sums = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v8i32(<4 x i32> %sum, <8 x i32> %products)
  %total = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %sums)
  ret i32 %total
}

; expect: vsum4ubs
; run: @bytes(splat 17) == 16
define i8 @bytes(<16 x i8> %a) {
  %total = call i8 @llvm.vector.reduce.add.v16i8(<16 x i8> %a)
  ret i8 %total
}

; absent: mulld
; run: @doublewords(<4294967297, -3>, <4294967299, 5>) == <17179869187, -15>
define <2 x i64> @doublewords(<2 x i64> %a, <2 x i64> %b) {
  %r = mul <2 x i64> %a, %b
  ret <2 x i64> %r
}

; expect: vbpermq
; run: @signs(<-1, 1, -1, -1>) == 13
define i32 @signs(<4 x i32> %a) {
  %negative = icmp slt <4 x i32> %a, zeroinitializer
  %bits = bitcast <4 x i1> %negative to i4
  %r = zext i4 %bits to i32
  ret i32 %r
}

; expect ppc64le-pwr9: xxinsertw
; run: @insert(<1.0, 2.0, 3.0, 4.0>, 9.0) == <1.0, 9.0, 3.0, 4.0>
define <4 x float> @insert(<4 x float> %a, float %x) {
  %r = insertelement <4 x float> %a, float %x, i32 1
  ret <4 x float> %r
}

; expect ppc64le-pwr8: lxvd2x
; expect ppc64le-pwr9: /lxv %vs34, 32\(%r3\)/
; absent ppc64le-pwr9: xxswapd
define <4 x i32> @load(ptr %p) {
  %third = getelementptr i8, ptr %p, i64 32
  %r = load <4 x i32>, ptr %third, align 4
  ret <4 x i32> %r
}

; expect: vmulouh
define <4 x i32> @intrinsic(<8 x i16> %a) {
  %r = call <4 x i32> @llvm.ppc.altivec.vmulouh(<8 x i16> %a, <8 x i16> %a)
  ret <4 x i32> %r
}

@table = dso_local global <4 x i32> <i32 1, i32 2, i32 3, i32 4>, align 16

; The TOC pointer is aligned only to 8, so a distance from it may not fit the displacement of lxv.
; absent: /lxv .*@toc/
; run: @global() == <1, 2, 3, 4>
define <4 x i32> @global() {
  %r = load <4 x i32>, ptr @table, align 16
  ret <4 x i32> %r
}

; Two packs in turn, of which only the last is unsigned.
; expect: vpkswss
; expect: vpkshus
; absent: /vm(in|ax)/
; run: @clamp_to_bytes(<-70000, 7, 300, 70000>) == <0, 7, 255, 255>
define <4 x i32> @clamp_to_bytes(<4 x i32> %x) {
  %floor = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %x, <4 x i32> zeroinitializer)
  %cap = call <4 x i32> @llvm.umin.v4i32(<4 x i32> %floor, <4 x i32> splat (i32 255))
  %bytes = trunc <4 x i32> %cap to <4 x i8>
  store <4 x i8> %bytes, ptr @packed
  %again = load volatile <4 x i8>, ptr @packed
  %r = zext <4 x i8> %again to <4 x i32>
  ret <4 x i32> %r
}

; expect: 1 times vmulosw
; absent: vmuluwm
; run: @wide_product(<-3, 100000, 0, 0>, <5, 100000, 0, 0>) == <-15, 10000000000>
define <2 x i64> @wide_product(<4 x i32> %a, <4 x i32> %b) {
  %a.low = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %b.low = shufflevector <4 x i32> %b, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %x = sext <2 x i32> %a.low to <2 x i64>
  %y = sext <2 x i32> %b.low to <2 x i64>
  %r = mul <2 x i64> %x, %y
  ret <2 x i64> %r
}

; expect: 1 times /vcmp/
; expect: vcmpgtsh.
; run: @all_at_most(splat 3, splat 3) == true
; run: @all_at_most(<0, 0, 0, 0, 0, 4, 0, 0>, splat 3) == false
define i1 @all_at_most(<8 x i16> %a, <8 x i16> %b) {
  %holds = icmp sle <8 x i16> %a, %b
  %all = call i1 @llvm.vector.reduce.and.v8i1(<8 x i1> %holds)
  ret i1 %all
}

@packed = global i32 0
