// Each element has a loop of its own.
#include "lanes.h"

// drive: a=1..100000
void collatz_steps(u32 *restrict steps, const u32 *restrict a, i32 n) {
  for (i32 i = 0; i < n; i++) {
    u32 x = a[i], count = 0;
    for (; x > 1 && count < 200; count++) x = x & 1 ? 3 * x + 1 : x >> 1;
    steps[i] = count;
  }
}

// drive: a=1..1000
void newton_roots(f32 *restrict root, const f32 *restrict a, i32 n) {
  for (i32 i = 0; i < n; i++) {
    f32 x = a[i];
    for (i32 k = 0; k < 30 && x * x - a[i] > 0.01f; k++) x = 0.5f * (x + a[i] / x);
    root[i] = x;
  }
}

// drive: exponent=0..100000
void powers(u32 *restrict out, const u32 *restrict base, const u32 *restrict exponent, i32 n) {
  for (i32 i = 0; i < n; i++) {
    u32 result = 1, b = base[i];
    for (u32 e = exponent[i]; e; e >>= 1, b *= b)
      if (e & 1) result *= b;
    out[i] = result;
  }
}

// drive: rounds=0..40
void scramble(u32 *a, i32 rounds, i32 n) {
  for (i32 i = 0; i < n; i++) {
    u32 x = a[i];
    for (i32 r = 0; r < rounds; r++) x = (x ^ x >> 15) * 0x2c1b3c6du + r;
    a[i] = x;
  }
}

// drive: steps=0..50 x,v=-10..10
void springs(f32 *restrict x, f32 *restrict v, i32 steps, i32 n) {
  for (i32 i = 0; i < n; i++)
    for (i32 t = 0; t < steps; t++) {
      v[i] -= 0.01f * x[i];
      x[i] += 0.01f * v[i];
    }
}
