; The sums of a 4 by 16 tile of a matrix product stay in registers.
; targets: x86_64-avx2 aarch64-neon ppc64le-pwr9

@ones = global <64 x float> splat (float 1.5)

; no-ir: alloca
; remark: applied promote-arrays promoted: The variable %tile now lives in registers
; absent x86_64-avx2: (%rsp)
; run: @tile(@ones, @ones, 3) == 6.75
define float @tile(ptr noalias %a, ptr noalias %b, i64 %depth) {
entry:
  %tile = alloca [4 x [16 x float]], align 16
  call void @llvm.memset.p0.i64(ptr %tile, i8 0, i64 256, i1 false)
  br label %step
step:
  %k = phi i64 [ 0, %entry ], [ %k.next, %step.end ]
  br label %row
row:
  %r = phi i64 [ 0, %step ], [ %r.next, %row.end ]
  %a.at = getelementptr inbounds [4 x float], ptr %a, i64 %k, i64 %r
  br label %column
column:
  %c = phi i64 [ 0, %row ], [ %c.next, %column ]
  %x = load float, ptr %a.at
  %b.at = getelementptr inbounds [16 x float], ptr %b, i64 %k, i64 %c
  %y = load float, ptr %b.at
  %product = fmul float %x, %y
  %at = getelementptr inbounds [16 x float], ptr %tile, i64 %r, i64 %c
  %old = load float, ptr %at
  %new = fadd float %old, %product
  store float %new, ptr %at
  %c.next = add nuw nsw i64 %c, 1
  %c.done = icmp eq i64 %c.next, 16
  br i1 %c.done, label %row.end, label %column
row.end:
  %r.next = add nuw nsw i64 %r, 1
  %r.done = icmp eq i64 %r.next, 4
  br i1 %r.done, label %step.end, label %row
step.end:
  %k.next = add nuw nsw i64 %k, 1
  %k.done = icmp eq i64 %k.next, %depth
  br i1 %k.done, label %exit, label %step
exit:
  call void @llvm.memcpy.p0.p0.i64(ptr @product, ptr %tile, i64 256, i1 false)
  %last = load float, ptr getelementptr (float, ptr @product, i64 63)
  ret float %last
}

@product = global [64 x float] zeroinitializer

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
