; Swap webs go through AltiVec's intrinsics.
; targets: ppc64le-pwr8

@bytes = global <16 x i8> <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15>
@result = global <16 x i8> zeroinitializer

; The unpacks read the other half, and the pack exchanges its inputs.
; absent: xxswapd
; run: @scale(@bytes, @result, splat 20)
; run: @outcome() == <0, 20, 40, 60, 80, 100, 120, 127, 127, 127, 127, 127, 127, 127, 127, 127>
define void @scale(ptr %from, ptr %to, <8 x i16> %factor) {
  %x = load <16 x i8>, ptr %from, align 1
  %low = call <8 x i16> @llvm.ppc.altivec.vupklsb(<16 x i8> %x)
  %high = call <8 x i16> @llvm.ppc.altivec.vupkhsb(<16 x i8> %x)
  %low.scaled = mul <8 x i16> %low, %factor
  %high.scaled = mul <8 x i16> %high, %factor
  %y = call <16 x i8> @llvm.ppc.altivec.vpkshss(<8 x i16> %high.scaled, <8 x i16> %low.scaled)
  store <16 x i8> %y, ptr %to, align 1
  ret void
}

; The tables are in true order, and the result has that of the control.
; absent: xxswapd
; run: @look_up(@bytes, @result, <1, 2, 3, 4>)
; run: @outcome() == <0, 0, 0, 4, 0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1>
define void @look_up(ptr %from, ptr %to, <4 x i32> %table) {
  %control = load <16 x i8>, ptr %from, align 1
  %y = call <4 x i32> @llvm.ppc.altivec.vperm(<4 x i32> %table, <4 x i32> %table, <16 x i8> %control)
  store <4 x i32> %y, ptr %to, align 1
  ret void
}

; An AES round treats its columns alike, and so does a sigma that is the same in every lane.
; absent: xxswapd
define void @mix(ptr %state, ptr %key) {
  %x = load <2 x i64>, ptr %state, align 1
  %k = load <2 x i64>, ptr %key, align 1
  %y = call <2 x i64> @llvm.ppc.altivec.crypto.vcipher(<2 x i64> %x, <2 x i64> %k)
  %z = call <2 x i64> @llvm.ppc.altivec.crypto.vshasigmad(<2 x i64> %y, i32 1, i32 15)
  store <2 x i64> %z, ptr %state, align 1
  ret void
}

; expect: 2 times xxswapd
define void @uneven_sigma(ptr %state) {
  %x = load <2 x i64>, ptr %state, align 1
  %y = call <2 x i64> @llvm.ppc.altivec.crypto.vshasigmad(<2 x i64> %x, i32 1, i32 8)
  store <2 x i64> %y, ptr %state, align 1
  ret void
}

define <16 x i8> @outcome() {
  %r = load <16 x i8>, ptr @result
  ret <16 x i8> %r
}
