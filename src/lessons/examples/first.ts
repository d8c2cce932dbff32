import { example } from './example';

/** What a first visit opens. It has a file of its own, because it is part of the first load. */
export const firstExample = example({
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
    source: `; Paste LLVM IR here, or edit this.
; POWER8 swaps a vector's halves at each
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
