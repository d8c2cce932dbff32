import type { LessonDraft } from '../lesson';
import { floatDot, intSum, maximum, strictFloatSum } from '../programs/loops';
import { edited, has, lacks, NEON, NOT_UNROLLED, SVE, VECTORISED, view } from '../view';

const neon = { targets: [NEON], options: NOT_UNROLLED, stage: 'vectorize' };

export const reductions: LessonDraft = {
  id: 'reductions',
  title: 'Reductions',
  summary: 'Sums across lanes, and why floats are different.',
  steps: [
    {
      title: 'Four partial sums',
      text: `Every iteration needs the \`%sum\` of the one before, which looks like a dependence. But integer addition can be done in any order.

So each lane keeps a sum of its own. After the loop, \`llvm.vector.reduce.add\` adds the four together; NEON has one instruction for that, \`addv\`.`,
      document: view(intSum, { ...neon, mark: ['%sum.next = add'], front: ['diff', 'assembly'] }),
      claims: [has('ir', 'phi <4 x i32>'), has('ir', '@llvm.vector.reduce.add'), has('asm', 'addv')],
    },
    {
      title: 'Not only sums',
      text: 'Any operation whose order does not matter will do. `simplify` has turned this compare and select into `llvm.smax`, so each of eight lanes keeps its own maximum, and `smaxv` picks the greatest.',
      document: view(maximum, { ...neon, mark: ['%sum.next = select'], front: ['diff', 'assembly'] }),
      claims: [has('stage:simplify', '@llvm.smax'), has('remarks', 'with 8 lanes'), has('asm', 'smaxv')],
    },
    {
      title: 'Floats round',
      text: `A float addition rounds its result, so the order does matter: in \`float\`, (1e8 + 1) − 1e8 is 0, but (1e8 − 1e8) + 1 is 1.

So the same sum stays scalar when it adds floats. The remark points at the \`fadd\`.`,
      document: view(strictFloatSum, { ...neon, front: ['remarks'], mark: ['fadd'] }),
      claims: [has('remarks', 'missed vectorize float-order'), lacks('remarks', VECTORISED)],
    },
    {
      title: 'See it differ',
      text: 'The option `reorder-floats` splits the sum among lanes regardless. The check of each pass finds an input whose result changes. Choose the mark beside `vectorize` to see how far.',
      document: view(strictFloatSum, {
        ...neon,
        options: { ...NOT_UNROLLED, 'vectorize.reorder-floats': true },
        front: ['passes', 'lanes'],
      }),
      claims: [has('check', 'vectorize: differs')],
    },
    {
      title: 'In order, on SVE',
      text: 'SVE has `fadda`, which adds the lanes to a scalar one after another. It keeps the order, so it needs no permission. The loads go a vector at a time, though the additions still wait for each other.',
      document: view(strictFloatSum, { ...neon, targets: [SVE], mark: ['fadd'], front: ['assembly'] }),
      claims: [has('asm', 'fadda'), has('remarks', 'ordered float sum')],
    },
  ],
  exercise: {
    title: 'Give permission',
    text: 'Make this dot product vectorise on NEON. Give the compiler the one permission that it needs, and not all of `fast`.',
    document: view(floatDot, { ...neon, front: ['remarks'] }),
    goals: [
      has('remarks', VECTORISED, { target: NEON, says: 'The loop is vectorised for NEON' }),
      lacks('stage:input', ' fast ', { says: 'No instruction is marked `fast`' }),
    ],
    hints: [
      'Only one of the two float instructions is reordered.',
      'Write `fadd reassoc float`. It is what `-fassociative-math` gives.',
    ],
    solution: view(edited(floatDot, ['fadd float', 'fadd reassoc float']), neon),
  },
};
