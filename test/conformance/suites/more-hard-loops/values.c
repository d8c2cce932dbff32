// More values that travel between iterations.
#include "lanes.h"

// drive: n=1..1000
i32 last_greatest(const i16 *a, i32 n) {
  i32 at = 0;
  i16 best = a[0];
  for (i32 i = 1; i < n; i++)
    if (a[i] >= best) best = a[i], at = i;
  return at;
}

// drive: n=1..1000
i64 least_by_pointer(const f64 *a, i32 n) {
  const f64 *least = a;
  for (const f64 *p = a + 1; p != a + n; p++)
    if (*p < *least) least = p;
  return least - a;
}

// drive: x,y=-1000..1000 px,py=-1000..1000
i32 nearest(const f32 *x, const f32 *y, f32 px, f32 py, i32 n) {
  f32 best = 1e30f;
  i32 at = -1;
  for (i32 i = 0; i < n; i++) {
    f32 d = (x[i] - px) * (x[i] - px) + (y[i] - py) * (y[i] - py);
    if (d < best) best = d, at = i;
  }
  return at;
}

// drive: n=1..1000 out[2]
void both_extremes(f32 *restrict out, const f32 *restrict a, i32 n) {
  f32 low = a[0], high = a[0];
  for (i32 i = 1; i < n; i++) {
    low = low < a[i] ? low : a[i];
    high = a[i] > high ? a[i] : high;
  }
  out[0] = low, out[1] = high;
}

i32 cheapest_in_stock(const i32 *price, const i32 *stock, i32 n) {
  i32 best = 0x7fffffff, at = -1;
  for (i32 i = 0; i < n; i++)
    if (stock[i] > 0 && price[i] < best) best = price[i], at = i;
  return at;
}

f32 last_large(const f32 *a, i32 n) {
  f32 last = -1;
  for (i32 i = 0; i < n; i++)
    if (a[i] > 10) last = a[i] * 2;
  return last;
}

// drive: total[1]
void total_in_memory(u32 *total, const u32 *a, i32 n) {
  for (i32 i = 0; i < n; i++) *total += a[i];
}

void offsets(u32 *restrict start, const u32 *restrict size, i32 n) {
  u32 at = 0;
  for (i32 i = 0; i < n; i++) start[i] = at, at += size[i];
}

void undo_deltas(u8 *a, i32 n) {
  for (i32 i = 1; i < n; i++) a[i] += a[i - 1];
}

void running_parity(u32 *d, const u32 *a, i32 n) {
  u32 x = 0;
  for (i32 i = 0; i < n; i++) d[i] = x ^= a[i];
}

void suffix_minimum(i32 *restrict d, const i32 *restrict a, i32 n) {
  i32 low = 0x7fffffff;
  for (i32 i = n - 1; i >= 0; i--) d[i] = low = a[i] < low ? a[i] : low;
}

u32 fill_random(u32 *d, u32 state, i32 n) {
  for (i32 i = 0; i < n; i++) d[i] = (state = state * 1664525 + 1013904223) >> 8;
  return state;
}

u32 horner(const u32 *c, u32 x, i32 n) {
  u32 sum = 0;
  for (i32 i = n - 1; i >= 0; i--) sum = sum * x + c[i];
  return sum;
}

void prefix_hashes(u32 *restrict d, const u8 *restrict a, i32 n) {
  u32 h = 0;
  for (i32 i = 0; i < n; i++) d[i] = h = h * 131 + a[i];
}

u32 fletcher(const u16 *a, i32 n) {
  u32 x = 0, y = 0;
  for (i32 i = 0; i < n; i++) y += x, x += a[i];
  return y ^ x << 7;
}

void triangular(u16 *d, i32 n) {
  u16 t = 0;
  for (i32 i = 0; i < n; i++) d[i] = t += i;
}
