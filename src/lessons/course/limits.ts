import type { LessonDraft } from '../lesson';
import { addArrays, byteLoop, floatSum, freeFloatSum, quotients } from '../programs/c';
import { AVX2, edited, has, NEON, NOT_UNROLLED, vectorises, view, within } from '../view';

const avx2 = { targets: [AVX2], stage: 'vectorize', front: ['cycles'] };

const checksum = byteLoop('unsigned long checksum(u8 *a, int n)', 'sum = (sum + a[i]) % 255;', 'unsigned long sum = 0');

export const limits: LessonDraft = {
  id: 'limits',
  title: 'What limits a loop',
  summary: 'Ports, chains and the front end.',
  steps: [
    {
      title: 'A busy port',
      text: `A processor runs several instructions at once, each on a port that can do that kind of work. The bars show how long each port is busy in a trip.

Only one port can divide, and each \`vdivps\` holds it for 3 cycles. The loads and stores fit in beside that, so only fewer divisions would help.`,
      document: view(quotients, { ...avx2, mark: ['a[i] / b[i]'] }),
      claims: [has('cycles', 'Bound by port FP1: 4 vdivps keep it busy for 12 cycles')],
    },
    {
      title: 'A chain',
      text: `Here every port is nearly idle. An addition takes 3 cycles to give its result, which is its latency, and the next addition needs that result.

Such instructions form a chain. In the timeline the counting runs ahead, while each addition ends 3 cycles after the last.`,
      document: view(floatSum, { ...avx2, mark: ['sum += a[i]'] }),
      claims: [has('cycles', '3 cycles an element. Bound by a chain: vaddss takes 3 cycles')],
    },
    {
      title: 'A wider chain',
      text: 'The pragma lets the additions change order, so each of eight lanes keeps a sum. A trip still takes 3 cycles, as the chain is no shorter. But it now does eight elements.',
      document: view(freeFloatSum, { ...avx2, options: NOT_UNROLLED, mark: ['#pragma'] }),
      claims: [has('cycles', '3 cycles a trip, 0.38 cycles an element, gain 8.0×. Bound by a chain')],
    },
    {
      title: 'Several chains',
      text: `Unrolled four times, the loop keeps four vectors of sums. Their chains do not wait for each other, so all four fit in the same 3 cycles.

The gain is 32, from eight lanes. Waiting was the limit, and not work.`,
      document: view(freeFloatSum, avx2),
      claims: [
        has('remarks', '8 lanes, unrolled 4 times'),
        has('cycles', '3 cycles a trip'),
        has('cycles', 'gain 32×'),
      ],
    },
    {
      title: 'The front end',
      text: `Before an instruction reaches a port, the front end must decode it into micro-operations. Arm's Neoverse N1 starts three of those in a cycle, and that is the limit here.

So read the sentence at the top first. A port wants less work of one kind, a chain less waiting, and the front end fewer instructions of any kind.`,
      document: view(addArrays, { ...avx2, targets: [NEON] }),
      claims: [has('cycles', 'Bound by the front end'), has('cycles', 'Neoverse N1 starts 3 a cycle')],
    },
  ],
  exercise: {
    title: 'Take it off the chain',
    text: 'Each remainder waits for the one before. Find the chain in Cycles, and get the same checksum without it.',
    document: view(checksum, { ...avx2, mark: ['% 255'] }),
    goals: [vectorises, within(0.5, AVX2)],
    hints: [
      'The remainder of a sum is the same whenever you take it, and an `unsigned long` has room for all of these bytes.',
      'Only add in the loop, and `return sum % 255;`.',
    ],
    solution: view(edited(checksum, ['= (sum + a[i]) % 255', '+= a[i]'], ['return sum', 'return sum % 255']), avx2),
  },
};
