; passes: mask-simplify
declare i32 @llvm.x86.sse.movmsk.ps(<4 x float>)
declare <4 x float> @llvm.x86.sse41.blendvps(<4 x float>, <4 x float>, <4 x float>)
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>)

; ir: ret <4 x i32> %a
define <4 x i32> @on_or_poison(<4 x i32> %a, <4 x i32> %b) {
  %r = select <4 x i1> <i1 poison, i1 true, i1 true, i1 true>, <4 x i32> %a, <4 x i32> %b
  ret <4 x i32> %r
}

; remark: missed mask-simplify mixed-mask: The select stays: lane 0 of its mask is on, and lane 3 is not
define <4 x i32> @mixed(<4 x i32> %a, <4 x i32> %b) {
  %r = select <4 x i1> <i1 true, i1 poison, i1 true, i1 false>, <4 x i32> %a, <4 x i32> %b
  ret <4 x i32> %r
}

; ir: ret <4 x i1> %m
define <4 x i1> @widened(<4 x i1> %m) {
  %wide = zext <4 x i1> %m to <4 x i32>
  %again = trunc <4 x i32> %wide to <4 x i1>
  ret <4 x i1> %again
}

; remark: missed mask-simplify not-a-mask
define <4 x i1> @from_bytes(<4 x i8> %bytes) {
  %wide = sext <4 x i8> %bytes to <4 x i32>
  %low = trunc <4 x i32> %wide to <4 x i1>
  ret <4 x i1> %low
}

; The top bit counts, and not whether the lane is zero.
; ir: ret i32 10
define i32 @query() {
  %floats = bitcast <4 x i32> <i32 1, i32 -2, i32 2147483647, i32 -2147483648> to <4 x float>
  %bits = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> %floats)
  ret i32 %bits
}

; ir: ret i4 3
define i4 @query_by_bitcast() {
  %mask = icmp slt <4 x i32> <i32 -1, i32 -1, i32 0, i32 0>, zeroinitializer
  %bits = bitcast <4 x i1> %mask to i4
  ret i4 %bits
}

; ir: ret <4 x float> %on
define <4 x float> @blend(<4 x float> %off, <4 x float> %on) {
  %r = call <4 x float> @llvm.x86.sse41.blendvps(<4 x float> %off, <4 x float> %on, <4 x float> splat (float 0xFFFFFFFFE0000000))
  ret <4 x float> %r
}

; ir: load <4 x i32>, ptr %p, align 4
; no-ir: call
define <4 x i32> @accesses(ptr %p, ptr %q) {
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr align 4 %q, <4 x i1> zeroinitializer)
  ret <4 x i32> %v
}
