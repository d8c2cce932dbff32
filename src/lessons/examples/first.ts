import { example } from './example';

/** What a first visit opens. It has a file of its own, because it is part of the first load. It names no target. */
export const firstExample = example({
  id: 'mix',
  group: 'Start here',
  title: 'Mix two signals',
  summary: 'A scalar loop becomes a vector loop, and then loses the swaps that POWER8 puts around it.',
  c: `void mix(float *restrict x, const float *y, size_t n) {
  size_t i = 0;
  do x[i] += y[i]; while (++i < n);
}`,
  document: {
    source: `; Lanewise is a vectorising compiler.
; Edit this loop, or paste your own over it.
;
;   do x[i] += y[i]; while (++i < n);

define void @mix(ptr noalias %x, ptr %y, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr float, ptr %x, i64 %i
  %q = getelementptr float, ptr %y, i64 %i
  %a = load float, ptr %p
  %b = load float, ptr %q
  %sum = fadd float %a, %b
  store float %sum, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

target datalayout = "e-m:e-i64:64-n32:64"
`,
  },
});
