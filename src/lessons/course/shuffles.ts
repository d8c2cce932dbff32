import type { LessonDraft } from '../lesson';
import { oddShuffle, threeSources, zipByHand } from '../programs/vectors';
import { edited, has, hasExactly, inC, lacks, NEON, POWER9, SSE4, view } from '../view';

const neon = { targets: [NEON], stage: 'shuffle-remat' };

const obscureReverse = inC(`typedef unsigned v4 __attribute__((vector_size(16)));

v4 reverse(v4 a) {
  v4 t = a + 1;
  return (v4){t[3] - 1, t[2] - 1, t[1] - 1, t[0] - 1};
}`);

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
      lacks('asm', 'padd', { target: SSE4, says: 'It adds nothing' }),
      lacks('ir', 'insertelement', { says: 'No lane is put in on its own' }),
    ],
    hints: ['The additions and subtractions cancel.', 'Return `(v4){a[3], a[2], a[1], a[0]}`.'],
    solution: view(edited(obscureReverse, [/v4 t = [\s\S]*};/, 'return (v4){a[3], a[2], a[1], a[0]};']), {
      ...neon,
      targets: [SSE4],
      front: ['assembly'],
    }),
  },
};
