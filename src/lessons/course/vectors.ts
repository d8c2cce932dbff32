import type { LessonDraft } from '../lesson';
import { V4 } from '../programs/c';
import { AVX2, AVX512, edited, has, hasExactly, inC, lacks, NEON, POWER9, SSE4, view } from '../view';

const oneByOne = inC(`void add(int *restrict d, const int *a, const int *b) {
  d[0] = a[0] + b[0];
  d[1] = a[1] + b[1];
  d[2] = a[2] + b[2];
  d[3] = a[3] + b[3];
}`);

const atOnce = inC(`${V4}

v4 add(v4 a, v4 b) {
  return a + b;
}`);

const wide = inC(`typedef int v16 __attribute__((vector_size(64)));

void add(v16 *d, const v16 *a, const v16 *b) {
  *d = *a + *b;
}`);

const laneByLane = inC(`${V4}

v4 mix(v4 a, v4 b) {
  v4 r;
  for (int i = 0; i < 4; i++)
    r[i] = a[i] * b[i] + 7;
  return r;
}`);

const unaided = { targets: [SSE4], disabled: ['slp'], stage: 'layout', front: ['assembly'] };

export const vectors: LessonDraft = {
  id: 'vectors',
  title: 'What a vector is',
  summary: 'Several numbers in one register, and one instruction for them all.',
  steps: [
    {
      title: 'Four additions',
      text: `The C adds four pairs of numbers. Beside it is the assembly: the instructions that an x86 processor would run.

Each line of C takes three: \`movl\` loads a number into a register, \`addl\` adds the other, and \`movl\` stores the sum. Point at a line on either side to find it on the other.`,
      document: view(oneByOne, { ...unaided, mark: ['d[1]'] }),
      claims: [hasExactly(4, 'asm', 'addl'), hasExactly(8, 'asm', 'movl')],
    },
    {
      title: 'One addition',
      text: `The processor also has registers of 16 bytes, with room for four \`int\`s. What such a register holds is a vector, and each of its places is a lane. A single number is a scalar.

The \`typedef\` makes a vector type, and \`+\` then adds lane to lane. That is one instruction, \`paddd\`.`,
      document: view(atOnce, { ...unaided, mark: ['a + b'] }),
      claims: [hasExactly(1, 'asm', 'paddd'), lacks('asm', 'addl')],
    },
    {
      title: 'Every machine has them',
      text: `A target is a kind of processor to compile for. Here are three: x86 with SSE4, Arm with NEON, and POWER9.

They spell it \`paddd\`, \`add\` and \`vadduwm\`, and each does the same four additions. Point at an instruction to read what it does.`,
      document: view(atOnce, { ...unaided, targets: [SSE4, NEON, POWER9], mark: ['a + b'] }),
      claims: [
        has('asm', 'paddd'),
        has('asm', 'add v0.4s', { target: NEON }),
        has('asm', 'vadduwm', { target: POWER9 }),
      ],
    },
    {
      title: 'Wider registers',
      text: `This vector has 16 lanes, in 64 bytes. SSE4's registers hold 16 bytes, so it takes four additions. AVX2's hold 32, and AVX-512's hold it all.

Change \`int\` to \`short\`. The same registers then have twice as many lanes.`,
      document: view(wide, { ...unaided, targets: [SSE4, AVX2, AVX512], mark: ['*a + *b'] }),
      claims: [
        hasExactly(4, 'asm', 'paddd'),
        hasExactly(2, 'asm', 'vpaddd', { target: AVX2 }),
        hasExactly(1, 'asm', 'vpaddd', { target: AVX512 }),
      ],
    },
    {
      title: 'Let the compiler do it',
      text: `This is the plain C of the first step. A compiler works in passes, each of which improves the code in one way. The pass \`slp\` was off then, and is on now.

It sees four statements of one shape, and makes one vector addition of them. That is vectorising. The rest of the course is about when it works, and what to do when it does not.`,
      document: view(oneByOne, { targets: [SSE4], stage: 'slp', front: ['assembly'] }),
      claims: [hasExactly(1, 'asm', 'paddd'), lacks('asm', 'paddd', { without: ['slp'] })],
    },
  ],
  exercise: {
    title: 'All lanes at once',
    text: 'This function takes each lane out with `pextrd`, works on it as a scalar, and puts it back. Rewrite it to work on whole vectors. Your first edit downloads the C compiler, clang, once.',
    document: view(laneByLane, unaided),
    goals: [
      has('asm', 'pmulld', { target: SSE4, without: ['slp'], says: 'One `pmulld` multiplies all the lanes' }),
      lacks('asm', 'pextrd', { target: SSE4, without: ['slp'], says: 'No lane is taken out' }),
    ],
    hints: [
      '`*` and `+` work on vectors, and a scalar beside a vector goes to every lane.',
      'The body is `return a * b + 7;`.',
    ],
    solution: view(edited(laneByLane, [/v4 r;[\s\S]*return r;/, 'return a * b + 7;']), unaided),
  },
};
