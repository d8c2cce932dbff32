import type { LessonDraft } from '../lesson';
import { allOnSelect, constantQuery, hiddenMask, widenedMask } from '../programs/vectors';
import { edited, has, lacks, SSE4, view } from '../view';

const sse4 = { targets: [SSE4], stage: 'mask-simplify' };

export const masks: LessonDraft = {
  id: 'masks',
  title: 'Known masks',
  summary: 'Masks that can be settled at compile time, after ISPC.',
  steps: [
    {
      title: 'All on',
      text: `ISPC compiles every statement under a mask of the lanes that are running. After inlining, that mask is often a constant.

This one is on in every lane that has a value; a \`poison\` lane may go either way. So the \`select\` is just its first operand. Change one \`true\` to \`false\`, and read the remark.`,
      document: view(allOnSelect, { ...sse4, front: ['remarks'], mark: ['select'] }),
      claims: [has('remarks', 'applied mask-simplify uniform-mask'), lacks('stage:mask-simplify', 'select')],
    },
    {
      title: 'There and back again',
      text: `ISPC keeps masks as 32-bit lanes, because SSE does. So a compare is extended, and then truncated again for the \`select\`. The pair cancels.

It does so only because \`%less\` has \`i1\` lanes. From wider ones, \`trunc\` would keep the lowest bit, which says nothing about being on.`,
      document: view(widenedMask, { ...sse4, mark: ['sext', 'trunc'] }),
      claims: [has('remarks', 'applied mask-simplify widened-mask'), lacks('stage:mask-simplify', 'trunc')],
    },
    {
      title: 'Asking about a mask',
      text: `\`movmsk\` gathers the top bit of each lane into an integer, so that scalar code can ask whether all or any are on. These four lanes are negative, so the answer is 15.

Press the down arrow in the pass list. \`simplify\` settles the compare, and \`simplify-cfg\` removes the slow path.`,
      document: view(constantQuery, { ...sse4, mark: ['movmsk'], front: ['passes', 'diff'] }),
      claims: [
        has('stage:mask-simplify', 'i32 15, 15'),
        lacks('stage:simplify', 'icmp'),
        lacks('stage:simplify-cfg', 'masked_store'),
      ],
    },
  ],
  exercise: {
    title: 'A mask in disguise',
    text: 'SSE4 has no masked store, so this one becomes four tests and four branches. But its mask is always the same. Work out what it is, and let the compiler see it.',
    document: view(hiddenMask, { ...sse4, mark: ['%mask ='], front: ['assembly'] }),
    goals: [has('remarks', 'applied mask-simplify uniform-mask', { says: '`mask-simplify` folds the store' })],
    hints: ['Can an odd number equal an even one?', 'Pass `splat (i1 true)` in place of `%mask`.'],
    solution: view(edited(hiddenMask, ['<4 x i1> %mask)', '<4 x i1> splat (i1 true))']), {
      ...sse4,
      front: ['assembly'],
    }),
  },
};
