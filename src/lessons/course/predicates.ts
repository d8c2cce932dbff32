import type { LessonDraft } from '../lesson';
import { clampInPlace, conditionalStore, ifElse, nestedConditions } from '../programs/branches';
import { addArrays } from '../programs/loops';
import { AVX2, edited, has, lacks, NEON, NOT_UNROLLED, SVE, VECTORISED, view } from '../view';

const neon = { targets: [NEON], options: NOT_UNROLLED, stage: 'vectorize' };

export const predicates: LessonDraft = {
  id: 'predicates',
  title: 'Branches become masks',
  summary: 'Selects, predicates and SVE.',
  steps: [
    {
      title: 'Compute both, keep one',
      text: `Lanes cannot branch separately. So the vector loop computes both sides in every lane, and a mask picks between them.

The compare gives a \`<4 x i1>\`, and the phi becomes a \`select\`. On NEON the mask comes from \`cmgt\`, which sets each lane to all ones or all zeros.`,
      document: view(ifElse, {
        ...neon,
        disabled: ['simplify-cfg'],
        mark: ['%positive =', '%y = phi'],
        front: ['diff', 'assembly'],
      }),
      claims: [has('ir', 'select <4 x i1>'), has('asm', 'cmgt')],
    },
    {
      title: 'A store cannot be taken back',
      text: `A multiplication in the wrong lane does no harm, but a store does: that element may not exist, or may belong to another thread.

NEON has no store that skips lanes, so the loop stays scalar there. AVX2 has one, \`vpmaskmovd\`. Compare the verdicts in Loops.`,
      document: view(conditionalStore, { ...neon, targets: [NEON, AVX2], front: ['loops'], mark: ['store i32'] }),
      claims: [has('remarks', 'missed vectorize no-masked-access'), has('asm', 'vpmaskmovd', { target: AVX2 })],
    },
    {
      title: 'The tail is a mask too',
      text: `On SVE nearly every instruction takes a predicate register. \`whilelo\` switches on the lanes whose index is below \`n\`, so the last trip just has some lanes off, and there is no scalar loop.

The code never says how long a vector is. \`vscale\` is 1 on a 128-bit machine and 4 on a 512-bit one.`,
      document: view(addArrays, { targets: [SVE], stage: 'vectorize', front: ['diff', 'assembly'] }),
      claims: [has('asm', 'whilelo'), has('ir', '<vscale x 4 x i32>'), lacks('ir', 'load i32')],
    },
    {
      title: 'A predicate for each block',
      text: `Nested conditions just combine. Loops shows each block beside its predicate: the division runs under \`active ∧ %nonzero ∧ %large\`.

A division by zero is undefined even in a lane that nobody wants, so the lanes that are off divide by 1.`,
      document: view(nestedConditions, { targets: [SVE], stage: 'vectorize', front: ['loops'], mark: ['udiv'] }),
      claims: [
        has('stage:vectorize', 'splat (i32 1)'),
        has('asm', 'udiv'),
        has('predicates', 'active ∧ %nonzero ∧ %large'),
      ],
    },
  ],
  exercise: {
    title: 'Store in every lane',
    text: 'You know something that the compiler does not: writing an element of `a` back unchanged is harmless. Use that to make this loop vectorise on NEON.',
    document: view(clampInPlace, { ...neon, front: ['remarks'] }),
    goals: [has('remarks', VECTORISED, { target: NEON, says: 'The loop is vectorised for NEON' })],
    hints: [
      'Make the store unconditional, and the value conditional.',
      'In `join`, add `%y = phi i32 [ 0, %then ], [ %x, %loop ]` and store `%y` there instead.',
    ],
    solution: view(
      edited(
        clampInPlace,
        ['  store i32 0, ptr %x.p\n', ''],
        ['join:\n', 'join:\n  %y = phi i32 [ 0, %then ], [ %x, %loop ]\n  store i32 %y, ptr %x.p\n'],
      ),
      neon,
    ),
  },
};
