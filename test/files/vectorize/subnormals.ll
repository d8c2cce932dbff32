; NEON on Armv7 takes subnormal floats as zero.
; targets: armv7

; remark: subnormals
; no-ir: x float>
define void @exact(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds float, ptr %p, i32 %i
  %x = load float, ptr %at
  %y = fmul float %x, 3.0
  store float %y, ptr %at
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, 1024
  br i1 %more, label %loop, label %done
done:
  ret void
}

; expect: vmul.f32 q
define void @fast(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds float, ptr %p, i32 %i
  %x = load float, ptr %at
  %y = fmul fast float %x, 3.0
  store float %y, ptr %at
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, 1024
  br i1 %more, label %loop, label %done
done:
  ret void
}

; run: @written(<0x36A0000000000000, 1.0, 2.0, 3.0>) == <0x36B0000000000000, 2.0, 4.0, 6.0>
define <4 x float> @written(<4 x float> %v) {
  %twice = fadd <4 x float> %v, %v
  ret <4 x float> %twice
}
