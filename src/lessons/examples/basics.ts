import { DATA_LAYOUT } from '../programs/program';
import { example } from './example';

export const saxpy = example({
  id: 'saxpy',
  group: 'Loops',
  title: 'saxpy on three machines',
  summary: 'One scalar loop becomes a vector loop on POWER8, NEON and AVX2.',
  c: `void saxpy(float *restrict y, const float *restrict x, float a, long n) {
  for (long i = 0; i < n; i++) y[i] += a * x[i];
}`,
  document: {
    settings: { targets: ['ppc64le-pwr8', 'aarch64-neon', 'x86_64-avx2'] },
    selection: { stage: 'vectorize' },
    front: ['assembly'],
    source: `; y[i] += a * x[i]
define void @saxpy(ptr noalias %y, ptr noalias %x, float %a, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %xp = getelementptr float, ptr %x, i64 %i
  %yp = getelementptr float, ptr %y, i64 %i
  %xi = load float, ptr %xp
  %yi = load float, ptr %yp
  %ax = fmul float %a, %xi
  %sum = fadd float %yi, %ax
  store float %sum, ptr %yp
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

${DATA_LAYOUT}
`,
  },
});

export const floatSum = example({
  id: 'float-sum',
  group: 'Loops',
  title: 'A float sum that stays scalar',
  summary: 'Vectorising would reorder the additions. The remark offers the edit that allows it.',
  c: `float sum(const float *x) {
  float total = 0;
  for (long i = 0; i < 1024; i++) total += x[i];
  return total;
}`,
  document: {
    settings: { targets: ['x86_64-avx2'] },
    selection: { stage: 'vectorize' },
    front: ['remarks'],
    source: `; total += x[i], in order
define float @sum(ptr %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi float [ 0.0, %entry ], [ %new, %loop ]
  %p = getelementptr float, ptr %x, i64 %i
  %xi = load float, ptr %p
  %new = fadd float %total, %xi
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 1024
  br i1 %more, label %loop, label %done

done:
  ret float %new
}

${DATA_LAYOUT}
`,
  },
});

export const unoptimised = example({
  id: 'unoptimised',
  group: 'Clean-up',
  title: 'From -O0 to registers',
  summary: 'Variables leave the stack, and a branch becomes a select.',
  c: `int larger(int a, int b) {
  int result;
  if (a > b) result = a; else result = b;
  return result * 8;
}`,
  document: {
    selection: { stage: 'mem2reg' },
    front: ['diff'],
    source: `define i32 @larger(i32 %0, i32 %1) {
  %3 = alloca i32
  %4 = alloca i32
  %5 = alloca i32
  store i32 %0, ptr %3
  store i32 %1, ptr %4
  %6 = load i32, ptr %3
  %7 = load i32, ptr %4
  %8 = icmp sgt i32 %6, %7
  br i1 %8, label %9, label %11

9:
  %10 = load i32, ptr %3
  store i32 %10, ptr %5
  br label %13

11:
  %12 = load i32, ptr %4
  store i32 %12, ptr %5
  br label %13

13:
  %14 = load i32, ptr %5
  %15 = mul nsw i32 %14, 8
  ret i32 %15
}

${DATA_LAYOUT}
`,
  },
});

export const interleave = example({
  id: 'interleave',
  group: 'Shuffles and masks',
  title: 'Eight moves, one shuffle',
  summary: 'A chain of extracts and inserts becomes one instruction.',
  c: `v4si interleave(v4si a, v4si b) {
  return (v4si){a[0], b[0], a[1], b[1]};
}`,
  document: {
    settings: { targets: ['ppc64le-pwr8', 'aarch64-neon', 'x86_64-sse4'] },
    selection: { stage: 'shuffle-remat' },
    front: ['diff'],
    source: `define <4 x i32> @interleave(<4 x i32> %a, <4 x i32> %b) {
  %a0 = extractelement <4 x i32> %a, i32 0
  %b0 = extractelement <4 x i32> %b, i32 0
  %a1 = extractelement <4 x i32> %a, i32 1
  %b1 = extractelement <4 x i32> %b, i32 1
  %v0 = insertelement <4 x i32> poison, i32 %a0, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %b0, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %a1, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %b1, i32 3
  ret <4 x i32> %v3
}

${DATA_LAYOUT}
`,
  },
});

export const knownMask = example({
  id: 'known-mask',
  group: 'Shuffles and masks',
  title: 'A mask that is all on',
  summary: 'Once the mask is known, the select and the test for active lanes fold away.',
  c: `v4sf blend(v4sf old, v4sf new) {
  v4si mask = {-1, -1, -1, -1};
  return any(mask) ? select(mask, new, old) : old;
}`,
  document: {
    settings: { targets: ['x86_64-sse4'] },
    selection: { stage: 'mask-simplify' },
    front: ['diff'],
    source: `define <4 x float> @blend(<4 x float> %old, <4 x float> %new) {
entry:
  %bits = bitcast <4 x i1> splat (i1 true) to i4
  %any = icmp ne i4 %bits, 0
  br i1 %any, label %some, label %none

some:
  %r = select <4 x i1> splat (i1 true), <4 x float> %new, <4 x float> %old
  ret <4 x float> %r

none:
  ret <4 x float> %old
}

${DATA_LAYOUT}
`,
  },
});

export const twoWebs = example({
  id: 'two-webs',
  group: 'Swaps on POWER8',
  title: 'Two swap webs',
  summary: 'One web loses its swaps; a returned vector keeps the other’s.',
  c: `vector int webs(vector int *a, vector int *b) {
  *a += *b;
  return *b;
}`,
  document: {
    settings: { targets: ['ppc64le-pwr8'] },
    selection: { stage: 'swap-removal' },
    front: ['swap-webs'],
    source: `; POWER8 swaps a vector's halves at each
; load and store. Untick swap-removal to
; see all the swaps come back.

define <4 x i32> @webs(ptr %a, ptr %b) {
  ; Adding ignores the order of lanes,
  ; so these swaps can go.
  %x = load <4 x i32>, ptr %a
  %y = load <4 x i32>, ptr %b
  %sum = add <4 x i32> %x, %y
  store <4 x i32> %sum, ptr %a

  ; The caller expects the lanes in order,
  ; so this swap has to stay.
  %z = load <4 x i32>, ptr %b, align 4
  ret <4 x i32> %z
}

target datalayout = "e-m:e-i64:64-n32:64"
`,
  },
});
