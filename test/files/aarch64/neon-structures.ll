; Members that take turns in memory are sorted by one load or store, whether plain IR or an intrinsic asks for it.
; targets: aarch64 x86_64-sse4
@numbers = global [16 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15]
@scratch = global [16 x i32] zeroinitializer

; expect aarch64: ld3
; absent aarch64: tbl
; run: @third_less_first_reversed(@numbers) == <-7, -1, 5, 11>
define <4 x i32> @third_less_first_reversed(ptr %p) {
  %all = load <12 x i32>, ptr %p, align 4
  %x = shufflevector <12 x i32> %all, <12 x i32> poison, <4 x i32> <i32 9, i32 6, i32 3, i32 0>
  %z = shufflevector <12 x i32> %all, <12 x i32> poison, <4 x i32> <i32 2, i32 5, i32 8, i32 11>
  %r = sub <4 x i32> %z, %x
  ret <4 x i32> %r
}

; A member of two registers takes two loads, and one of half a register takes the short form.
; expect aarch64: 2 times ld2
; run: @odd(@numbers) == <1, 3, 5, 7, 9, 11, 13, 15>
define <8 x i32> @odd(ptr %p) {
  %all = load <16 x i32>, ptr %p, align 4
  %r = shufflevector <16 x i32> %all, <16 x i32> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  ret <8 x i32> %r
}

; expect aarch64: /st4 \{ v0.2s, v1.2s, v2.2s, v3.2s \}/
; run: @store_four(<1, 2>, <3, 4>, <5, 6>, <7, 8>, @scratch)
; run: @odd(@scratch) == <3, 7, 4, 8, 0, 0, 0, 0>
define void @store_four(<2 x i32> %a, <2 x i32> %b, <2 x i32> %c, <2 x i32> %d, ptr %p) {
  %ab = shufflevector <2 x i32> %a, <2 x i32> %b, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %cd = shufflevector <2 x i32> %c, <2 x i32> %d, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %all = shufflevector <4 x i32> %ab, <4 x i32> %cd, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 1, i32 3, i32 5, i32 7>
  store <8 x i32> %all, ptr %p, align 4
  ret void
}

; A store between the load and its shuffle must not be seen.
; run: @before_store(@scratch) == <1, 5>
define <2 x i32> @before_store(ptr %p) {
  %all = load <4 x i32>, ptr %p, align 4
  store i32 99, ptr %p
  %r = shufflevector <4 x i32> %all, <4 x i32> poison, <2 x i32> <i32 0, i32 2>
  ret <2 x i32> %r
}

; absent aarch64: ld2
define <4 x i32> @volatile(ptr %p) {
  %all = load volatile <8 x i32>, ptr %p, align 4
  %r = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  ret <4 x i32> %r
}

; expect aarch64-neon: /ld3 \{ v\d+.16b, v\d+.16b, v\d+.16b \}/
; expect aarch64-neon: /st3 \{ v\d+.16b, v\d+.16b, v\d+.16b \}/
; absent aarch64: tbl
define void @exchange_red_and_blue(ptr noalias %to, ptr noalias %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pr = getelementptr inbounds [3 x i8], ptr %from, i64 %i, i64 0
  %pg = getelementptr inbounds [3 x i8], ptr %from, i64 %i, i64 1
  %pb = getelementptr inbounds [3 x i8], ptr %from, i64 %i, i64 2
  %r = load i8, ptr %pr
  %g = load i8, ptr %pg
  %b = load i8, ptr %pb
  %qb = getelementptr inbounds [3 x i8], ptr %to, i64 %i, i64 0
  %qg = getelementptr inbounds [3 x i8], ptr %to, i64 %i, i64 1
  %qr = getelementptr inbounds [3 x i8], ptr %to, i64 %i, i64 2
  store i8 %b, ptr %qb
  store i8 %g, ptr %qg
  store i8 %r, ptr %qr
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The table stays in its registers for both lookups, and for every trip.
; expect aarch64: /(tbl v\d+.16b, (\{[^}]*\}), v\d+.16b\s+)tbl v\d+.16b, \2/
; absent aarch64: /mov v\d+.16b, v\d+.16b\s+tbl/
; run: @follow(@numbers, <4, 8, 60, 64, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 48>, 1) == <0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3>
define <16 x i8> @follow(ptr %p, <16 x i8> %start, i32 %n) {
entry:
  %t = call { <16 x i8>, <16 x i8>, <16 x i8>, <16 x i8> } @llvm.aarch64.neon.ld1x4.v16i8.p0(ptr %p)
  %t0 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8>, <16 x i8> } %t, 0
  %t1 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8>, <16 x i8> } %t, 1
  %t2 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8>, <16 x i8> } %t, 2
  %t3 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8>, <16 x i8> } %t, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi <16 x i8> [ %start, %entry ], [ %twice, %loop ]
  %once = call <16 x i8> @llvm.aarch64.neon.tbl4.v16i8(<16 x i8> %t0, <16 x i8> %t1, <16 x i8> %t2, <16 x i8> %t3, <16 x i8> %v)
  %twice = call <16 x i8> @llvm.aarch64.neon.tbl4.v16i8(<16 x i8> %t0, <16 x i8> %t1, <16 x i8> %t2, <16 x i8> %t3, <16 x i8> %once)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <16 x i8> %twice
}
