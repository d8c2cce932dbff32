import type { LessonDraft } from '../lesson';
import { AVX2, edited, has, inC, view, within } from '../view';

const avx2 = { targets: [AVX2], front: ['compare'] };

const HEADER = '#include <immintrin.h>';

const byHand = `void scale_by_hand(float *a, float k, int n) {
  __m256 factor = _mm256_set1_ps(k);
  int i = 0;
  for (; i + 8 <= n; i += 8) {
    __m256 x = _mm256_loadu_ps(a + i);
    _mm256_storeu_ps(a + i, _mm256_mul_ps(x, factor));
  }
}`;

const withoutTail = inC(`${HEADER}

void scale(float *a, float k, int n) {
  for (int i = 0; i < n; i++)
    a[i] *= k;
}

${byHand}`);

const withTail = edited(withoutTail, [/}\n$/, '  for (; i < n; i++)\n    a[i] *= k;\n}\n']);

const average = inC(`${HEADER}

void mean(unsigned char *restrict a, unsigned char *b) {
  for (int i = 0; i < 16; i++)
    a[i] = (a[i] + b[i] + 1) / 2;
}

void mean_by_hand(unsigned char *restrict a, unsigned char *b) {
  __m128i x = _mm_loadu_si128((void *)a);
  __m128i y = _mm_loadu_si128((void *)b);
  _mm_storeu_si128((void *)a, _mm_avg_epu8(x, y));
}`);

const negatives = inC(`${HEADER}

void lift(float *a) {
  for (int i = 0; i < 4; i++)
    a[i] = a[i] < 0 ? 0 : a[i];
}

void lift_by_hand(float *a) {
  __m128 x = _mm_loadu_ps(a);
  _mm_storeu_ps(a, _mm_max_ps(x, _mm_setzero_ps()));
}`);

const brighten = inC(`${HEADER}

void brighten(unsigned char *a, int n) {
  int i = 0;
  for (; i < n; i++)
    a[i] = a[i] > 215 ? 255 : a[i] + 40;
}`);

const VECTOR_LOOP = `for (; i + 32 <= n; i += 32) {
    __m256i x = _mm256_loadu_si256((void *)(a + i));
    x = _mm256_adds_epu8(x, _mm256_set1_epi8(40));
    _mm256_storeu_si256((void *)(a + i), x);
  }`;

const unaided = { targets: [AVX2], disabled: ['vectorize'], front: ['cycles'] };

export const intrinsics: LessonDraft = {
  id: 'intrinsics',
  title: 'Intrinsics, and proving them',
  summary: 'Vector code by hand, held to the plain loop.',
  steps: [
    {
      title: 'One call, one instruction',
      text: `An intrinsic is a C function that stands for a machine instruction. \`__m256\` is a register of eight floats, \`set1\` fills it with one value, and \`loadu\` and \`storeu\` move it from and to any address.

The marked \`_mm256_mul_ps\` is \`vmulps\`. The compiler still chooses the registers, and may fold a load into it.`,
      document: view(inC(`${HEADER}\n\n${byHand}`), { ...avx2, mark: ['mul_ps'], front: ['assembly'] }),
      claims: [has('asm', 'vmulps'), has('asm', 'vbroadcastss')],
    },
    {
      title: 'Is it the same?',
      text: `Keep the plain loop beside your own. Compare asks whether the second function may stand in for the first, and runs both on many inputs.

It may not: nothing does the last \`n % 8\` elements. Compare shows a small input on which the two differ.`,
      document: view(withoutTail, { ...avx2, mark: ['i + 8 <= n'] }),
      claims: [has('compare', 'different')],
    },
    {
      title: 'A proof with a bound',
      text: `With its tail, the rewrite passes every test. Tests try only some inputs, so Compare goes on to a solver, Z3, which it downloads once.

Z3 proves that the two agree for all contents of the array, and every \`n\` up to a bound that covers two trips and a tail.`,
      document: view(withTail, { ...avx2, mark: ['for (; i < n'] }),
      claims: [has('compare', 'tested')],
    },
    {
      title: 'A proof for all inputs',
      text: 'This loop has a fixed length, so there is no bound. One `_mm_avg_epu8` is proved to give the same 16 bytes for each of the 2²⁵⁶ inputs, which no test could try.',
      document: view(average, { ...avx2, mark: ['avg_epu8'] }),
      claims: [has('compare', 'tested')],
    },
    {
      title: 'Nearly the same',
      text: `\`_mm_max_ps(x, y)\` is \`x > y ? x : y\`. That looks like the plain code, until \`x\` is a NaN or -0.0: the comparison is false, so it gives 0 where the plain code keeps \`x\`.

Exchange its two arguments, and Compare proves it.`,
      document: view(negatives, { ...avx2, mark: ['max_ps'] }),
      claims: [has('compare', 'different')],
    },
  ],
  exercise: {
    title: 'Beat the scalar loop',
    text: 'The vectoriser is off, and stays off when your answer is timed. Put a loop of intrinsics before the plain one, which becomes its tail.',
    document: view(brighten, unaided),
    goals: [within(0.1, AVX2, ['vectorize', 'slp'])],
    hints: [
      '`_mm256_adds_epu8` adds 32 bytes, and stops each at 255. `_mm256_set1_epi8(40)` fills a vector.',
      'While `i + 32 <= n`, load with `_mm256_loadu_si256((void *)(a + i))`, add, and store with `_mm256_storeu_si256`.',
    ],
    solution: view(edited(brighten, ['for (', `${VECTOR_LOOP}\n  for (`]), unaided),
  },
};
