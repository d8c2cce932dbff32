; Each reason for which classic mode rejects a web, and what it adjusts instead.
; targets: ppc64le-pwr8
; passes: swap-removal
; set: swap-removal.mode=classic

; absent: xxswapd
; expect: /xxspltw \S+ \S+ 0/
; remark: applied swap-removal swaps-removed
define void @splat(ptr %p) {
  %x = load <4 x i32>, ptr %p, align 4
  %y = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 1, i32 1, i32 1, i32 1>
  %z = add <4 x i32> %x, %y
  store <4 x i32> %z, ptr %p, align 4
  ret void
}

; absent: xxswapd
define void @widening(ptr %p, double %d) {
  %x = load <2 x double>, ptr %p, align 8
  %y = insertelement <2 x double> %x, double %d, i32 0
  store <2 x double> %y, ptr %p, align 8
  ret void
}

; expect: 1 times xxswapd
; remark: because the program itself exchanges the halves
define void @wanted(ptr %p) {
  %x = load <2 x double>, ptr %p, align 8
  %y = shufflevector <2 x double> %x, <2 x double> poison, <2 x i32> <i32 1, i32 0>
  store <2 x double> %y, ptr %p, align 8
  ret void
}

; expect: 2 times xxswapd
; remark: /physical-register: .*the argument %k arrives in v2/
define void @argument(ptr %p, <4 x i32> %k) {
  %x = load <4 x i32>, ptr %p, align 4
  %y = add <4 x i32> %x, %k
  store <4 x i32> %y, ptr %p, align 4
  ret void
}

; remark: /partial-register: .*mfvsrd reads only the upper half/
define i64 @scalar(ptr %p) {
  %x = load <2 x i64>, ptr %p, align 8
  %y = add <2 x i64> %x, %x
  %z = extractelement <2 x i64> %y, i32 1
  ret i64 %z
}

; remark: /lane-sensitive: .*xxmrglw/
define void @merge(ptr %p) {
  %x = load <4 x i32>, ptr %p, align 4
  %y = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  store <4 x i32> %y, ptr %p, align 4
  ret void
}

; remark: /non-swapping-access: .*lvx/
define void @unswapped(ptr %p) {
  %x = call <4 x i32> @llvm.ppc.altivec.lvx(ptr %p)
  store <4 x i32> %x, ptr %p, align 4
  ret void
}

; remark: load-without-swap
define void @bigEndianLoad(ptr %p) {
  %x = call <2 x double> @llvm.ppc.vsx.lxvd2x.be(ptr %p)
  %y = fadd <2 x double> %x, %x
  store <2 x double> %y, ptr %p, align 8
  ret void
}

; remark: store-without-swap
define void @bigEndianStore(ptr %p) {
  %x = load <2 x double>, ptr %p, align 8
  %y = fadd <2 x double> %x, %x
  call void @llvm.ppc.vsx.stxvd2x.be(<2 x double> %y, ptr %p)
  ret void
}

; One swap would look removable from both sides.
; expect: 1 times xxswapd
; remark: swap-shared
define void @shared(ptr %p) {
  %x = call <2 x double> @llvm.ppc.vsx.lxvd2x.be(ptr %p)
  store <2 x double> %x, ptr %p, align 8
  ret void
}
