import { example } from './example';

/** What a first visit opens. It has a file of its own, because it is part of the first load. */
export const firstExample = example({
  id: 'two-webs',
  group: 'Swaps on POWER8',
  title: 'Two swap webs',
  summary: 'One web loses its swaps; a call keeps the other’s.',
  c: `void two_webs(vector int *a, vector int *b, vector int *c) {
  *a += *b;
  show(*c);
}`,
  document: {
    settings: { targets: ['ppc64le-pwr8'] },
    selection: { stage: 'swap-removal' },
    source: `; Paste LLVM IR here, or edit this.
; POWER8 swaps a vector's halves at each
; load and store. Untick swap-removal to
; see all the swaps come back.

define void @two_webs(ptr %a, ptr %b, ptr %c) {
  ; Adding ignores the order of lanes,
  ; so these swaps can go.
  %x = load <4 x i32>, ptr %a
  %y = load <4 x i32>, ptr %b
  %sum = add <4 x i32> %x, %y
  store <4 x i32> %sum, ptr %a

  ; A callee expects its lanes in order,
  ; so this swap has to stay.
  %z = load <4 x i32>, ptr %c
  call void @show(<4 x i32> %z)
  ret void
}

declare void @show(<4 x i32>)
`,
  },
});
