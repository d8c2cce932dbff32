import { describe, expect, test } from 'vitest';
import { withInsertions } from '../../src/app/state/source-text';
import { hasTools } from '../support/toolchain';
import { irOf, loaded, UNOPTIMISED } from './support';

const settings = { target: 'x86_64-avx2' };

/** What the session says of the function `f`. */
function compiled(text, { language = 'c', flags = '' } = {}) {
  const file = language === 'c' ? 'source.c' : 'source.cpp';
  const all = ['-g', '-Werror', '-fno-discard-value-names', ...UNOPTIMISED, ...flags.split(' ').filter(Boolean)];
  const session = loaded(irOf(file, text, all), { language, file, text, flags });
  const { name } = session.module.definitions().find(({ name }) => /^(f|_Z1f.*)$/.test(name));
  const result = session.compile(name, settings);
  const missed = result.remarks.filter(({ pass, kind }) => pass === 'vectorize' && kind === 'missed');
  const isVectorised = result.remarks.some(({ code }) => code === 'vectorised');
  return { session, result, missed, isVectorised, fix: missed.find(({ fix }) => fix)?.fix };
}

const copy = 'for (int i = 0; i < n; i++) d[i] = s[i] + 1;';

describe.runIf(hasTools('clang-22'))('a suggested edit', () => {
  // The edit turns what stands before → into what follows it.
  test.each([
    ['c', `void f(float *«→restrict »d, float *s, int n) { ${copy} }`],
    ['c', `void f(/* größe → */ float*«→ restrict »d, float *s, int n) { ${copy} }`],
    ['c', `typedef float *row;\r\nvoid f(const row s,\r\n\trow «→restrict »d, int n) { ${copy} }`],
    ['c', `void f(int n, float d[«→restrict »n], float s[]) { ${copy} }`],
    ['c', `void f(float *«→__restrict »d, float *s, int n) { ${copy} }`, '-std=gnu89 -Wno-gcc-compat'],
    ['c', 'void f(int *d, int *«→restrict »n) { for (int i = 0; i < *n; i++) d[i] = 1; }'],
    ['c++', `void f(float* «→__restrict »d, const float* s, int n) { ${copy} }`],
    ['c++', `void f(float «d[]→*__restrict d», float s[], int n) { ${copy} }`],
    [
      'c++',
      'void f(float «d[9][64]→(*__restrict d)[64]», float *s, int n) { for (int i = 0; i < n; i++) d[1][i] = s[i] + 1; }',
    ],
    [
      'c',
      'float f(float *a, int n) {\n  float s = 0;\n  for (int i = 0; i < n; i++) { // {\n«→    #pragma clang fp reassociate(on)\n»    s += a[i] * a[i];\n  }\n  return s;\n}',
    ],
    [
      'c',
      'float f(float *a, int n) {« →\n  #pragma clang fp reassociate(on)\n  »float s = sizeof "{"; for (int i = 0; i < n; i++) s = (float){s + a[i]}; return s; }',
    ],
    [
      'c++',
      'template <class T> T plus(T a, T b) {\r\n«→  #pragma clang fp reassociate(on)\r\n»  return a + b;\r\n}\r\nfloat f(float *a, int n) { float s = 0; while (n--) s = plus(s, *a++); return s; }',
    ],
    ['c', 'void f(float *a, unsigned n) { for («unsigned→long» i = 0; i < n; i += 3) a[i] += 1; }'],
    ['c', 'void f(float *a, unsigned long n) { «unsigned int→long» i; for (i = 0; i < n; i++) a[i] += 1; }'],
    ['c', 'void f(float *a, int n) { for («short→long» i = 0; i < n; i++) a[i] += 1; }'],
    [
      'c',
      'void f(float *a, unsigned k, unsigned n) { for («unsigned→long» i = 0; i < n; i++) { «unsigned→long» j = i + k; a[j] = 1; } }',
    ],
  ])('%# in %s leaves nothing in the way', (language, marked, flags = '') => {
    const [text, wanted] = ['$1', '$2'].map((side) => marked.replace(/«(.*?)→(.*?)»/gs, side));
    const { fix } = compiled(text, { language, flags });
    expect(withInsertions(text, fix.insertions)).toBe(wanted);
    expect(compiled(wanted, { language, flags })).toMatchObject({ missed: [], isVectorised: true });
  });

  test('is a flag where the sum is in a header', () => {
    const text = '#include <numeric>\nfloat f(float *a, int n) { return std::accumulate(a, a + n, 0.0f); }';
    const { fix, missed } = compiled(text, { language: 'c++', flags: '-DX' });
    expect(missed[0].line).toBe(2);
    expect(fix).toMatchObject({ kind: 'flags', flags: expect.stringMatching(/^-DX -fassociative-math/) });
    expect(compiled(text, { language: 'c++', flags: fix.flags })).toMatchObject({ missed: [], isVectorised: true });
  });

  test.each([
    ['a parameter that a macro declares', `#define P float *d, float *s\nvoid f(P, int n) { ${copy} }`],
    [
      'a counter that shares its declaration',
      'void f(float *a, unsigned n) { unsigned i = 0, *p; for (; i < n; i += 3) a[i] = 1; }',
    ],
    ['a counter that is a parameter', 'void f(float *a, unsigned i, unsigned n) { for (; i < n; i += 3) a[i] = 1; }'],
  ])('is not made for %s', (_, text) => {
    const { missed, fix } = compiled(text);
    expect(missed).not.toEqual([]);
    expect(fix).toBeUndefined();
  });
});

describe.runIf(hasTools('clang-22'))('with C as the source', () => {
  const text = `static int twice(int x) {
  return x * 7;
}
int f(int *a, int n) {
  int c = 0;
  for (int i = 0; i < n; i++)
    if (twice(a[i]) > 9)
      c++;
  return c;
}`;
  const marked = ({ assembly, line: first }, line) =>
    assembly.filter(({ origin }) => origin?.includes(line - first)).map(({ text }) => text.trim().split(' ')[0]);

  test('a line marks its instructions, also through inlining and under a branch', () => {
    const { result } = compiled(text);
    expect([result.line, result.endLine]).toEqual([4, 10]);
    expect(marked(result, 2)).toContainEqual(expect.stringMatching(/^vp(mul|sll)/));
    expect(marked(result, 7)).toEqual(expect.arrayContaining(marked(result, 2)));
    expect(marked(result, 8)).toContainEqual(expect.stringMatching(/^vp(add|sub)d/));
  });

  test('remarks spell values as the source does', () => {
    const { missed } = compiled(`struct S { int n; float gain; float *out; }; float G[9][64];
void f(struct S *p, int *k) { for (int i = 1; i < 64; i++) {
  G[2][i] = G[2][i - 1] * p->gain;
  p->out[k[i]] = 0;
} }`);
    const names = new Set(missed.flatMap(({ message }) => message.match(/`[^`]+`/g) ?? []));
    expect([...names]).toEqual(expect.arrayContaining(['`G[2][i]`', '`G[2][i - 1]`', '`p->out[k[i]]`']));
    expect(missed.map(({ message }) => message).join()).not.toMatch(/[%@]/);
  });

  test('an error is at its line', () => {
    const { result } = compiled('int f(int x) {\n  x++;\n  __asm__("nop" : : "y"(x));\n  return x;\n}');
    expect(result.diagnostics).toMatchObject([{ severity: 'error', line: 3, column: 3 }]);
  });
});
