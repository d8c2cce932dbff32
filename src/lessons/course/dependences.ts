import type { LessonDraft } from '../lesson';
import { byteLoop, loopInC } from '../programs/c';
import { AVX2, edited, has, lacks, NOT_UNROLLED, VECTORISED, vectorises, view } from '../view';

const avx2 = { targets: [AVX2], options: NOT_UNROLLED, stage: 'vectorize' };

const shiftedBy = (distance: number) => loopInC('void grow(int *a, long n)', `a[i + ${distance}] = a[i] * a[i];`);
const [distanceOne, distanceFour] = [1, 4].map(shiftedBy);
const addOverlapping = loopInC('void add(int *d, int *a, int *b, long n)', 'd[i] = a[i] + b[i];');
const histogram = byteLoop('void histogram(int *restrict bins, u8 *restrict a, long n)', 'bins[a[i]]++;');
const lookUp = loopInC(
  'void look_up(float *d, float *table, int *a, float k, long n)',
  'd[i] = table[a[i]] * 1.5f / k;',
);

export const dependences: LessonDraft = {
  id: 'dependences',
  title: 'Why a loop does not vectorise',
  summary: 'Dependences, overlap and run-time tests.',
  steps: [
    {
      title: 'Each iteration needs the last',
      text: `Iteration \`i\` writes \`a[i + 1]\`, and the very next iteration reads it. A vector loop would load eight elements before it had stored any, so seven of them would be stale.

That is a dependence of distance 1. The loop stays scalar, and the remark names both accesses.`,
      document: view(distanceOne, { ...avx2, front: ['remarks'], mark: ['a[i + 1]'] }),
      claims: [has('remarks', 'missed vectorize dependence'), lacks('remarks', VECTORISED)],
    },
    {
      title: 'Do it anyway',
      text: `The option \`ignore-overlap\` forces the vectoriser on. Lanewise runs the function before and after every pass, and the pass list now marks \`vectorize\` as changing the results.

Choose that mark to open the input that shows it, at the lane that differs.`,
      document: view(distanceOne, {
        ...avx2,
        options: { ...NOT_UNROLLED, 'vectorize.ignore-overlap': true },
        front: ['passes', 'lanes'],
      }),
      claims: [has('check', 'vectorize: differs')],
    },
    {
      title: 'A longer distance',
      text: `Here the value is needed four iterations later. Any four neighbouring iterations are independent, so four lanes are safe. AVX2 has room for eight, but gets four.

Change the 4 in the marked line to 2, and then to 8, and watch the lane count follow.`,
      document: view(distanceFour, { ...avx2, front: ['loops'], mark: ['a[i + 4]'] }),
      claims: [has('remarks', 'with 4 lanes'), has('remarks', 'A dependence allows at most 4 lanes')],
    },
    {
      title: 'When the compiler cannot know',
      text: `These three pointers come from the caller, and \`d\` might be \`a + 1\`. The compiler cannot tell, so it asks at run time: two tests choose between the vector and the scalar loop.

A remark offers to add \`restrict\`. Apply it, and the tests go. It is a promise: if the caller breaks it, the behaviour is undefined.`,
      document: view(addOverlapping, { ...avx2, front: ['remarks'] }),
      claims: [has('remarks', '2 run-time tests'), has('remarks', 'fix: Add restrict')],
    },
    {
      title: 'When no test can tell',
      text: 'The address of `bins[a[i]]` depends on the data. Two lanes might pick the same bin, and one increment would be lost. No test before the loop can rule that out, even with `restrict` everywhere.',
      document: view(histogram, { ...avx2, front: ['remarks'], mark: ['bins[a[i]]'] }),
      claims: [has('remarks', 'missed vectorize unknown-dependence'), lacks('remarks', VECTORISED)],
    },
  ],
  exercise: {
    title: 'A table that might be overwritten',
    text: 'This loop only reads its table, and yet it stays scalar. Find out what the compiler fears, and promise that it does not happen.',
    document: view(lookUp, { ...avx2, front: ['remarks'] }),
    goals: [vectorises, lacks('remarks', 'run-time test', { says: 'It needs no run-time test' })],
    hints: [
      'The store to `d[i]` might change `table`.',
      'One `restrict`, on the pointer that is written through, rules that out.',
    ],
    solution: view(edited(lookUp, ['*d,', '*restrict d,']), { ...avx2, front: ['remarks'] }),
  },
};
