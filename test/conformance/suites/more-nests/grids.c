// Images and stencils, with their borders.
#include "lanes.h"

// drive: n=0..120 out,in[n*n]
void five_taps_clamped(f32 *restrict out, const f32 *restrict in, i32 n) {
  for (i32 y = 0; y < n; y++)
    for (i32 x = 0; x < n; x++) {
      f32 sum = 0;
      for (i32 k = -2; k <= 2; k++) {
        i32 at = x + k < 0 ? 0 : x + k >= n ? n - 1 : x + k;
        sum += in[y * n + at];
      }
      out[y * n + x] = sum * 0.2f;
    }
}

// drive: n=0..100 out,in[n*n]
void box_skipping_outside(i32 *restrict out, const u8 *restrict in, i32 n) {
  for (i32 y = 0; y < n; y++)
    for (i32 x = 0; x < n; x++) {
      i32 sum = 0;
      for (i32 dy = -1; dy <= 1; dy++)
        for (i32 dx = -1; dx <= 1; dx++)
          if (y + dy >= 0 && y + dy < n && x + dx >= 0 && x + dx < n) sum += in[(y + dy) * n + x + dx];
      out[y * n + x] = sum;
    }
}

// drive: n=0..120 out,in[n*n]
void laplace_keeping_edges(f32 *restrict out, const f32 *restrict in, i32 n) {
  for (i32 y = 0; y < n; y++)
    for (i32 x = 0; x < n; x++) {
      i32 at = y * n + x;
      if (x == 0 || y == 0 || x == n - 1 || y == n - 1) out[at] = in[at];
      else out[at] = in[at - 1] + in[at + 1] + in[at - n] + in[at + n] - 4 * in[at];
    }
}

// drive: n=0..100 next,cells[n*n] cells=0..1
void life_on_a_torus(u8 *restrict next, const u8 *restrict cells, i32 n) {
  for (i32 y = 0; y < n; y++)
    for (i32 x = 0; x < n; x++) {
      i32 up = (y + n - 1) % n * n, down = (y + 1) % n * n, row = y * n, left = (x + n - 1) % n, right = (x + 1) % n;
      i32 around = cells[up + left] + cells[up + x] + cells[up + right] + cells[row + left] + cells[row + right] +
                   cells[down + left] + cells[down + x] + cells[down + right];
      next[row + x] = around == 3 || (around == 2 && cells[row + x]);
    }
}

// drive: n=0..120 out,in[n*n]
void rotate_quarter(u32 *restrict out, const u32 *restrict in, i32 n) {
  for (i32 y = 0; y < n; y++)
    for (i32 x = 0; x < n; x++) out[x * n + (n - 1 - y)] = in[y * n + x];
}

// drive: n=0..120 a[n*n]
void smooth_rows(f32 *a, i32 n) {
  for (i32 y = 0; y < n; y++)
    for (i32 x = 1; x < n; x++) a[y * n + x] = 0.5f * a[y * n + x] + 0.5f * a[y * n + x - 1];
}

// drive: n=0..100 r=0..6 out[n*n] in[(n+r)*n]
void erode_down(u8 *restrict out, const u8 *restrict in, i32 r, i32 n) {
  for (i32 y = 0; y < n; y++)
    for (i32 x = 0; x < n; x++) {
      u8 least = 255;
      for (i32 k = 0; k <= r; k++) least = in[(y + k) * n + x] < least ? in[(y + k) * n + x] : least;
      out[y * n + x] = least;
    }
}

// drive: n=0..300 radius=0..8 taps[2*radius+1]
void filter_within_bounds(f32 *restrict out, const f32 *restrict in, const f32 *restrict taps, i32 radius, i32 n) {
  for (i32 i = 0; i < n; i++) {
    f32 sum = 0;
    for (i32 k = -radius; k <= radius; k++)
      if (i + k >= 0 && i + k < n) sum += taps[k + radius] * in[i + k];
    out[i] = sum;
  }
}
