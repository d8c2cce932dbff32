import type { LessonDraft } from '../lesson';
import { addArrays, addBytes, callInLoop } from '../programs/loops';
import { AVX2, edited, has, lacks, NEON, NOT_UNROLLED, vectorises, view } from '../view';

const neon = { targets: [NEON], options: NOT_UNROLLED };

export const lanes: LessonDraft = {
  id: 'lanes',
  title: 'Lanes',
  summary: 'One scalar loop becomes a vector loop, with its tail.',
  steps: [
    {
      title: 'One element at a time',
      text: `This loop adds two arrays. The C is at the top of the source, and the LLVM IR below it. \`vectorize\` is switched off, so each trip round the loop loads two numbers, adds them and stores one.

The marked line is the addition. The same mark shows in the assembly, on one scalar \`add\`. Point at any other line to follow that one.`,
      document: view(addArrays, {
        ...neon,
        disabled: ['vectorize'],
        stage: 'vectorize',
        mark: ['%z = add'],
        front: ['assembly'],
      }),
      claims: [lacks('ir', 'x i32>'), has('asm', 'add w')],
    },
    {
      title: 'Four at a time',
      text: `Now \`vectorize\` is on, and the Diff shows what it did. A NEON register has 128 bits, so it holds four \`i32\`. Each of the four places is a lane.

The new loop, \`vector.body\`, has the same instructions as the old one, but on \`<4 x i32>\`, and its counter steps by 4.`,
      document: view(addArrays, { ...neon, stage: 'vectorize', mark: ['%z = add'] }),
      claims: [has('ir', 'add <4 x i32>'), has('ir', 'vector.body'), has('ir', '%index, 4'), has('asm', '.4s')],
    },
    {
      title: 'Watch the lanes',
      text: `The Lanes pane runs the vectorised function on sample arrays. It has stopped at the first vector instruction.

Step forwards. The arrows show which input lanes make each output lane. For an addition they go straight down: no lane knows about its neighbours.`,
      document: view(addArrays, { ...neon, stage: 'vectorize', front: ['lanes'] }),
      claims: [has('check', 'vectorize: same')],
    },
    {
      title: 'The tail',
      text: `What if \`n\` is 10? The vector loop stops at \`n\` rounded down to a multiple of 4, which is the \`and\` with -4. The old scalar loop stays, and does the last 0 to 3 elements.

If \`n\` is below 4, \`%too.few\` skips the vector loop altogether. Control flow shows both loops, and the ways round them.`,
      document: view(addArrays, { ...neon, stage: 'vectorize', front: ['diff', 'control-flow'] }),
      claims: [has('ir', '%n, -4'), has('ir', '%too.few'), has('ir', 'add i32')],
    },
    {
      title: 'More lanes',
      text: `The lane count is the register's width over the element's. These are bytes, so NEON has 16 lanes, and AVX2, with 256 bits, has 32. Loops lists the verdict for every target.

Left to itself, the pass also repeats the body four times a trip, to share out the counting and branching. That is unrolling.`,
      document: view(addBytes, { targets: [NEON, AVX2], stage: 'vectorize', front: ['loops'] }),
      claims: [
        has('remarks', '16 lanes, unrolled 4 times'),
        has('remarks', '32 lanes, unrolled 4 times', { target: AVX2 }),
      ],
    },
  ],
  exercise: {
    title: 'Get the call out of the way',
    text: 'This loop stays scalar. Remarks says why. Make it vectorise without changing its result: edit the source, or switch a pass.',
    document: view(callInLoop, { ...neon, disabled: ['inline'], stage: 'vectorize', front: ['remarks'] }),
    goals: [vectorises, lacks('remarks', 'missed vectorize', { says: 'No obstacle is left' })],
    hints: [
      'A function call has no vector form.',
      'Replace the call by `%y = add i32 %x, %x`, or tick `inline` in the pass list.',
    ],
    solution: view(edited(callInLoop, ['call i32 @twice(i32 %x)', 'add i32 %x, %x']), {
      ...neon,
      disabled: ['inline'],
      stage: 'vectorize',
    }),
  },
};
