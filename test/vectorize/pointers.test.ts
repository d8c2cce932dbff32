import { expect, test } from 'vitest';
import { compile } from '../../src';
import { hasTools, runTool } from '../support/toolchain';

/** Pointers as data, in each place where a pass asks how wide a value is. */
const source = `
  typedef unsigned long word;
  void compared(char *restrict d, int **a, int **b, int n) { for (int i = 0; i < n; i++) d[i] = (a[i] == b[i]) > d[i]; }
  void as_numbers(short *restrict d, int **a, int n) { for (int i = 0; i < n; i++) d[i] = (word)a[i] >> 3 < 7; }
  void from_numbers(int **restrict d, const int *a, int n) { for (int i = 0; i < n; i++) d[i] = (int *)(long)a[i]; }
  int *last_match(int *a, int n) { int *at = 0; for (int *p = a; p < a + n; p++) if (*p) at = p; return at; }
  int *highest(int **a, int n) { int *top = 0; for (int i = 0; i < n; i++) if (a[i] > top) top = a[i]; return top; }
  char *advanced(char *p, const int *a, int n) { for (int i = 0; i < n; i++) p += a[i]; return p; }
  void first_differs(int *a) { for (int *p = a; p < a + 100; p++) *p = p == a ? 1 : 2; }
  void previous(int **restrict d, int **a, int n) { int *p = 0; for (int i = 0; i < n; i++) { d[i] = p; p = a[i]; } }
  void packed(long *restrict d, int **a, int **b) { d[0] = a[0] < b[0]; d[1] = a[1] < b[1]; d[2] = (long)a[2]; d[3] = (long)a[3]; }
  void records(long *restrict d, int **a, int n) { for (int i = 0; i < n; i++) { d[2 * i] = (long)a[2 * i]; d[2 * i + 1] = (long)a[2 * i + 1]; } }`;

test.runIf(hasTools('clang-22')).each(['aarch64-sve', 'x86_64-avx2', 'ppc64le-pwr8'])(
  'loops over pointers compile for %s',
  (target) => {
    const ir = String(runTool('clang-22', ['-xc', '-O0', '-w', '-S', '-emit-llvm', '-o', '-', '-'], source));
    const { diagnostics, report } = compile(ir, { target, options: { 'vectorize.lanes': 4 } });
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(report.remarks).toContainEqual(expect.objectContaining({ function: 'compared', code: 'vectorised' }));
  },
);
