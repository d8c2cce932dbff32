; Where placement puts the swaps that must stay, and what absorbs the others.
; targets: ppc64le-pwr8
; passes: swap-removal

@data = global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8], align 16

; The argument is swapped before the loop, and the sum after it.
; expect: 2 times xxswapd
; remark: outside the loops
; run: @scaledSum(@data, <1, 10, 100, 1000>, 2) == <6, 80, 1000, 12000>
define <4 x i32> @scaledSum(ptr %p, <4 x i32> %k, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <4 x i32> [ zeroinitializer, %entry ], [ %more, %loop ]
  %at = getelementptr <4 x i32>, ptr %p, i64 %i
  %x = load <4 x i32>, ptr %at, align 4
  %scaled = mul <4 x i32> %x, %k
  %more = add <4 x i32> %sum, %scaled
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <4 x i32> %more
}

; absent: xxswapd
; expect: vupkhsw
; run: @widen(@data) == <1, 2>
define <2 x i64> @widen(ptr %p) {
  %x = load <4 x i32>, ptr %p, align 4
  %low = shufflevector <4 x i32> %x, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %y = sext <2 x i32> %low to <2 x i64>
  ret <2 x i64> %y
}

; absent: xxswapd
; expect: lvx
; run: @aligned(@data) == <1, 2, 3, 4>
define <4 x i32> @aligned(ptr %p) {
  %x = load <4 x i32>, ptr %p, align 16
  ret <4 x i32> %x
}

; absent: xxswapd
; run: @pooled() == <1, 20, 300, 4000>
define <4 x i32> @pooled() {
  ret <4 x i32> <i32 1, i32 20, i32 300, i32 4000>
}

; In a loop, a vperm with a hoisted control beats a merge and a swap.
; absent: /xxswapd|xxmrg/
; expect: vperm
; run: @interleave(@data, 2)
; run: @aligned(@data) == <1, 1, 2, 2>
define void @interleave(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr <4 x i32>, ptr %p, i64 %i
  %x = load <4 x i32>, ptr %at, align 4
  %y = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  store <4 x i32> %y, ptr %at, align 4
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
