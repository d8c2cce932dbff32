import type { LessonDraft } from '../lesson';
import { addArrays, byteLoop, loopInC, withPreamble } from '../programs/c';
import { AVX2, edited, has, lacks, NEON, NOT_UNROLLED, vectorises, view } from '../view';

const neon = { targets: [NEON], options: NOT_UNROLLED, stage: 'vectorize' };
const addition = { mark: ['a[i] + b[i]'], front: ['assembly'] };

const addBytes = byteLoop('void add(u8 *restrict d, u8 *a, u8 *b, long n)', 'd[i] = a[i] + b[i];');

const NOT_INLINED = '__attribute__((noinline))\n';
const callInLoop = withPreamble(
  `${NOT_INLINED}static int twice(int x) {\n  return x + x;\n}`,
  loopInC('void double_all(int *a, long n)', 'a[i] = twice(a[i]);'),
);

export const lanes: LessonDraft = {
  id: 'lanes',
  title: 'A first loop',
  summary: 'One scalar loop becomes a vector loop, with its tail.',
  steps: [
    {
      title: 'One element at a time',
      text: `This loop adds two arrays. \`restrict\` promises that \`d\` overlaps neither of the others. The pass \`vectorize\` is switched off.

So each trip round the loop loads two numbers with \`ldr\`, adds them, and stores one with \`str\`. Registers whose names start with \`w\` hold one \`int\`.`,
      document: view(addArrays, { ...neon, ...addition, disabled: ['vectorize', 'runtime-unroll'] }),
      claims: [lacks('ir', 'x i32>'), has('asm', 'add w'), has('asm', 'ldr w'), has('asm', 'str w')],
    },
    {
      title: 'Four at a time',
      text: `Now \`vectorize\` is on, and the verdict at the top says what it did.

Find the loop that is labelled \`vector.body\`. It too has two loads, an \`add\` and a store. But \`.4s\` means four lanes of 32 bits, so each trip does four iterations of your loop.`,
      document: view(addArrays, { ...neon, ...addition }),
      claims: [has('remarks', 'with 4 lanes'), has('asm', 'vector.body'), has('asm', '.4s')],
    },
    {
      title: 'Watch the lanes',
      text: `The Lanes pane runs the vectorised function on sample arrays. It has stopped at the first vector instruction.

Step forwards. The arrows show which input lanes make each output lane. For an addition they go straight down: no lane knows about its neighbours.`,
      document: view(addArrays, { ...neon, front: ['lanes'] }),
      claims: [has('check', 'vectorize: same')],
    },
    {
      title: 'The tail',
      text: `What if \`n\` is 10? The vector loop stops at 8, which is \`n\` rounded down to a multiple of 4. The scalar loop is still there, and does the last 0 to 3 elements: the tail.

If \`n\` is below 4, a test skips the vector loop altogether. Control flow shows both loops, and the ways round them.`,
      document: view(addArrays, { ...neon, front: ['control-flow'] }),
      claims: [has('ir', '%n, -4'), has('ir', '%too.few'), has('ir', 'add nsw i32')],
    },
    {
      title: 'More lanes',
      text: `The lane count is the register's width over the element's. These are bytes, so NEON has 16 lanes, and AVX2 has 32. Loops lists the verdict for each target.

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
    text: 'This loop stays scalar, and Remarks says why. Edit the source so that it vectorises, without changing its result.',
    document: view(callInLoop, { ...neon, front: ['remarks'] }),
    goals: [vectorises, lacks('remarks', 'missed vectorize', { says: 'No obstacle is left' })],
    hints: [
      'A function call has no vector form. The compiler would copy the body of `twice` into the loop, if it were allowed to.',
      'Delete the `noinline` line, or write `a[i] + a[i]` in the loop.',
    ],
    solution: view(edited(callInLoop, [NOT_INLINED, '']), { ...neon, front: ['remarks'] }),
  },
};
