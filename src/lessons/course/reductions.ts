import type { LessonDraft } from '../lesson';
import { floatSum, loopInC, REASSOCIATE, withPreamble } from '../programs/c';
import { has, lacks, NEON, NOT_UNROLLED, SVE, VECTORISED, view, within } from '../view';

const neon = { targets: [NEON], options: NOT_UNROLLED, stage: 'vectorize' };

const intSum = loopInC('int total(int *a, long n)', 'sum += a[i];', 'int sum = 0');
const maximum = loopInC('short maximum(short *a, long n)', 'if (a[i] > most)\n  most = a[i];', 'short most = -32768');
const floatDot = loopInC('float dot(float *a, float *b, long n)', 'sum += a[i] * b[i];', 'float sum = 0');

export const reductions: LessonDraft = {
  id: 'reductions',
  title: 'Reductions',
  summary: 'Sums across lanes, and why floats are different.',
  steps: [
    {
      title: 'Four partial sums',
      text: `Every iteration needs the \`sum\` of the one before, which looks like a dependence. But integer addition can be done in any order.

So each lane keeps a sum of its own. After the loop, the four are added together, which is called a reduction. NEON has one instruction for that, \`addv\`.`,
      document: view(intSum, { ...neon, mark: ['sum += a[i]'], front: ['assembly'] }),
      claims: [has('ir', 'phi <4 x i32>'), has('ir', '@llvm.vector.reduce.add'), has('asm', 'addv')],
    },
    {
      title: 'Not only sums',
      text: 'Any operation whose order does not matter will do. This `if` is a maximum, so each of eight lanes keeps its own with `smax`, and `smaxv` picks the greatest.',
      document: view(maximum, { ...neon, mark: ['most = a[i]'], front: ['assembly'] }),
      claims: [has('asm', 'smax v'), has('remarks', 'with 8 lanes'), has('asm', 'smaxv')],
    },
    {
      title: 'Floats round',
      text: `A float addition rounds its result, so the order does matter: in \`float\`, (1e8 + 1) − 1e8 is 0, but (1e8 − 1e8) + 1 is 1.

So the same sum stays scalar when it adds floats. The remark points at the addition.`,
      document: view(floatSum, { ...neon, front: ['remarks'], mark: ['sum += a[i]'] }),
      claims: [has('remarks', 'missed vectorize float-order'), lacks('remarks', VECTORISED)],
    },
    {
      title: 'See it differ',
      text: 'The option `reorder-floats` splits the sum among lanes regardless. The check of each pass finds an input whose result changes. Choose the mark beside `vectorize` to see how far.',
      document: view(floatSum, {
        ...neon,
        options: { ...NOT_UNROLLED, 'vectorize.reorder-floats': true },
        front: ['passes', 'lanes'],
      }),
      claims: [has('check', 'vectorize: differs')],
    },
    {
      title: 'In order, on SVE',
      text: 'SVE has `fadda`, which adds the lanes to a scalar one after another. It keeps the order, so it needs no permission. The loads go a vector at a time, though the additions still wait for each other.',
      document: view(floatSum, { ...neon, targets: [SVE], mark: ['sum += a[i]'], front: ['assembly'] }),
      claims: [has('asm', 'fadda'), has('remarks', 'ordered float sum')],
    },
  ],
  exercise: {
    title: 'Give permission',
    text: 'Make this dot product vectorise on NEON. Give the compiler the one permission that it needs, and not all of `-ffast-math`.',
    document: view(floatDot, { ...neon, front: ['remarks'] }),
    goals: [
      has('remarks', VECTORISED, { target: NEON, says: 'The loop is vectorised for NEON' }),
      lacks('stage:input', ' fast ', { says: 'It does without `-ffast-math`' }),
      within(1, NEON),
    ],
    hints: [
      'Only the order of the additions is in the way, and the remark offers an edit.',
      `Put \`${REASSOCIATE}\` above the function.`,
    ],
    solution: view(withPreamble(REASSOCIATE, floatDot), { ...neon, front: ['remarks'] }),
  },
};
