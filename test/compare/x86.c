// Each comment `VERDICT: F G` gives the right verdict on whether G may stand in for F.
#include <immintrin.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#define LOAD(p) _mm_loadu_si128((const __m128i *)(p))
#define STORE(p, v) _mm_storeu_si128((__m128i *)(p), v)

// bounded: add add_avx
// different: add add_aligned
// different: add add_no_tail
// bounded: add add_masked
void add(int *restrict d, const int *a, const int *b, int n) { for (int i = 0; i < n; i++) d[i] = a[i] + b[i]; }
void add_avx(int *restrict d, const int *a, const int *b, int n) {
  int i = 0;
  for (; i + 8 <= n; i += 8)
    _mm256_storeu_si256((__m256i *)(d + i), _mm256_add_epi32(_mm256_loadu_si256((const __m256i *)(a + i)), _mm256_loadu_si256((const __m256i *)(b + i))));
  for (; i < n; i++) d[i] = a[i] + b[i];
}
void add_aligned(int *restrict d, const int *a, const int *b, int n) {
  int i = 0;
  for (; i + 4 <= n; i += 4) STORE(d + i, _mm_add_epi32(_mm_load_si128((const __m128i *)(a + i)), LOAD(b + i)));
  for (; i < n; i++) d[i] = a[i] + b[i];
}
void add_no_tail(int *restrict d, const int *a, const int *b, int n) {
  for (int i = 0; i < n; i += 4) STORE(d + i, _mm_add_epi32(LOAD(a + i), LOAD(b + i)));
}
void add_masked(int *restrict d, const int *a, const int *b, int n) {
  for (int i = 0; i < n; i += 4) {
    __m128i on = _mm_cmpgt_epi32(_mm_set1_epi32(n - i), _mm_setr_epi32(0, 1, 2, 3));
    _mm_maskstore_epi32(d + i, on, _mm_add_epi32(_mm_maskload_epi32(a + i, on), _mm_maskload_epi32(b + i, on)));
  }
}

// bounded: brighten brighten_sse
void brighten(uint8_t *p, size_t n, uint8_t by) { for (size_t i = 0; i < n; i++) p[i] = p[i] + by > 255 ? 255 : p[i] + by; }
void brighten_sse(uint8_t *p, size_t n, uint8_t by) {
  for (; n >= 16; n -= 16, p += 16) STORE(p, _mm_adds_epu8(LOAD(p), _mm_set1_epi8(by)));
  brighten(p, n, by);
}

// bounded: saxpy saxpy_sse
void saxpy(float *restrict y, const float *x, float a, int n) { for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i]; }
void saxpy_sse(float *restrict y, const float *x, float a, int n) {
  int i = 0;
  for (; i + 4 <= n; i += 4) _mm_storeu_ps(y + i, _mm_add_ps(_mm_loadu_ps(y + i), _mm_mul_ps(_mm_loadu_ps(x + i), _mm_set1_ps(a))));
  for (; i < n; i++) y[i] += a * x[i];
}

