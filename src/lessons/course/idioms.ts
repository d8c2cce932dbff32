import type { LessonDraft } from '../lesson';
import { average, clumsyAverage, dotProduct, highBits, saturate, sumOfDifferences } from '../programs/idioms';
import { AVX2, edited, has, lacks, NEON, NOT_UNROLLED, POWER9, SSE4, view } from '../view';

const machines = [POWER9, NEON, SSE4, AVX2];
const four = { targets: machines, options: NOT_UNROLLED, stage: 'vectorize' };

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
      document: view(highBits, { ...four, targets: [NEON], mark: ['mul nsw'] }),
      claims: [has('stage:vectorize', 'x i16>'), has('stage:vectorize', 'x i32>', { atMost: 0 })],
    },
    {
      title: 'Average',
      text: `The sum of two bytes needs nine bits, but their average needs only eight. Every machine has an instruction that keeps the ninth bit inside: \`vavgub\`, \`urhadd\`, \`pavgb\` and \`vpavgb\`.

LLVM IR has no average, so the Diff spells it \`(a | b) - ((a ^ b) >> 1)\`, which cannot overflow. Scroll the assembly sideways for all four machines.`,
      document: view(average, { ...four, mark: ['%half'], front: ['diff', 'assembly'] }),
      claims: [...onEach('vavgub', 'urhadd', 'pavgb', 'vpavgb'), has('stage:vectorize', 'xor <16 x i8>')],
    },
    {
      title: 'Saturation',
      text: `A sum that is clamped to exactly the range of its type is a saturating add. \`simplify\` finds it, before any vectors exist, and it becomes \`vaddubs\`, \`uqadd\` or \`paddusb\`.

Change both 255s to 254, and see what the same job takes without the idiom.`,
      document: view(saturate, { ...four, stage: 'simplify', mark: ['%capped ='], front: ['assembly'] }),
      claims: [has('stage:simplify', '@llvm.uadd.sat.i8'), ...onEach('vaddubs', 'uqadd', 'paddusb', 'vpaddusb')],
    },
    {
      title: 'Sum of absolute differences',
      text: `Video encoders live on this loop. x86 does the subtraction, the absolute value and most of the sum in one \`psadbw\`. POWER9 takes the differences with \`vabsdub\` and NEON with \`uabd\`, and they add them up separately.

Only the total matters, not which lane holds which part. \`llvm.vector.partial.reduce.add\` says just that.`,
      document: view(sumOfDifferences, { ...four, mark: ['%size ='], front: ['diff', 'assembly'] }),
      claims: [...onEach('vabsdub', 'uabd', 'psadbw', 'vpsadbw'), has('ir', '@llvm.vector.partial.reduce.add')],
    },
    {
      title: 'Dot product',
      text: 'Multiply narrow lanes, and add the products into wide ones: `vmsumshm` on POWER, `smlal` on NEON and `pmaddwd` on x86. Point at one in the assembly to see which lanes it combines.',
      document: view(dotProduct, { ...four, mark: ['%xy ='], front: ['assembly'] }),
      claims: onEach('vmsumshm', 'smlal', 'pmaddwd', 'vpmaddwd'),
    },
  ],
  exercise: {
    title: 'Say it so that it is recognised',
    text: 'This is an average that rounds up, but the compiler sees one that rounds down, and a correction. Rewrite the arithmetic so that `pavgb` does the whole job.',
    document: view(clumsyAverage, {
      ...four,
      targets: [SSE4],
      mark: ['%down =', '%odd =', '%mean ='],
      front: ['assembly'],
    }),
    goals: [
      has('asm', 'pavgb', { target: SSE4, says: 'The SSE4 assembly has `pavgb`' }),
      lacks('asm', 'pand', { target: SSE4, says: 'It has no `pand` to correct the last bit' }),
    ],
    hints: [
      'Adding the low bit afterwards is the same as adding 1 first.',
      'Compute `%up = add i32 %s, 1`, and then `%mean = lshr i32 %up, 1`.',
    ],
    solution: view(
      edited(clumsyAverage, [/%down = [\s\S]*%odd\n/, '%up = add i32 %s, 1\n  %mean = lshr i32 %up, 1\n']),
      { ...four, targets: [SSE4], front: ['assembly'] },
    ),
  },
};
