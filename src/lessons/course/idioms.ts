import type { LessonDraft } from '../lesson';
import { byteLoop, loopInC } from '../programs/c';
import { AVX2, edited, has, lacks, NEON, NOT_UNROLLED, POWER9, SSE4, view } from '../view';

const machines = [POWER9, NEON, SSE4, AVX2];
const four = { targets: machines, options: NOT_UNROLLED, stage: 'vectorize' };

const onBytes = (name: string, body: string) => byteLoop(`void ${name}(u8 *restrict d, u8 *a, u8 *b, long n)`, body);

const highBits = onBytes('multiply', 'd[i] = a[i] * b[i] >> 8;');
const average = onBytes('average', 'd[i] = (a[i] + b[i] + 1) >> 1;');
const clumsyAverage = onBytes('average', 'int s = a[i] + b[i];\nd[i] = (s >> 1) + (s & 1);');
const saturate = onBytes('brighten', 'int s = a[i] + b[i];\nd[i] = s > 255 ? 255 : s;');
const sumOfDifferences = byteLoop('int sad(u8 *a, u8 *b, long n)', 'sum += __builtin_abs(a[i] - b[i]);', 'int sum = 0');
const dotProduct = loopInC('int dot(short *a, short *b, long n)', 'sum += a[i] * b[i];', 'int sum = 0');

/** One instruction for each of the four machines. */
const onEach = (...instructions: string[]) =>
  instructions.map((text, index) => has('asm', text, { target: machines[index] }));

export const idioms: LessonDraft = {
  id: 'idioms',
  title: 'Idioms',
  summary: 'Average, saturation, SAD and dot product on four machines.',
  steps: [
    {
      title: 'C widens everything',
      text: `C does byte arithmetic in \`int\`. Taken literally, 16 bytes would need four registers of \`i32\`.

The vectoriser asks which bits are really used. Here they are bits 8 to 15 of a product, so it multiplies in 16-bit lanes. Byte lanes would lose them.`,
      document: view(highBits, { ...four, targets: [NEON], mark: ['>> 8'] }),
      claims: [has('stage:vectorize', 'x i16>'), has('stage:vectorize', 'x i32>', { atMost: 0 })],
    },
    {
      title: 'Average',
      text: `The sum of two bytes needs nine bits, but their average needs only eight. Every machine has an instruction that keeps the ninth bit inside: \`vavgub\`, \`urhadd\`, \`pavgb\` and \`vpavgb\`.

A pattern that the compiler knows an instruction for is called an idiom. Scroll the assembly to see all four machines.`,
      document: view(average, { ...four, mark: ['>> 1'], front: ['assembly'] }),
      claims: [...onEach('vavgub', 'urhadd', 'pavgb', 'vpavgb')],
    },
    {
      title: 'Saturation',
      text: `A sum that is clamped to exactly the range of its type is a saturating add. It becomes \`vaddubs\`, \`uqadd\` or \`paddusb\`.

Change both 255s to 254, and see what the same job takes without the idiom.`,
      document: view(saturate, { ...four, mark: ['255'], front: ['assembly'] }),
      claims: [has('ir', '@llvm.uadd.sat'), ...onEach('vaddubs', 'uqadd', 'paddusb', 'vpaddusb')],
    },
    {
      title: 'Sum of absolute differences',
      text: `Video encoders live on this loop. x86 does the subtraction, the absolute value and most of the sum in one \`psadbw\`. POWER9 takes the differences with \`vabsdub\` and NEON with \`uabd\`, and they add them up separately.

Only the total matters, not which lane holds which part, so each machine may add the differences in the way that suits it. `,
      document: view(sumOfDifferences, { ...four, mark: ['abs'], front: ['assembly'] }),
      claims: [...onEach('vabsdub', 'uabd', 'psadbw', 'vpsadbw'), has('ir', '@llvm.vector.partial.reduce.add')],
    },
    {
      title: 'Dot product',
      text: 'Multiply narrow lanes, and add the products into wide ones: `vmsumshm` on POWER, `smlal` on NEON and `pmaddwd` on x86. Point at one in the assembly to see which lanes it combines.',
      document: view(dotProduct, { ...four, mark: ['sum +='], front: ['assembly'] }),
      claims: onEach('vmsumshm', 'smlal', 'pmaddwd', 'vpmaddwd'),
    },
  ],
  exercise: {
    title: 'Say it so that it is recognised',
    text: 'This is an average that rounds up, but the compiler sees one that rounds down, and a correction. Rewrite the arithmetic so that `pavgb` does the whole job.',
    document: view(clumsyAverage, {
      ...four,
      targets: [SSE4],
      mark: ['s & 1'],
      front: ['assembly'],
    }),
    goals: [
      has('asm', 'pavgb', { target: SSE4, says: 'The SSE4 assembly has `pavgb`' }),
      lacks('asm', 'pand', { target: SSE4, says: 'It has no `pand` to correct the last bit' }),
    ],
    hints: ['Adding the low bit afterwards is the same as adding 1 first.', 'Write `(s + 1) >> 1`.'],
    solution: view(edited(clumsyAverage, ['(s >> 1) + (s & 1)', '(s + 1) >> 1']), {
      ...four,
      targets: [SSE4],
      front: ['assembly'],
    }),
  },
};