// different: total total_sse
float total(const float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
float total_sse(const float *a, int n) {
  __m128 v = _mm_setzero_ps();
  int i = 0;
  for (; i + 4 <= n; i += 4) v = _mm_add_ps(v, _mm_loadu_ps(a + i));
  float s = v[0] + v[1] + v[2] + v[3];
  for (; i < n; i++) s += a[i];
  return s;
}

// bounded: greatest greatest_sse
int greatest(const int *a, int n) { int m = INT32_MIN; for (int i = 0; i < n; i++) if (a[i] > m) m = a[i]; return m; }
int greatest_sse(const int *a, int n) {
  __m128i v = _mm_set1_epi32(INT32_MIN);
  int i = 0;
  for (; i + 4 <= n; i += 4) v = _mm_max_epi32(v, LOAD(a + i));
  v = _mm_max_epi32(v, _mm_shuffle_epi32(v, 0x4e));
  int m = _mm_cvtsi128_si32(_mm_max_epi32(v, _mm_shuffle_epi32(v, 0xb1)));
  for (; i < n; i++) m = a[i] > m ? a[i] : m;
  return m;
}

// bounded: count count_sse
int count(const char *s, int n, char c) { int k = 0; for (int i = 0; i < n; i++) if (s[i] == c) k++; return k; }
int count_sse(const char *s, int n, char c) {
  int k = 0, i = 0;
  for (; i + 16 <= n; i += 16) k += __builtin_popcount(_mm_movemask_epi8(_mm_cmpeq_epi8(LOAD(s + i), _mm_set1_epi8(c))));
  for (; i < n; i++) k += s[i] == c;
  return k;
}

// different: find find_sse
int find(const int *a, int n, int x) { for (int i = 0; i < n; i++) if (a[i] == x) return i; return -1; }
int find_sse(const int *a, int n, int x) {
  int i = 0;
  for (; i + 4 <= n; i += 4) {
    int m = _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(LOAD(a + i), _mm_set1_epi32(x))));
    if (m) return i + __builtin_ctz(m);
  }
  for (; i < n; i++) if (a[i] == x) return i;
  return -1;
}

// bounded: dot dot_sse
unsigned dot(const short *a, const short *b, int n) { unsigned s = 0; for (int i = 0; i < n; i++) s += a[i] * b[i]; return s; }
unsigned dot_sse(const short *a, const short *b, int n) {
  __m128i v = _mm_setzero_si128();
  int i = 0;
  for (; i + 8 <= n; i += 8) v = _mm_add_epi32(v, _mm_madd_epi16(LOAD(a + i), LOAD(b + i)));
  v = _mm_hadd_epi32(v, v);
  return _mm_cvtsi128_si32(_mm_hadd_epi32(v, v)) + dot(a + i, b + i, n - i);
}

// proved: sad sad_sse
int sad(const uint8_t *a, const uint8_t *b) { int s = 0; for (int i = 0; i < 16; i++) s += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i]; return s; }
int sad_sse(const uint8_t *a, const uint8_t *b) {
  __m128i v = _mm_sad_epu8(LOAD(a), LOAD(b));
  return _mm_cvtsi128_si32(v) + _mm_extract_epi16(v, 4);
}

// bounded: twice twice_checked
// different: twice twice_restrict
void twice(unsigned *d, const unsigned *a, int n) { for (int i = 0; i < n; i++) d[i] = 2 * a[i]; }
void twice_checked(unsigned *d, const unsigned *a, int n) {
  int i = 0;
  if ((uintptr_t)d - (uintptr_t)a >= 16)
    for (; i + 4 <= n; i += 4) STORE(d + i, _mm_slli_epi32(LOAD(a + i), 1));
  for (; i < n; i++) d[i] = a[i] + a[i];
}
void twice_restrict(unsigned *restrict d, const unsigned *restrict a, int n) { twice(d, a, n); }

// bounded: span span_pairs
unsigned span(const unsigned *p, const unsigned *end) { unsigned x = 0; while (p < end) x ^= *p++; return x; }
unsigned span_pairs(const unsigned *p, const unsigned *end) {
  unsigned x = 0, y = 0;
  for (; end - p >= 2; p += 2) x ^= p[0], y ^= p[1];
  return x ^ y ^ (p < end ? *p : 0);
}

// bounded: copy copy_call
void copy(char *restrict d, const char *restrict s, size_t n) { for (size_t i = 0; i < n; i++) d[i] = s[i]; }
void copy_call(char *restrict d, const char *restrict s, size_t n) { if (n) memcpy(d, s, n); }

// bounded: length length_indexed
size_t length(const char *s) { const char *p = s; while (*p) p++; return p - s; }
size_t length_indexed(const char *s) { size_t n = 0; while (s[n]) n++; return n; }

