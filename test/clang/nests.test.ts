import { expect, test } from 'vitest';
import { compile, cycles } from '../../src';
import { translate } from './support';

const target = 'x86_64-avx2';

function remarksOn(text) {
  const { remarks } = compile(translate(text, { target }).ir, { target, emit: 'ir' }).report;
  return remarks.map(({ kind, pass, code, message }) => `${kind} ${pass} ${code}: ${message}`).join('\n');
}

const columnSums = (pragma, qualifier = 'restrict') => `void f(float *${qualifier} c, const float *a, int n) {
${pragma}
  for (int j = 0; j < n; j++) { float s = 0; for (int i = 0; i < n; i++) s += a[i * n + j]; c[j] = s; }
}`;
const update = (outer, inner, from) => `void f(float *a, int n) {
  for (int ${outer} = 1; ${outer} < n; ${outer}++) for (int ${inner} = 1; ${inner} < n - 1; ${inner}++) a[y * n + x] += a[${from}];
}`;

test.each([
  ['a column sum', columnSums(''), /applied outer-vectorize vectorised/, /missed/],
  ['arrays that may overlap', columnSums('', ''), /outer-vectorize run-time-test/, /dependence/],
  ['omp simd', columnSums('#pragma omp simd', ''), /outer-vectorize vectorised/, /run-time-test/],
  ['a width', columnSums('#pragma clang loop vectorize_width(4)'), /outer loop with 4 lanes/, /8 lanes/],
  ['a refusal', columnSums('#pragma clang loop vectorize(disable)'), /outer-vectorize disabled/, /vectorised:/],
  ['columns first', update('x', 'y', '(y - 1) * n + x'), /interchanged/, /missed/],
  ['rows first', update('y', 'x', '(y - 1) * n + x'), /applied vectorize vectorised/, /interchanged|tiled/],
  ['a skewed dependence', update('x', 'y', '(y + 1) * n + x - 1'), /at distance \(1, -1\)/, /interchanged|vectorised:/],
  [
    'omp simd on a single loop',
    'void f(float *c, const float *a, int n) {\n#pragma omp simd\nfor (int i = 0; i < n; i++) c[i] += a[i]; }',
    /applied vectorize vectorised/,
    /run-time-test/,
  ],
  [
    'a window of 5 by 5',
    `void f(float *restrict d, const float *a, int n) {
      for (int y = 2; y < n - 2; y++) for (int x = 2; x < n - 2; x++) {
        float s = 0;
        for (int j = -2; j <= 2; j++) for (int i = -2; i <= 2; i++) s += a[(y + j) * n + x + i];
        d[y * n + x] = s;
      } }`,
    /applied vectorize vectorised/,
    /applied outer-vectorize/,
  ],
])('%s', (_, text, wanted, unwanted) => {
  const remarks = remarksOn(text);
  expect(remarks).toMatch(wanted);
  expect(remarks).not.toMatch(unwanted);
});

test('the cycles of an inner loop count the lanes of the loop around it', () => {
  const loops = cycles(
    translate(columnSums('#pragma clang loop vectorize_width(8) interleave_count(2)'), { target }).ir,
    { target },
  ).loops;
  expect(loops[0]).toMatchObject({ elements: 16, gain: expect.toSatisfy((gain) => gain > 8) });
});
