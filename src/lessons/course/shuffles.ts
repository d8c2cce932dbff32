import type { LessonDraft } from '../lesson';
import { obscureReverse, oddShuffle, threeSources, zipByHand } from '../programs/vectors';
import { edited, has, hasExactly, lacks, NEON, POWER9, SSE4, view } from '../view';

const neon = { targets: [NEON], stage: 'shuffle-remat' };

export const shuffles: LessonDraft = {
  id: 'shuffles',
  title: 'Shuffles',
  summary: 'From insert chains to one instruction, after Subzero.',
  steps: [
    {
      title: 'Lane by lane',
      text: `PNaCl's portable IR had no shuffle, so its front end wrote each one as extracts and inserts. C that builds a vector from lanes looks the same.

With \`shuffle-remat\` off, the lanes move one at a time.`,
      document: view(zipByHand, {
        ...neon,
        passes: ['shuffle-remat', 'dce'],
        disabled: ['shuffle-remat'],
        front: ['assembly'],
      }),
      claims: [hasExactly(4, 'ir', 'insertelement'), lacks('asm', 'zip1')],
    },
    {
      title: 'One shuffle',
      text: `Subzero's pass follows the chain back from its last insert, and notes where each lane came from. Lanes of \`%a\` are numbered 0 to 3, and those of \`%b\` 4 to 7, so the mask is 0, 4, 1, 5.

Each machine has an instruction for this one: \`zip1\`, \`punpckldq\` and \`xxmrglw\`.`,
      document: view(zipByHand, { ...neon, targets: [NEON, SSE4, POWER9], front: ['diff', 'assembly'] }),
      claims: [
        has('ir', '<i32 0, i32 4, i32 1, i32 5>'),
        has('asm', 'zip1'),
        has('asm', 'punpckldq', { target: SSE4 }),
        has('asm', 'xxmrglw', { target: POWER9 }),
      ],
    },
    {
      title: 'Any mask at all',
      text: 'When no instruction fits, the mask goes into a register and a table look-up does the job: `tbl`, `pshufb` or `vperm`. That costs a load of the mask, which a loop can do once.',
      document: view(oddShuffle, { targets: [NEON, SSE4, POWER9], stage: 'select', front: ['assembly'] }),
      claims: [has('asm', 'tbl'), has('asm', 'pshufb', { target: SSE4 }), has('asm', 'vperm', { target: POWER9 })],
    },
    {
      title: 'A third source',
      text: 'A `shufflevector` has two operands. This chain draws on three vectors, so it cannot be one shuffle, and the remark names the source that is one too many.',
      document: view(threeSources, { ...neon, front: ['remarks'] }),
      claims: [has('remarks', 'missed shuffle-remat third-source'), has('remarks', '%c')],
    },
  ],
  exercise: {
    title: 'Find the shuffle',
    text: 'This function adds 1, takes the lanes out backwards, and subtracts 1 from each. The scalar arithmetic hides the shuffle. Rewrite it so that it compiles to one `pshufd`.',
    document: view(obscureReverse, { ...neon, targets: [SSE4], front: ['assembly'] }),
    goals: [
      has('asm', 'pshufd', { target: SSE4, says: 'The SSE4 assembly has `pshufd`' }),
      lacks('ir', 'insertelement', { says: 'No `insertelement` is left' }),
    ],
    hints: [
      'The additions and subtractions cancel.',
      'Extract from `%a`, and insert `%x0` to `%x3` as they are. Or write the `shufflevector` yourself.',
    ],
    solution: view(
      edited(
        obscureReverse,
        [/ {2}%shifted = .*\n/, ''],
        [/%shifted/g, '%a'],
        [/ {2}%y\d = .*\n/g, ''],
        [/%y(\d)/g, '%x$1'],
      ),
      { ...neon, targets: [SSE4], front: ['assembly'] },
    ),
  },
};