// proved: ones ones_table
int ones(uint8_t x) { int k = 0; for (; x; x &= x - 1) k++; return k; }
static const uint8_t nibbles[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
int ones_table(uint8_t x) { return nibbles[x & 15] + nibbles[x >> 4]; }

// proved: ones32 ones_swar
int ones32(unsigned x) { return __builtin_popcount(x); }
int ones_swar(unsigned x) {
  x -= x >> 1 & 0x55555555;
  x = (x & 0x33333333) + (x >> 2 & 0x33333333);
  return ((x + (x >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

// proved: swap_bytes swap_pshufb
void swap_bytes(uint32_t *p) { for (int i = 0; i < 4; i++) p[i] = __builtin_bswap32(p[i]); }
void swap_pshufb(uint32_t *p) { STORE(p, _mm_shuffle_epi8(LOAD(p), _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12))); }

// proved: least least_sse
// different: least least_libm
float least(float a, float b) { return a < b ? a : b; }
float least_sse(float a, float b) { return _mm_cvtss_f32(_mm_min_ss(_mm_set_ss(a), _mm_set_ss(b))); }
float least_libm(float a, float b) { return fminf(a, b); }

// proved: half half_product
// different: third third_product
float half(float x) { return x / 2; }
float half_product(float x) { return x * 0.5f; }
float third(float x) { return x / 3; }
float third_product(float x) { return x * (1.0f / 3); }

// proved: narrow narrow_pack
void narrow(uint8_t *restrict d, const short *a) { for (int i = 0; i < 16; i++) d[i] = a[i] < 0 ? 0 : a[i] > 255 ? 255 : a[i]; }
void narrow_pack(uint8_t *restrict d, const short *a) { STORE(d, _mm_packus_epi16(LOAD(a), LOAD(a + 8))); }

// proved: tenth tenth_product
// different: tenth tenth_rough
unsigned tenth(uint16_t x) { return x / 10; }
unsigned tenth_product(uint16_t x) { return x * 52429u >> 19; }
unsigned tenth_rough(uint16_t x) { return x * 6554u >> 16; }

// different: rotate rotate_shifts
unsigned rotate(unsigned x, unsigned k) { return __builtin_rotateleft32(x, k); }
unsigned rotate_shifts(unsigned x, unsigned k) { return x << (k & 31) | x >> (32 - (k & 31)); }

// different: mix mix_rare
unsigned mix(const unsigned *a, int n) { unsigned s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
unsigned mix_rare(const unsigned *a, int n) { return mix(a, n) + (n > 5 && a[5] * 7 + a[2] == 0xdeadbeef); }

// proved: bump bump_once
// different: bump bump_early
unsigned counter;
void bump(unsigned *p) { counter += 1; counter += *p; }
void bump_once(unsigned *p) { counter = p == &counter ? 2 * counter + 2 : counter + *p + 1; }
void bump_early(unsigned *p) { counter += *p + 1; }

// bounded: keep keep_branchless
int keep(int *restrict d, const int *a, int n) { int k = 0; for (int i = 0; i < n; i++) if (a[i] > 0) d[k++] = a[i]; return k; }
int keep_branchless(int *restrict d, const int *a, int n) { int k = 0; for (int i = 0; i < n; i++) { int x = a[i]; if (x < 1) continue; d[k] = x; k += 1; } return k; }

// bounded: scale scale_backwards
struct row { unsigned *data; };
void scale(const struct row *r, int n) { unsigned *p = r->data; for (int i = 0; i < n; i++) p[i] *= 3; }
void scale_backwards(const struct row *r, int n) { unsigned *p = r->data; while (n > 0) p[--n] *= 3; }

// bounded: grid grid_flat
void grid(unsigned *p, int w, int h) { for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) p[y * w + x]++; }
void grid_flat(unsigned *p, int w, int h) { if (w > 0 && h > 0) for (int i = 0; i < w * h; i++) p[i]++; }

// tested: report report_again
void note(int);
void report(int x) { note(x * 2); }
void report_again(int x) { note(x + x); }
