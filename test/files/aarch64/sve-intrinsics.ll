; The loop of arm_sve.h's manuals, as clang writes it. The conversions of predicates and the test cost nothing.
; targets: aarch64-sve aarch64-neon x86_64-avx2

; expect aarch64-sve: /whilelt p\d.s, x\d+, x\d+\s+b.mi/
; absent aarch64-sve: ptest
; error aarch64-neon x86_64: Scalable vectors need SVE
define void @twice(ptr %p, i64 %n) {
entry:
  %all = call <vscale x 4 x i1> @llvm.aarch64.sve.ptrue.nxv4i1(i32 31)
  %every = call <vscale x 16 x i1> @llvm.aarch64.sve.convert.to.svbool.nxv4i1(<vscale x 4 x i1> %all)
  %first = call <vscale x 4 x i1> @llvm.aarch64.sve.whilelt.nxv4i1.i64(i64 0, i64 %n)
  %start = call <vscale x 16 x i1> @llvm.aarch64.sve.convert.to.svbool.nxv4i1(<vscale x 4 x i1> %first)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %bytes = phi <vscale x 16 x i1> [ %start, %entry ], [ %later, %loop ]
  %on = call <vscale x 4 x i1> @llvm.aarch64.sve.convert.from.svbool.nxv4i1(<vscale x 16 x i1> %bytes)
  %at = getelementptr i32, ptr %p, i64 %i
  %v = call <vscale x 4 x i32> @llvm.aarch64.sve.ld1.nxv4i32(<vscale x 4 x i1> %on, ptr %at)
  %sum = call <vscale x 4 x i32> @llvm.aarch64.sve.add.u.nxv4i32(<vscale x 4 x i1> %on, <vscale x 4 x i32> %v, <vscale x 4 x i32> %v)
  call void @llvm.aarch64.sve.st1.nxv4i32(<vscale x 4 x i32> %sum, <vscale x 4 x i1> %on, ptr %at)
  %lanes = call i64 @llvm.aarch64.sve.cntw(i32 31)
  %next = add i64 %i, %lanes
  %left = call <vscale x 4 x i1> @llvm.aarch64.sve.whilelt.nxv4i1.i64(i64 %next, i64 %n)
  %later = call <vscale x 16 x i1> @llvm.aarch64.sve.convert.to.svbool.nxv4i1(<vscale x 4 x i1> %left)
  %more = call i1 @llvm.aarch64.sve.ptest.first.nxv16i1(<vscale x 16 x i1> %every, <vscale x 16 x i1> %later)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect aarch64-sve: cntw
; error aarch64-neon x86_64: Scalable vectors need SVE
define i64 @lanes() {
  %r = call i64 @llvm.aarch64.sve.cntw(i32 31)
  ret i64 %r
}
