import type { LessonDraft } from '../lesson';
import { addArrays, loopInC, withPreamble } from '../programs/c';
import { AVX2, edited, has, SSE4, vectorises, view, WASM, within } from '../view';

const avx2 = { targets: [AVX2], stage: 'vectorize', front: ['cycles'] };
const scalar = { ...avx2, disabled: ['vectorize'] };

const rowsOfSquares = Array.from({ length: 8 }, (_, row) =>
  Array.from({ length: 8 }, (_, column) => (8 * row + column) ** 2).join(', '),
);
const TABLE = `static const int squares[64] = {\n  ${rowsOfSquares.join(',\n  ')}\n};`;
const squaring = loopInC('void square(int *restrict d, int *a, long n)', 'int x = a[i] & 63;\nd[i] = squares[x];');

export const measuring: LessonDraft = {
  id: 'measuring',
  title: 'Measuring it',
  summary: 'Cycles from a model, and nanoseconds from a clock.',
  steps: [
    {
      title: 'Cycles',
      text: `A processor works in cycles, a few thousand million of them a second. The Cycles pane estimates how many this loop takes on a real one, AMD's Zen 4.

A trip is once round the loop in the assembly, and an element is one iteration of your C. Compare loops by the element. With \`vectorize\` off, this one takes 1.33 cycles.`,
      document: view(addArrays, scalar),
      claims: [has('cycles', '1.33 cycles an element')],
    },
    {
      title: 'The gain',
      text: `With \`vectorize\` on, a trip takes a little longer, but does 32 elements. Each takes 0.19 cycles, which is about seven times as fast.

AVX2 has eight lanes, and the lane count is roughly the best to hope for. Choose the target SSE4, which has four, and the gain halves.`,
      document: view(addArrays, avx2),
      claims: [
        has('cycles', '6 cycles a trip, 0.19 cycles an element, gain 7.1×'),
        has('cycles', 'gain 3.6×', { target: SSE4 }),
      ],
    },
    {
      title: 'Before and after',
      text: `To judge a change, pin a baseline and then make the change. Here the baseline has \`vectorize\` off, and the pane sets its cycles and its assembly beside the present ones.

The vector code is longer. The length of the code says little about its speed.`,
      document: {
        ...view(addArrays, { ...avx2, front: ['baseline'] }),
        baseline: { source: addArrays.source, settings: { language: 'c', targets: [AVX2], disabled: ['vectorize'] } },
      },
      claims: [has('asm', 'vpaddd'), has('asm', 'addl'), has('cycles', '1.33 cycles', { without: ['vectorize'] })],
    },
    {
      title: 'A real clock',
      text: `The estimate assumes that the arrays are long, and in the nearest cache. Press Measure to time the function on your own machine. It runs as WebAssembly, which has four lanes.

Look at both ends of the plot. A few elements hardly reach the vector loop, and very many must wait for memory.`,
      document: view(addArrays, { targets: [WASM], stage: 'vectorize', front: ['measure'] }),
      claims: [has('remarks', 'with 4 lanes'), has('asm', 'i32x4.add')],
    },
  ],
  exercise: {
    title: 'A table that does not pay',
    text: 'Someone saved a multiplication by looking the square up. But each lane wants its own place in the table, so the loop stays scalar. Make it at least five times as fast.',
    document: view(withPreamble(TABLE, squaring), { ...avx2, mark: ['squares[x]'] }),
    goals: [vectorises, within(0.26, AVX2)],
    hints: ['Eight multiplications are one instruction. Eight look-ups are eight loads.', 'Write `x * x`.'],
    solution: view(edited(squaring, ['squares[x]', 'x * x']), avx2),
  },
};
