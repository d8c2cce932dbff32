import type { LessonDraft } from '../lesson';
import { invariantExit, longPolled, misaligned, shortLoop, shortPolled, triangular } from '../programs/scalar';
import { has, lacks, NEON, NOT_UNROLLED, VECTORISED, view } from '../view';

const targets = [NEON];

export const scalarLoops: LessonDraft = {
  id: 'scalar-loops',
  title: 'Scalar loop work',
  summary: 'Last values, peeling, unrolling, safepoints and alignment, after ART.',
  steps: [
    {
      title: 'Last values',
      text: `An induction is a variable whose value follows from the iteration number. \`%i\` is a linear one, and \`%sum\` a quadratic one.

Only the last \`%sum\` is used, so \`loop-induction\` computes it from \`n\` directly. Nothing is then left for the loop to do, and it goes.`,
      document: view(triangular, { targets, stage: 'loop-induction', mark: ['%sum.next = add'] }),
      claims: [
        has('remarks', 'applied loop-induction last-value'),
        has('remarks', 'applied loop-induction empty-loop'),
      ],
    },
    {
      title: 'Peeling an exit',
      text: `\`%stop\` never changes. If the loop survives its first iteration, it will never leave that way.

\`loop-peel\` copies the first iteration out in front, and drops the test from the rest. With one exit left, the vector loop tests nothing but its counter. Untick \`loop-peel\`, and each trip must ask whether a lane leaves.`,
      document: view(invariantExit, {
        targets,
        options: NOT_UNROLLED,
        stage: 'loop-peel',
        mark: ['br i1 %stop'],
        front: ['passes', 'diff'],
      }),
      claims: [
        has('remarks', 'applied loop-peel peeled'),
        has('remarks', VECTORISED),
        lacks('remarks', 'vectorize early-exits'),
        has('remarks', 'vectorize early-exits', { without: ['loop-peel'] }),
      ],
    },
    {
      title: 'Unrolling',
      text: 'Three iterations are not worth a counter and a branch. `loop-unroll` writes them out, and the first multiplication, of 0 by 10, folds away. ART does this when iterations times instructions is under 35.',
      document: view(shortLoop, { targets, stage: 'loop-unroll' }),
      claims: [
        has('remarks', 'applied loop-unroll fully-unrolled'),
        lacks('ir', 'phi'),
        has('ir', ' mul ', { atLeast: 2, atMost: 2 }),
      ],
    },
    {
      title: 'Safepoints',
      text: `A managed runtime must be able to stop a thread, so ART polls in every loop. Here the poll is the call to \`@lanewise.safepoint\`.

This loop runs no more than 128 instructions in all, so the collector can wait, and the poll goes.`,
      document: view(shortPolled, { targets, stage: 'safepoint-removal', mark: ['call void'] }),
      claims: [has('remarks', 'applied safepoint-removal removed'), lacks('ir', 'call void')],
    },
    {
      title: 'Peeling for alignment',
      text: `Some machines are slower on vectors that straddle a 16-byte boundary. \`a\` is aligned, but the loop starts at \`a[1]\`.

Each access votes for the number of scalar iterations that would align it. Three wins, so a peel loop runs three first. It rarely pays on today's machines, so this step forces it with \`peel=always\`.`,
      document: view(misaligned, {
        targets,
        options: { ...NOT_UNROLLED, 'vectorize.peel': 'always' },
        stage: 'vectorize',
        front: ['control-flow'],
      }),
      claims: [has('remarks', '3 scalar iterations first')],
    },
  ],
  exercise: {
    title: 'How long may the collector wait?',
    text: 'This loop runs 101 times, and keeps its poll. Read the remark, and get the poll removed by the pass, without editing the source.',
    document: view(longPolled, { targets, stage: 'safepoint-removal', front: ['passes', 'remarks'] }),
    goals: [has('remarks', 'applied safepoint-removal removed', { says: '`safepoint-removal` removes the poll' })],
    hints: [
      'The remark says how many instructions the loop may run.',
      'Open the options of `safepoint-removal` in the pass list, and raise `threshold` past that.',
    ],
    solution: view(longPolled, {
      targets,
      stage: 'safepoint-removal',
      options: { 'safepoint-removal.threshold': 1000 },
      front: ['passes', 'remarks'],
    }),
  },
};
