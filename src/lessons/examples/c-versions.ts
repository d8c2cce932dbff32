/** Makes a whole function of the C that an example in IR stands for, so that the example can be opened as C. */

import type { DocumentDraft } from '../../document/document';
import { functionInC } from '../programs/c';
import type { Example } from './example';

/** A signature, and the declaration of the variable that is returned. `null` where the C is a function already. */
type Frame = readonly [signature: string, result?: string] | null;

const copying = 'int *restrict d, const int *restrict a';
const bytes = 'unsigned char *restrict d, const unsigned char *a, const unsigned char *b, long n';

/** By id. An example about IR itself, or whose point clang would hide, has none. */
const frames: Readonly<Record<string, Frame>> = {
  mix: null,
  saxpy: null,
  'float-sum': null,
  'forwarded-tree': null,
  unoptimised: null,
  'add-arrays': [`void add(${copying}, const int *restrict b, long n)`],
  'int-sum': ['int total(const int *a, long n)', 'int sum = 0'],
  maximum: ['short maximum(const short *a, long n)', 'short most = -32768'],
  'stride-two': ['void mix_down(int *restrict mono, const int *restrict lr, long n)'],
  recurrence: [`int differences(${copying}, long n)`, 'int before = 0'],
  records: ['void balance(float *a, float left, float right, long n)'],
  slp: [`void four_sums(${copying})`],
  overlap: ['void add(int *d, const int *a, const int *b, long n)'],
  'distance-one': ['void grow(int *a, long n)'],
  'distance-four': ['void grow(int *a, long n)'],
  histogram: ['void histogram(int *restrict bins, const unsigned char *restrict a, long n)'],
  'early-exit': [`void copy_until(${copying}, int key, long n)`],
  average: [`void average(${bytes})`],
  saturate: [`#define min(x, y) ((x) < (y) ? (x) : (y))\n\nvoid brighten(${bytes})`],
  sad: ['int abs(int);\n\nint sad(const unsigned char *a, const unsigned char *b, long n)', 'int sum = 0'],
  'dot-product': ['int dot(const short *a, const short *b, long n)', 'int sum = 0'],
  'high-bits': [`void multiply(${bytes})`],
  'if-else': [`void choose(${copying}, long n)`],
  'conditional-store': [`void keep_positive(${copying}, long n)`],
  'guarded-division': [`void scale_down(${copying}, long n)`],
  'ordered-sum': ['float total(const float *a, long n)', 'float sum = 0'],
  'closed-form': ['long triangle(long n)', 'long sum = 0'],
  'invariant-exit': ['void clear(int *a, _Bool stop, long n)'],
  unswitch: ['void count_and_clear(int *restrict d, int *restrict a, _Bool clear, long n)'],
  distribute: ['void both(int *restrict a, int *restrict d, const int *b, long n)'],
};

function framed(fragment: string, [signature, result]: NonNullable<Frame>): string {
  const statements = fragment.replace(/^\/\/.*\n/, '').replace('for (i =', 'for (long i =');
  return functionInC(signature, statements, result);
}

export function cVersionOf({ id, c, document }: Example): DocumentDraft | undefined {
  const frame = frames[id];
  if (frame === undefined) return undefined;
  // A header would tie the shipped IR to the example's own targets.
  const source = frame ? framed(c, frame) : c.replaceAll('size_t', 'long');
  const selection = { stage: document.selection?.stage };
  return { ...document, source: `${source}\n`, settings: { ...document.settings, language: 'c' }, selection };
}
