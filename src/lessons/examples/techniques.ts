/** One example in C for each way in which Lanewise takes a hard loop or a nest. */
import * as c from '../programs/c';
import { AVX2, AVX512, inC, NEON, RISCV, type Source, SVE, VECTORISED, type View, view, WASM } from '../view';
import { type Example, example } from './example';

type Entry = readonly [id: string, title: string, summary: string, shows: string, program: Source, view?: View];

function group(name: string, shared: View, entries: readonly Entry[]): Example[] {
  return entries.map(([id, title, summary, shows, program, own]) =>
    example({
      id,
      group: name,
      title,
      summary,
      shows,
      c: program.source.trimEnd(),
      document: view(program, { stage: shows.split(' ')[0], ...shared, ...own }),
    }),
  );
}

const { loopInC, byteLoop, withPreamble } = c;

const hardLoops = group('Searches, scans and hard loops', { targets: [AVX2], front: ['assembly'] }, [
  ['find', 'A linear search', 'Each trip asks whether any lane matches.', 'vectorize early-exits', c.find],
  [
    'sentinel',
    'A scan to a sentinel',
    'Like strlen, it reads ahead only within a page.',
    'vectorize early-exits',
    c.lineLength,
  ],
  [
    'argmin',
    'Where the minimum is',
    'In this argmin, each lane keeps its best and when it found it.',
    'vectorize selections',
    c.whereLeast,
  ],
  ['prefix-sum', 'A running sum', 'A prefix scan within each vector.', 'vectorize scans', c.runningSum],
  [
    'hash',
    'A polynomial hash',
    'Each lane steps by a whole vector of iterations.',
    'vectorize linear-recurrences',
    byteLoop('unsigned hash(u8 *s, long n)', 'h = h * 31 + s[i];', 'unsigned h = 0'),
  ],
  [
    'sign-bits',
    'A word of sign bits',
    'The bits come from a mask, all at once.',
    'vectorize pack-bits',
    inC(`unsigned signs(int *a) {
  unsigned word = 0;
  for (int i = 0; i < 32; i++)
    word |= (unsigned)(a[i] < 0) << i;
  return word;
}`),
  ],
  [
    'filter',
    'A filter',
    'The lanes that are kept are packed together.',
    'vectorize compress',
    c.filter,
    { targets: [AVX512, AVX2] },
  ],
  [
    'hex-digits',
    'Hexadecimal digits',
    'A small table stays in a register, and a permute looks up every lane.',
    'vectorize table-lookups',
    loopInC('void digits(char *restrict d, char *a, long n)', 'd[i] = "0123456789abcdef"[a[i] & 15];'),
  ],
  [
    'divide',
    'Division by one number',
    'A reciprocal is computed once, before the loop.',
    'vectorize invariant-division',
    loopInC('void divide(unsigned *a, unsigned k, long n)', 'a[i] /= k;'),
  ],
  [
    'reorder',
    'Statements that change places',
    'The store goes first, so that the load finds what it needs.',
    'vectorize reorder',
    loopInC(
      'void both(int *restrict x, int *restrict y, int *a, long n)',
      'int square = a[i] * a[i];\nx[i] = y[i] * square;\ny[i + 1] = square;',
    ),
  ],
  [
    'mirror',
    'Accesses that cross',
    'Vectors run up to the place where the two meet, and go on after it.',
    'vectorize split-range',
    loopInC('void mirror(int *a, long n)', 'a[i] = a[n - 1 - i] + 1;'),
  ],
  [
    'exponential',
    'An exponential in every lane',
    'With leave to approximate, expf is computed inline.',
    'vectorize maths',
    withPreamble('float expf(float);', loopInC('void decay(float *a, long n)', 'a[i] = expf(-a[i]);')),
    { cflags: '-fapprox-func -fno-math-errno' },
  ],
  [
    'bounds-check',
    'A bounds check',
    'The check leaves the loop, which then has one way out.',
    'bounds-checks',
    loopInC('void twice(int *a, unsigned long size, long n)', 'if (i >= size)\n  __builtin_trap();\na[i] *= 2;'),
    { front: ['diff'] },
  ],
]);

const nests = group('Loop nests', { targets: [AVX2], front: ['scop'] }, [
  [
    'interchange',
    'Down the columns',
    'The loops change places, so that the inner one walks along memory.',
    'loop-interchange interchanged',
    c.byColumns,
  ],
  [
    'column-sums',
    'Column sums',
    'Each lane takes a column, so the floats keep their order.',
    'outer-vectorize vectorised',
    c.columnSums,
  ],
  [
    'jam',
    'Rows that share their loads',
    'Four rows of a matrix product run through the inner loops together.',
    'unroll-and-jam jammed',
    c.matrixProduct,
  ],
  [
    'tile',
    'Strips that fit the cache',
    'A loop of a matrix product is cut into tiles.',
    'loop-tile tiled',
    c.matrixProduct,
  ],
  [
    'escape-time',
    'Escape time',
    'As in a Mandelbrot set, the lanes leave the inner loop at different times.',
    'outer-vectorize divergent',
    c.escapeTime,
  ],
  [
    'stencil',
    'A blur with clamped edges',
    'The borders of the stencil get loops of their own.',
    'split-borders split',
    inC(`void blur(float *restrict d, float *a, int n) {
  for (int x = 0; x < n; x++) {
    float sum = 0;
    for (int k = -2; k <= 2; k++) {
      int at = x + k < 0 ? 0 : x + k >= n ? n - 1 : x + k;
      sum += a[at];
    }
    d[x] = sum;
  }
}`),
    { front: ['control-flow'] },
  ],
  [
    'fuse',
    'Two loops over one array',
    'They become one, which reads the array once.',
    'loop-fuse fused',
    inC(`void both(int *restrict d, int *restrict e, int *a, long n) {
  for (long i = 0; i < n; i++)
    d[i] = a[i] + 1;
  for (long i = 0; i < n; i++)
    e[i] = a[i] * 3;
}`),
    { front: ['control-flow'] },
  ],
]);

const speed = group('Speed', { targets: [AVX2], front: ['cycles'] }, [
  ['port-bound', 'Bound by a port', 'Only one port divides, so it sets the cycles.', VECTORISED, c.quotients],
  [
    'chain-bound',
    'Bound by a chain',
    'Each addition waits out the latency of the last.',
    'vectorize float-order',
    c.floatSum,
  ],
  [
    'measure',
    'Timed in this browser',
    'Measure runs the loop as WebAssembly, against a clock.',
    VECTORISED,
    c.addArrays,
    { targets: [WASM], front: ['measure'] },
  ],
]);

const masks = group('Masks and lengths', { front: ['assembly'] }, [
  [
    'mask-registers',
    'Mask registers',
    'AVX-512 masks the store, and the tail too.',
    VECTORISED,
    c.keepPositive,
    { targets: [AVX512, AVX2] },
  ],
  [
    'vector-length',
    'A length for each trip',
    'RISC-V asks vsetvli how many elements to do, where SVE makes a mask.',
    VECTORISED,
    c.addArrays,
    { targets: [RISCV, SVE, NEON] },
  ],
]);

export const techniqueExamples: readonly Example[] = [...hardLoops, ...nests, ...speed, ...masks];
