import type { LessonDraft } from '../lesson';
import { keepPositive, loopInC } from '../programs/c';
import { AVX2, AVX512, edited, has, lacks, NOT_UNROLLED, RISCV, SVE, view, within } from '../view';

const on = (...targets: string[]) => ({
  targets,
  options: NOT_UNROLLED,
  stage: 'vectorize',
  mark: ['d[i] = a[i]'],
  front: ['assembly'],
});

const lighten = loopInC('void lighten(int *restrict d, int *a, long n)', 'if (a[i] > d[i])\n  d[i] = a[i];');
const timed = { targets: [AVX2], stage: 'vectorize', front: ['cycles'] };

export const maskRegisters: LessonDraft = {
  id: 'mask-registers',
  title: 'Masks on AVX-512, SVE and RISC-V',
  summary: 'Three ways to switch lanes off, and to end a loop.',
  steps: [
    {
      title: 'A register of bits',
      text: `On AVX2 a mask is a whole vector, and only a few instructions take one. AVX-512 has mask registers, with a bit for each lane.

\`vpcmpgtd\` writes \`%k1\`, and an ordinary store with \`{%k1}\` after it skips the lanes that are off.`,
      document: view(keepPositive, on(AVX2, AVX512)),
      claims: [
        has('asm', 'vpmaskmovd'),
        has('asm', '{%k1}', { target: AVX512 }),
        has('asm', 'vpcmpgtd', { target: AVX512 }),
      ],
    },
    {
      title: 'The tail under a mask',
      text: `A mask can also say which elements are left. Find \`vector.tail\`: it shifts a word of ones to make that mask, and \`kmovw\` moves it into place.

A lane that is off cannot fault, so the load is safe at the end of the array, and there is no scalar loop.`,
      document: view(keepPositive, on(AVX512)),
      claims: [has('asm', 'vector.tail'), has('asm', 'kmovw'), has('remarks', 'under a mask, with no scalar loop')],
    },
    {
      title: 'Always under a mask',
      text: `SVE makes that mask in one instruction, \`whilelo\`, so every trip can afford it, and one loop does everything. The compare runs under it, and gives the mask for the store.

The code never names its lane count. \`incw\` steps by as many as the machine has.`,
      document: view(keepPositive, on(SVE)),
      claims: [has('asm', 'whilelo'), has('asm', 'cmpgt p0.s, p0/z'), has('asm', 'incw'), lacks('ir', 'load i32')],
    },
    {
      title: 'A length, and a mask',
      text: `RISC-V keeps the two jobs apart. \`vsetvli\` is told how many elements are left, and answers how many this trip will do. Every instruction after it stops at that length.

The condition goes into \`v0\`, and \`v0.t\` on the store masks it. \`m8\` joins eight registers into one long vector.`,
      document: view(keepPositive, on(RISCV)),
      claims: [has('asm', 'vsetvli'), has('asm', 'v0.t'), has('asm', 'm8'), lacks('ir', 'load i32')],
    },
  ],
  exercise: {
    title: 'When a mask is slow',
    text: "AVX2's masked store takes 12 cycles on Zen 4. You know that no other thread is writing `d`. Make this loop five times as fast on AVX2.",
    document: view(lighten, timed),
    goals: [lacks('asm', 'vpmaskmovd', { target: AVX2, says: 'AVX2 needs no masked store' }), within(0.3, AVX2)],
    hints: ['Store in every lane, and choose what to store.', 'Write `d[i] = a[i] > d[i] ? a[i] : d[i];`.'],
    solution: view(edited(lighten, [/if .*\n.*/, 'd[i] = a[i] > d[i] ? a[i] : d[i];']), timed),
  },
};
