import { forwardedTree } from '../examples/polly';
import type { LessonDraft } from '../lesson';
import { loopInC } from '../programs/c';
import { separable } from '../programs/scalar';
import { edited, has, lacks, NEON, NOT_UNROLLED, VECTORISED, view } from '../view';

const neon = { targets: [NEON], options: NOT_UNROLLED };
const envelope = forwardedTree.document;

const entangled = loopInC(
  'void both(int *a, int *d, int *b, long n)',
  'a[i + 1] = a[i] * a[i] + 1;\nd[i] = b[i] * b[i];',
);

export const operandTrees: LessonDraft = {
  id: 'operand-trees',
  title: 'Operand trees and distribution',
  summary: 'Recomputing a value to set a loop free, after Polly.',
  steps: [
    {
      title: 'Two loops in one',
      text: `The first statement needs its own last result, so it must stay scalar. The second has nothing to do with it.

\`loop-distribute\` gives each a loop of its own, and the second then vectorises.`,
      document: view(separable, { ...neon, stage: 'loop-distribute', front: ['control-flow'] }),
      claims: [
        has('remarks', 'applied loop-distribute distributed'),
        has('remarks', VECTORISED),
        lacks('remarks', VECTORISED, { without: ['loop-distribute'] }),
      ],
    },
    {
      title: 'Tied by a scalar',
      text: `Polly sees a loop nest as statements that read and write arrays. That model is a SCoP, and its pane shows this one.

\`%level\` is computed in one statement and used in two others. It is one variable for all iterations, so the statements cannot be pulled apart. With \`forward-optree\` off, nothing vectorises.`,
      document: view(envelope, {
        ...neon,
        disabled: ['forward-optree'],
        stage: 'loop-distribute',
        front: ['scop'],
        mark: ['%level'],
      }),
      claims: [has('remarks', 'missed loop-distribute scalar-dependence'), lacks('remarks', VECTORISED)],
    },
    {
      title: 'Compute it again',
      text: `The operand tree of \`%level\` is a multiplication of a load. Nothing writes to \`in\`, so the load would give the same value later.

\`forward-optree\` copies the tree to where it is used. In the SCoP pane, compare before and after: the scalar dependence has gone.`,
      document: view(envelope, { ...neon, stage: 'forward-optree', front: ['scop'], mark: ['%level ='] }),
      claims: [has('remarks', 'applied forward-optree forwarded'), has('stage:forward-optree', 'fmul', { atLeast: 2 })],
    },
    {
      title: 'More work, less time',
      text: `Now the loop splits, and the part that writes \`out\` vectorises. The program multiplies more often than before, and is free to use lanes.

Order matters: \`cse\` would merge the copies again, which is why it comes after \`vectorize\`.`,
      document: view(envelope, { ...neon, stage: 'vectorize', front: ['loops'] }),
      claims: [has('remarks', 'applied loop-distribute distributed'), has('remarks', VECTORISED)],
    },
  ],
  exercise: {
    title: 'Untie them',
    text: 'As in the first step, one statement must stay scalar and the other need not. But this loop splits only behind a test for overlap, and a whole copy of it waits in case that fails. Make it split with no test.',
    document: view(entangled, { ...neon, stage: 'loop-distribute', front: ['remarks'] }),
    goals: [
      has('remarks', 'applied loop-distribute distributed', { says: 'The loop is distributed' }),
      has('remarks', VECTORISED, { says: 'One part is vectorised' }),
      lacks('remarks', 'loop-distribute may-alias', { says: 'No test for overlap is needed' }),
    ],
    hints: [
      'Distribution reorders the two statements, so they must not share memory.',
      'Make `a` a `restrict` pointer.',
    ],
    solution: view(edited(entangled, ['*a,', '*restrict a,']), { ...neon, stage: 'loop-distribute' }),
  },
};
