/** The examples whose source is C or C++. The build ships their IR, so they show without clang. */

import type { ClangLanguage } from '../../clang/language';
import { matrixProduct } from '../programs/c';
import { AVX2, NEON, POWER8, SVE } from '../view';
import { type Example, example } from './example';

interface Entry extends Pick<Example, 'id' | 'title' | 'summary' | 'c'> {
  readonly targets: string[];
  readonly language?: ClangLanguage;
  readonly stage?: string;
}

const entries: readonly Entry[] = [
  {
    id: 'c-saxpy',
    title: 'A loop in C',
    summary: 'The arrays may overlap, so tests guard the vector loop until you add restrict.',
    targets: [AVX2],
    c: `void saxpy(float *y, const float *x, float a, long n) {
  for (long i = 0; i < n; i++)
    y[i] += a * x[i];
}`,
  },
  {
    id: 'c-dot',
    title: 'A float sum in C',
    summary: 'Lanes would add in another order, which C forbids until a pragma or a flag allows it.',
    targets: [AVX2],
    c: `float dot(const float *a, const float *b, long n) {
  float sum = 0;
  for (long i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}`,
  },
  {
    id: 'c-brighten',
    title: 'Brighten pixels in C',
    summary: 'The helper is inlined, and its clamp becomes one saturating add.',
    targets: [NEON, AVX2],
    c: `typedef unsigned char pixel;

static pixel clamp(int value) {
  return value > 255 ? 255 : value;
}

void brighten(pixel *image, pixel amount, long n) {
  for (long i = 0; i < n; i++)
    image[i] = clamp(image[i] + amount);
}`,
  },
  {
    id: 'c-threshold',
    title: 'A conditional store in C',
    summary: 'AVX2 masks the store, and SVE gives it a predicate.',
    targets: [AVX2, SVE],
    c: `void keep_loud(int *restrict out, const int *in, int floor, long n) {
  for (long i = 0; i < n; i++)
    if (in[i] > floor)
      out[i] = in[i];
}`,
  },
  {
    id: 'c-immintrin',
    title: 'AVX2 intrinsics',
    summary: 'immintrin.h turns most intrinsics into plain vector IR.',
    targets: [AVX2],
    stage: 'select',
    c: `#include <immintrin.h>

void lerp(float *out, const float *a, const float *b, float t) {
  __m256 from = _mm256_loadu_ps(a);
  __m256 span = _mm256_sub_ps(_mm256_loadu_ps(b), from);
  _mm256_storeu_ps(out, _mm256_fmadd_ps(span, _mm256_set1_ps(t), from));
}`,
  },
  {
    id: 'c-altivec',
    title: 'AltiVec intrinsics',
    summary: 'No operation here cares about the order of lanes, so POWER8 needs no swaps.',
    targets: [POWER8],
    stage: 'swap-removal',
    c: `#include <altivec.h>

void at_least(vector int *a, const vector int *b, const vector int *c) {
  *a = vec_max(*a, vec_add(*b, *c));
}`,
  },
  {
    id: 'c-matrix-product',
    title: 'A matrix product in C',
    summary: 'The sum must keep its order, so the lanes go across the loop around it.',
    targets: [AVX2],
    stage: 'outer-vectorize',
    c: matrixProduct.source.trimEnd(),
  },
  {
    id: 'c-rewrite',
    title: 'A rewrite with a fault',
    summary: 'The Compare view finds the input on which the second function goes wrong.',
    targets: [AVX2],
    c: `unsigned sum(const unsigned *a, int n) {
  unsigned total = 0;
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

unsigned sum_in_pairs(const unsigned *a, int n) {
  unsigned even = 0, odd = 0;
  for (int i = 0; i + 1 < n; i += 2) {
    even += a[i];
    odd += a[i + 1];
  }
  return even + odd;
}`,
  },
  {
    id: 'cpp-template',
    title: 'A template and a lambda in C++',
    summary: 'Both are inlined, and what is left is one vector loop.',
    targets: [NEON],
    language: 'c++',
    c: `template <typename T, typename Function>
void apply(T *values, long n, Function function) {
  for (long i = 0; i < n; i++)
    values[i] = function(values[i]);
}

void scale(int *values, long n, int factor) {
  apply(values, n, [=](int value) { return value * factor; });
}`,
  },
];

export const examplesInC: readonly Example[] = entries.map(
  ({ targets, language = 'c', stage = 'vectorize', ...fields }) =>
    example({
      ...fields,
      group: 'C and C++',
      document: { source: `${fields.c}\n`, settings: { language, targets }, selection: { stage } },
    }),
);
