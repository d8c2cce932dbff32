; A function that takes scalable vectors keeps z8 to z23 and p4 to p15, which an ordinary callee does not.
; targets: aarch64-sve
; passes: none

define void @ordinary(ptr %p) {
  store volatile i32 5, ptr %p
  ret void
}

; expect: .variant_pcs keeping
; expect: str z23, [x29
; expect: ldr p15, [x29
define <vscale x 4 x i32> @keeping(<vscale x 4 x i1> %m, <vscale x 4 x i32> %a) {
  %fixed = alloca i32, align 64
  %scalable = alloca <vscale x 4 x i32>
  store volatile <vscale x 4 x i32> %a, ptr %scalable
  call void @ordinary(ptr %fixed)
  %five = load i32, ptr %fixed
  %again = load volatile <vscale x 4 x i32>, ptr %scalable
  %sum = add <vscale x 4 x i32> %a, %again
  %masked = select <vscale x 4 x i1> %m, <vscale x 4 x i32> %sum, <vscale x 4 x i32> zeroinitializer
  %r = insertelement <vscale x 4 x i32> %masked, i32 %five, i64 0
  ret <vscale x 4 x i32> %r
}

; Lanes 1 and 2 are doubled and lane 0 is 5, and the vector that was spilled round the call adds 3.
; expect: addvl sp, sp, #-
; run: @caller(3) == 14
define i32 @caller(i64 %n) {
  %m = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 0, i64 %n)
  %steps = call <vscale x 4 x i32> @llvm.stepvector.nxv4i32()
  %kept = select <vscale x 4 x i1> %m, <vscale x 4 x i32> %steps, <vscale x 4 x i32> zeroinitializer
  %result = call <vscale x 4 x i32> @keeping(<vscale x 4 x i1> %m, <vscale x 4 x i32> %steps)
  %sum = add <vscale x 4 x i32> %result, %kept
  %r = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %sum)
  ret i32 %r
}
