import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src';
import { hasTools, runTool } from '../support/toolchain';

const irOf = (source, level) =>
  String(runTool('clang-22', ['-xc', ...level, '-w', '-S', '-emit-llvm', '-o', '-', '-'], source));
const LEVELS = [['-O0'], ['-O2', '-fno-vectorize', '-fno-unroll-loops', '-fno-slp-vectorize']];

const WITHOUT_TECHNIQUES = { 'vectorize.split-range': false, 'vectorize.invariant-division': false };

function vectorisedIn(source, level, options = WITHOUT_TECHNIQUES) {
  const { remarks } = compile(irOf(source, level), { emit: 'ir', target: 'x86_64-avx2', options }).report;
  expect(remarks.filter(({ code }) => code === 'run-time-test').length > 0).toBe(source.includes('from_any'));
  return remarks.filter(({ code }) => code === 'vectorised').map((remark) => remark.function);
}

describe.runIf(hasTools('clang-22')).each(LEVELS.map((level) => [level]))('from %j', (level) => {
  test('a loop is not called vectorised if the vector loop would never run, or would gain nothing', () => {
    const source = `${readFileSync('test/findings/remarks/vector-loop-never-runs.c', 'utf8')}
      void from_first(int *a, long n) { for (long i = 0; i < n; i++) a[i] += a[0]; }
      void from_last(float *a, unsigned n) { for (unsigned i = 0; i < n; i++) a[i] *= a[n - 1]; }
      void reflect(int *a) { for (int i = 0; i < 500; i++) a[i] = a[499 - i] + 1; }
      void wraps(int *restrict d, const int *a) { for (int i = 0; i < 1000; i++) d[(unsigned char)(i + 1)] += a[i]; }
      void own_row(int *d, long n) {
        for (long k = 0; k < n; k++) for (long j = 0; j < n; j++) d[j] += d[k];
      }`;
    expect(vectorisedIn(source, level)).toEqual([]);
    // A split range needs no test.
    const split = ['subtract_middle', 'mirror_add', 'from_first', 'from_last', 'reflect', 'own_row'];
    expect(vectorisedIn(source, level, { 'vectorize.invariant-division': false })).toEqual(split);
  });

  test('a test that passes on some inputs is still made', () => {
    const source = `
      void from_any(int *a, long k, long n) { for (long i = 0; i < n; i++) a[i] += a[k]; }
      void from_elsewhere(int *a, long n, long m) { for (long i = 0; i < n; i++) a[i] = a[m - i]; }`;
    expect(vectorisedIn(source, level)).toEqual(['from_any', 'from_elsewhere']);
  });
});

test.runIf(hasTools('clang-22'))('a search that is likely to be brief stays scalar, unless a hint asks', () => {
  const cases = Array.from({ length: 50 }, (_, code) => `case ${code}: act(${code}); act(1); break;`).join(' ');
  const parser = (name, pragma = '') =>
    `void ${name}(char *p) { for (;; p++) {\n${pragma}\nwhile (*p == ' ') p++; switch (*p) { ${cases} } } }`;
  const source = `void act(int);
    ${parser('parse')}
    ${parser('parse_with_hint', '#pragma clang loop vectorize(enable)')}
    char *match(char *a, char *b) { while (${Array(5).fill('*++a == *++b').join(' && ')}); return a; }
    char *skip(char *p) { while (*p == ' ') p++; return p; }`;
  expect(vectorisedIn(source, LEVELS[0])).toEqual(['parse_with_hint', 'skip']);
});
