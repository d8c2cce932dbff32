; targets: aarch64-sve
; passes: none

; expect: sub z0.s, p0/m, z0.s, z1.s
; absent: sel
define <vscale x 4 x i32> @merging(<vscale x 4 x i1> %m, <vscale x 4 x i32> %a, <vscale x 4 x i32> %b) {
  %difference = sub <vscale x 4 x i32> %a, %b
  %r = select <vscale x 4 x i1> %m, <vscale x 4 x i32> %difference, <vscale x 4 x i32> %a
  ret <vscale x 4 x i32> %r
}

; expect: ld1sb { z0.s }, p0/z, [x0, x2]
; expect: st1h { z0.s }, p0, [x1, x2, lsl #1]
; absent: sxt
define void @resizing(<vscale x 4 x i1> %m, ptr %from, ptr %to, i64 %i) {
  %p = getelementptr i8, ptr %from, i64 %i
  %q = getelementptr i16, ptr %to, i64 %i
  %bytes = call <vscale x 4 x i8> @llvm.masked.load.nxv4i8.p0(ptr %p, <vscale x 4 x i1> %m, <vscale x 4 x i8> poison)
  %halves = sext <vscale x 4 x i8> %bytes to <vscale x 4 x i16>
  call void @llvm.masked.store.nxv4i16.p0(<vscale x 4 x i16> %halves, ptr %q, <vscale x 4 x i1> %m)
  ret void
}

; expect: ld1w { z0.s }, p0/z, [x0, z0.s, sxtw #2]
define <vscale x 4 x float> @gather(<vscale x 4 x i1> %m, ptr %table, <vscale x 4 x i32> %i) {
  %wide = sext <vscale x 4 x i32> %i to <vscale x 4 x i64>
  %p = getelementptr float, ptr %table, <vscale x 4 x i64> %wide
  %r = call <vscale x 4 x float> @llvm.masked.gather.nxv4f32.nxv4p0(<vscale x 4 x ptr> %p, <vscale x 4 x i1> %m, <vscale x 4 x float> poison)
  ret <vscale x 4 x float> %r
}

; expect: udot z0.s, z1.b, z2.b
define <vscale x 4 x i32> @dot(<vscale x 4 x i32> %sum, <vscale x 16 x i8> %a, <vscale x 16 x i8> %b) {
  %x = zext <vscale x 16 x i8> %a to <vscale x 16 x i32>
  %y = zext <vscale x 16 x i8> %b to <vscale x 16 x i32>
  %product = mul <vscale x 16 x i32> %x, %y
  %r = call <vscale x 4 x i32> @llvm.vector.partial.reduce.add.nxv4i32.nxv16i32(<vscale x 4 x i32> %sum, <vscale x 16 x i32> %product)
  ret <vscale x 4 x i32> %r
}

; expect: ld3w
define <vscale x 4 x i32> @green(ptr %p) {
  %pixels = load <vscale x 12 x i32>, ptr %p, align 4
  %planes = call { <vscale x 4 x i32>, <vscale x 4 x i32>, <vscale x 4 x i32> } @llvm.vector.deinterleave3.nxv12i32(<vscale x 12 x i32> %pixels)
  %r = extractvalue { <vscale x 4 x i32>, <vscale x 4 x i32>, <vscale x 4 x i32> } %planes, 1
  ret <vscale x 4 x i32> %r
}

; expect: cntw x0, all, mul #3
define i64 @lanes() {
  %vscale = call i64 @llvm.vscale.i64()
  %r = mul i64 %vscale, 12
  ret i64 %r
}

; expect: /movprfx z\d+, z\d+\s+mul/
define <vscale x 4 x i32> @both_inputs_live_on(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b) {
  %product = mul <vscale x 4 x i32> %a, %b
  %mixed = xor <vscale x 4 x i32> %product, %a
  %r = sub <vscale x 4 x i32> %mixed, %b
  ret <vscale x 4 x i32> %r
}
