/** The C that several lessons and examples share. */
import { inC, type Source } from '../view';

const indented = (lines: string): string => lines.replace(/^/gm, '  ');

/** With `result`, a declaration, the function returns that variable. */
export function functionInC(signature: string, statements: string, result?: string): string {
  const body = result ? `${result};\n${statements}\nreturn ${result.match(/(\w+) =/)?.[1]};` : statements;
  return `${signature} {\n${indented(body)}\n}`;
}

/** A function that is one loop over `i` up to `n`. */
export function loopInC(signature: string, body: string, result?: string): Source {
  const isBlock = /;\n/.test(body) && !/\belse\b/.test(body);
  const loop = `for (long i = 0; i < n; i++)${isBlock ? ' {' : ''}\n${indented(body)}${isBlock ? '\n}' : ''}`;
  return inC(functionInC(signature, loop, result));
}

export const withPreamble = (preamble: string, program: Source): Source => ({
  ...program,
  source: `${preamble}\n\n${program.source}`,
});

/** A loop over bytes, which are called `u8`. */
export const byteLoop: typeof loopInC = (...parts) => withPreamble('typedef unsigned char u8;', loopInC(...parts));

export const V4 = 'typedef int v4 __attribute__((vector_size(16)));';

export const REASSOCIATE = '#pragma clang fp reassociate(on)';

export const addArrays = loopInC('void add(int *restrict d, int *a, int *b, long n)', 'd[i] = a[i] + b[i];');

export const floatSum = loopInC('float total(float *a, long n)', 'sum += a[i];', 'float sum = 0');

export const freeFloatSum = withPreamble(REASSOCIATE, floatSum);

export const quotients = loopInC('void ratio(float *restrict d, float *a, float *b, long n)', 'd[i] = a[i] / b[i];');

export const keepPositive = loopInC('void keep(int *restrict d, int *a, long n)', 'if (a[i] > 0)\n  d[i] = a[i];');

export const find = inC(`long find(int *a, int key, long n) {
  for (long i = 0; i < n; i++)
    if (a[i] == key)
      return i;
  return -1;
}`);

export const lineLength = inC(`long line_length(char *s) {
  long n = 0;
  while (s[n] != '\\n')
    n++;
  return n;
}`);

export const whereLeast = inC(`int where_least(int *a, int n) {
  int best = a[0], at = 0;
  for (int i = 1; i < n; i++)
    if (a[i] < best) {
      best = a[i];
      at = i;
    }
  return at;
}`);

export const runningSum = inC(`void running(int *restrict d, int *a, long n) {
  int sum = 0;
  for (long i = 0; i < n; i++) {
    sum += a[i];
    d[i] = sum;
  }
}`);

export const filter = loopInC(
  'long filter(int *restrict d, int *a, long n)',
  'if (a[i] > 0)\n  d[count++] = a[i];',
  'long count = 0',
);

export const byColumns = inC(`void twice(float *restrict d, float *a, int n) {
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      d[y * n + x] = a[y * n + x] * 2;
}`);

export const columnSums = inC(`void sums(float *restrict d, float *a, int n) {
  for (int x = 0; x < n; x++) {
    float sum = 0;
    for (int y = 0; y < n; y++)
      sum += a[y * n + x];
    d[x] = sum;
  }
}`);

export const matrixProduct = inC(`void multiply(float *restrict c, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}`);

export const escapeTime = inC(`void escape(int *restrict steps, float *c, int n) {
  for (int i = 0; i < n; i++) {
    float z = 0;
    int k = 0;
    for (; k < 100 && z < 2; k++)
      z = z * z + c[i];
    steps[i] = k;
  }
}`);
