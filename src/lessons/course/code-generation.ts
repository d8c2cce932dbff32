import type { LessonDraft } from '../lesson';
import { V4 } from '../programs/c';
import { liveAcrossCall, scaledLoad, wideAdd, wideInteger } from '../programs/vectors';
import { AVX2, edited, has, hasExactly, inC, lacks, NEON, POWER9, SSE4, view } from '../view';

const needlessPressure = inC(`${V4}
int putchar(int);

v4 twice(const v4 *restrict p) {
  v4 x = *p;
  putchar('.');
  return x + x;
}`);

export const codeGeneration: LessonDraft = {
  id: 'code-generation',
  title: 'From IR to registers',
  summary: 'Legalisation, selection and allocation.',
  steps: [
    {
      title: 'Types must fit',
      text: `IR may use any type, but a register has one size. \`legalise\` splits this \`<16 x i32>\` into four \`v4i32\` for SSE4, and into two \`v8i32\` for AVX2.

The result is generic machine code: every value fits a register, and no instruction is chosen yet.`,
      document: view(wideAdd, { targets: [SSE4, AVX2], stage: 'legalise', mark: ['%z = add'] }),
      claims: [
        hasExactly(4, 'stage:legalise', 'v4i32 add'),
        hasExactly(2, 'stage:legalise', 'v8i32 add', { target: AVX2 }),
      ],
    },
    {
      title: 'Operations must exist',
      text: 'Integers are split too. An `i128` is two `i64` limbs. The low sum has wrapped exactly when it is less than one of its inputs, so an unsigned compare gives the carry into the high limb.',
      document: view(wideInteger, { targets: [NEON], stage: 'legalise' }),
      claims: [has('stage:legalise', 'icmp ult'), lacks('stage:legalise', 'i128')],
    },
    {
      title: 'Selection',
      text: `\`select\` matches the target's rules against the generic code, from the last operation back. One x86 \`addl\` can take in the load, the scaling by 4 and the constant offset. AArch64's scalar \`add\` cannot read memory, so it needs an \`ldr\`.

Point at the \`addl\` to see all the source lines that went into it.`,
      document: view(scaledLoad, { targets: [SSE4, NEON], stage: 'select', mark: ['%r = add'], front: ['assembly'] }),
      claims: [has('asm', 'addl 8(%rdi,%rsi,4)'), has('asm', 'ldr', { target: NEON })],
    },
    {
      title: 'Allocation',
      text: `So far there were as many virtual registers as needed. \`allocate\` maps them to real ones.

\`%sum\` must outlive a call, and on x86 a call may overwrite every vector register. So it is spilled to the stack, and reloaded afterwards.`,
      document: view(liveAcrossCall, { targets: [SSE4], stage: 'allocate', mark: ['%sum'], front: ['assembly'] }),
      claims: [hasExactly(1, 'asm', 'spill'), has('asm', 'reload')],
    },
    {
      title: 'The frame',
      text: 'Only now is it known how much stack the function needs. `frame` gives each slot an offset, and adds the code that moves the stack pointer on the way in and out. A function that needs no stack and makes no call gets none of it.',
      document: view(liveAcrossCall, { targets: [SSE4, POWER9], stage: 'frame', front: ['diff', 'assembly'] }),
      claims: [has('stage:frame', 'subq'), has('stage:frame', 'addq'), lacks('stage:allocate', 'subq')],
    },
  ],
  exercise: {
    title: 'Avoid the spill',
    text: 'This function spills a vector around its call. Reorder it so that it does not, and keep the call.',
    document: view(needlessPressure, { targets: [SSE4], stage: 'allocate', front: ['assembly'] }),
    goals: [
      lacks('asm', 'spill', { target: SSE4, says: 'The SSE4 assembly has no spill' }),
      has('asm', 'putchar', { says: 'It still makes the call' }),
    ],
    hints: [
      'A pointer can wait in a register that the callee must save. A vector cannot.',
      'Move the load below the call.',
    ],
    solution: view(edited(needlessPressure, [/(.*x = .*\n)(.*\n)/, '$2$1']), {
      targets: [SSE4],
      stage: 'allocate',
      front: ['assembly'],
    }),
  },
};
