// Matrices, statistics and tables.
#include "lanes.h"

// drive: n=0..80 c,a,b[n*n]
void transposed_first(f32 *restrict c, const f32 *restrict a, const f32 *restrict b, i32 n) {
  for (i32 i = 0; i < n; i++)
    for (i32 j = 0; j < n; j++) {
      f32 sum = 0;
      for (i32 k = 0; k < n; k++) sum += a[k * n + i] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// drive: n=0..64 c,a,b[n*n] a,b=0..1000
void min_plus(i32 *restrict c, const i32 *restrict a, const i32 *restrict b, i32 n) {
  for (i32 i = 0; i < n; i++)
    for (i32 j = 0; j < n; j++) {
      i32 best = 1 << 30;
      for (i32 k = 0; k < n; k++)
        if (a[i * n + k] + b[k * n + j] < best) best = a[i * n + k] + b[k * n + j];
      c[i * n + j] = best;
    }
}

// drive: n=0..120 a[n*n]
void column_ranges(f32 *restrict low, f32 *restrict high, const f32 *restrict a, i32 n) {
  for (i32 j = 0; j < n; j++) {
    f32 least = a[j], most = a[j];
    for (i32 i = 1; i < n; i++) {
      f32 x = a[i * n + j];
      if (x < least) least = x;
      if (x > most) most = x;
    }
    low[j] = least;
    high[j] = most;
  }
}

// drive: n=0..120 a[n*n]
void column_counts(i32 *restrict counts, const i16 *restrict a, i16 limit, i32 n) {
  for (i32 j = 0; j < n; j++) {
    counts[j] = 0;
    for (i32 i = 0; i < n; i++)
      if (a[i * n + j] > limit) counts[j]++;
  }
}

// drive: n=0..90 a[n*n]
void row_norms(f64 *norms, const f64 *a, i32 n) {
  for (i32 i = 0; i < n; i++, a += n) {
    f64 sum = 0;
    for (i32 j = 0; j < n; j++) sum += a[j] * a[j];
    norms[i] = sum;
  }
}

// drive: n=0..300 lags[32] x[n+32]
void autocorrelation(f32 *restrict lags, const f32 *restrict x, i32 n) {
  for (i32 lag = 0; lag < 32; lag++) {
    f32 sum = 0;
    for (i32 i = 0; i < n; i++) sum += x[i] * x[i + lag];
    lags[lag] = sum;
  }
}

// drive: n=0..64 m=0..24 d[n*n] points[n*m]
void distances(f32 *restrict d, const f32 *restrict points, i32 m, i32 n) {
  for (i32 i = 0; i < n; i++)
    for (i32 j = 0; j < n; j++) {
      f32 sum = 0;
      for (i32 k = 0; k < m; k++) sum += (points[i * m + k] - points[j * m + k]) * (points[i * m + k] - points[j * m + k]);
      d[i * n + j] = sum;
    }
}

// drive: n=0..90 a[n*n]
void outer_update(f64 *a, const f64 *x, const f64 *y, i32 n) {
  for (i32 j = 0; j < n; j++)
    for (i32 i = 0; i < n; i++) a[i * n + j] += x[i] * y[j];
}

// drive: n=0..100 a[n*n]
void mirror_lower(f32 *a, i32 n) {
  for (i32 i = 0; i < n; i++)
    for (i32 j = 0; j < i; j++) a[j * n + i] = a[i * n + j];
}

// drive: n=0..200 product[2*n]
void polynomial_product(f32 *restrict product, const f32 *restrict a, const f32 *restrict b, i32 n) {
  for (i32 i = 0; i < n; i++)
    for (i32 j = 0; j < n; j++) product[i + j] += a[i] * b[j];
}

// drive: n=0..200
void ranks(u32 *restrict rank, const f32 *restrict a, i32 n) {
  for (i32 i = 0; i < n; i++) {
    u32 below = 0;
    for (i32 j = 0; j < n; j++) below += a[j] < a[i];
    rank[i] = below;
  }
}

// drive: n=0..128 m=0..64 weights[n*m] in[m]
void dense_layer(f32 *restrict out, const f32 *restrict weights, const f32 *restrict in, const f32 *restrict bias, i32 m, i32 n) {
  for (i32 o = 0; o < n; o++) {
    f32 sum = bias[o];
    for (i32 k = 0; k < m; k++) sum += weights[o * m + k] * in[k];
    out[o] = sum > 0 ? sum : 0;
  }
}
