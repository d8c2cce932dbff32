; targets: x86_64-avx512

; expect: /vaddps .*\{%k\d\}\n/
define <16 x float> @merges(<16 x float> %a, <16 x float> %b) {
  %less = fcmp olt <16 x float> %a, %b
  %sum = fadd <16 x float> %a, %b
  %r = select <16 x i1> %less, <16 x float> %sum, <16 x float> %a
  ret <16 x float> %r
}

; expect: 1 times vpternlog
; absent: vpxor
define <16 x i32> @three_way(<16 x i32> %a, <16 x i32> %b, <16 x i32> %c) {
  %both = and <16 x i32> %a, %b
  %r = xor <16 x i32> %both, %c
  ret <16 x i32> %r
}

; expect: {1to16}
define <16 x i32> @broadcasts(<16 x i32> %a) {
  %r = add <16 x i32> %a, splat (i32 1000)
  ret <16 x i32> %r
}

; The last iterations run under a mask, so there is no scalar loop.
; expect: kmov
; absent: vmulss
define void @scale(ptr noalias %a, float %k, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p
  %y = fmul float %x, %k
  store float %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
