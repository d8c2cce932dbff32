import type { LessonDraft } from '../lesson';
import { byColumns, columnSums, escapeTime, matrixProduct } from '../programs/c';
import { AVX2, edited, has, inC, lacks, view } from '../view';

const avx2 = { targets: [AVX2], stage: 'outer-vectorize' };
const ACROSS = 'applied outer-vectorize vectorised';

const smear = inC(`void smear(float a[64][64]) {
  for (int x = 1; x < 64; x++)
    for (int y = 0; y < 63; y++)
      a[y][x] = a[y + 1][x - 1] * 2;
}`);

const runningColumns = edited(
  columnSums,
  ['{\n  for', '{\n  float total = 0;\n  for'],
  ['d[x] = sum;', 'total += sum;\n    d[x] = total;'],
);

export const nests: LessonDraft = {
  id: 'nests',
  title: 'Loop nests',
  summary: 'Which loop gets the lanes, and in what order the loops run.',
  steps: [
    {
      title: 'The wrong way round',
      text: `The inner loop walks down a column, so its elements lie a whole row apart. No one load can fetch eight of them.

\`loop-interchange\` exchanges the two loops, and the inner one then walks along memory. In the picture, each point is an iteration, and the grey line is their order.`,
      document: view(byColumns, { ...avx2, stage: 'loop-interchange', mark: ['for ('], front: ['scop'] }),
      claims: [has('remarks', 'applied loop-interchange interchanged'), has('remarks', 'vectorize vectorised')],
    },
    {
      title: 'An order that must stay',
      text: `Here an iteration reads what another wrote one step earlier in \`x\`, and one step later in \`y\`. That dependence has the distance (1, -1).

With the loops exchanged it would be (-1, 1): the read would come before the write. The red arrow is what forbids it.`,
      document: view(smear, { ...avx2, stage: 'loop-interchange', mark: ['a[y][x]'], front: ['scop'] }),
      claims: [has('remarks', 'missed loop-interchange dependence'), has('remarks', 'at distance (1, -1)')],
    },
    {
      title: 'Lanes across the outer loop',
      text: `The inner loop is a float sum, which must keep its order. But the columns have nothing to do with each other.

So each lane takes one column, and adds it in the order that you wrote. The result is the same to the last bit, with no pragma.`,
      document: view(columnSums, { ...avx2, mark: ['int x'], front: ['scop'] }),
      claims: [has('remarks', ACROSS), has('check', 'outer-vectorize: same'), has('asm', 'vaddps')],
    },
    {
      title: 'A matrix product',
      text: `Three passes work on this nest. The lanes go across \`j\`. Four rows of \`i\` run together, so that they share each load of \`b\`. And \`j\` is cut into strips, so that what the rows share stays in the cache.

That leaves eight separate chains, and the ports that multiply are the limit.`,
      document: view(matrixProduct, { ...avx2, front: ['cycles'] }),
      claims: [
        has('remarks', ACROSS),
        has('remarks', 'jammed: 4 iterations'),
        has('remarks', 'applied loop-tile tiled'),
        has('cycles', '8 vfmadd231ps keep them busy'),
      ],
    },
    {
      title: 'Lanes that finish early',
      text: 'Each lane leaves this inner loop at a different time. So it runs under a mask of the lanes that are still going, until none is. A vector takes as long as its slowest lane.',
      document: view(escapeTime, { ...avx2, mark: ['k < 100'], front: ['remarks'] }),
      claims: [has('remarks', 'runs under a mask, until every lane has left it')],
    },
  ],
  exercise: {
    title: 'Set the columns free',
    text: 'Each column now needs `total` from the one before, so they cannot share a vector. Get the lanes back, with the same floats to the last bit.',
    document: view(runningColumns, { ...avx2, mark: ['total +='], front: ['remarks'] }),
    goals: [
      has('remarks', ACROSS, { says: 'The lanes go across the columns' }),
      lacks('stage:input', 'reassoc', { says: 'No pragma or flag reorders the floats' }),
    ],
    hints: [
      'The sums are many, and independent. The running total is a little work that can wait.',
      'Store each `sum` in `d[x]`, and then add them up in a second loop: `d[x] = total += d[x];`.',
    ],
    solution: view(
      edited(columnSums, [/}\n$/, '  float total = 0;\n  for (int x = 0; x < n; x++)\n    d[x] = total += d[x];\n}\n']),
      { ...avx2, front: ['remarks'] },
    ),
  },
};
