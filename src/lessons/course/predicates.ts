import type { LessonDraft } from '../lesson';
import { addArrays, keepPositive, loopInC } from '../programs/c';
import { AVX2, edited, has, lacks, NEON, NOT_UNROLLED, SVE, VECTORISED, view } from '../view';

const neon = { targets: [NEON], options: NOT_UNROLLED, stage: 'vectorize' };

const ifElse = loopInC(
  'void choose(int *restrict d, int *a, long n)',
  'if (a[i] > 0)\n  d[i] = a[i] * 3;\nelse\n  d[i] = 7;',
);
const nestedConditions = loopInC(
  'void scale_down(unsigned *restrict d, unsigned *a, long n)',
  'if (a[i] != 0)\n  if (d[i] > 100)\n    d[i] /= a[i];',
);
const clampInPlace = loopInC('void clamp(int *a, long n)', 'if (a[i] < 0)\n  a[i] = 0;');

export const predicates: LessonDraft = {
  id: 'predicates',
  title: 'Branches become masks',
  summary: 'Selects, predicates and SVE.',
  steps: [
    {
      title: 'Compute both, keep one',
      text: `Lanes cannot branch separately. So the vector loop computes both sides in every lane, and a mask picks between them.

On NEON the mask comes from \`cmgt\`, which sets each lane to all ones or all zeros.`,
      document: view(ifElse, {
        ...neon,
        mark: ['if ('],
        front: ['assembly'],
      }),
      claims: [has('ir', 'select <4 x i1>'), has('asm', 'cmgt')],
    },
    {
      title: 'A store cannot be taken back',
      text: `A multiplication in the wrong lane does no harm, but a store does: that element may not exist, or may belong to another thread.

NEON has no store that skips lanes, so the loop stays scalar there. AVX2 has one, \`vpmaskmovd\`. Compare the verdicts in Loops.`,
      document: view(keepPositive, { ...neon, targets: [NEON, AVX2], front: ['loops'], mark: ['d[i] ='] }),
      claims: [has('remarks', 'missed vectorize no-masked-access'), has('asm', 'vpmaskmovd', { target: AVX2 })],
    },
    {
      title: 'The tail is a mask too',
      text: `On SVE nearly every instruction takes a mask, in a predicate register. \`whilelo\` switches on the lanes whose index is below \`n\`, so the last trip just has some lanes off, and there is no scalar loop.

The code never says how long a vector is, and the verdict counts its lanes in \`vscale\`. That is 1 on a 128-bit machine and 4 on a 512-bit one.`,
      document: view(addArrays, { targets: [SVE], stage: 'vectorize', front: ['assembly'] }),
      claims: [has('asm', 'whilelo'), has('ir', '<vscale x 4 x i32>'), lacks('ir', 'load i32')],
    },
    {
      title: 'A predicate for each block',
      text: `Nested conditions just combine. Loops shows each block beside its predicate: the division runs under \`active ∧ a[i] != 0 ∧ d[i] > 100\`.

A division by zero is undefined even in a lane that nobody wants, so the lanes that are off divide by 1.`,
      document: view(nestedConditions, { targets: [SVE], stage: 'vectorize', front: ['loops'], mark: ['/='] }),
      claims: [
        has('stage:vectorize', 'splat (i32 1)'),
        has('asm', 'udiv'),
        has('predicates', 'active ∧ a[i] != 0 ∧ d[i] > 100'),
      ],
    },
  ],
  exercise: {
    title: 'Store in every lane',
    text: 'You know something that the compiler does not: writing an element of `a` back unchanged is harmless. Use that to make this loop vectorise on NEON.',
    document: view(clampInPlace, { ...neon, front: ['remarks'] }),
    goals: [has('remarks', VECTORISED, { target: NEON, says: 'The loop is vectorised for NEON' })],
    hints: ['Make the store unconditional, and the value conditional.', 'Write `a[i] = a[i] < 0 ? 0 : a[i];`.'],
    solution: view(edited(clampInPlace, [/if .*\n.*/, 'a[i] = a[i] < 0 ? 0 : a[i];']), { ...neon, front: ['remarks'] }),
  },
};
