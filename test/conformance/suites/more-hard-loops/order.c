// More dependences, and more data that does not lie one element after another.
#include "lanes.h"

// drive: a,b[n+2]
void swapped_statements(i32 *restrict a, i32 *restrict b, const i32 *restrict c, i32 n) {
  for (i32 i = 0; i < n; i++) {
    a[i] = b[i] ^ c[i];
    b[i + 2] = c[i] >> 1;
  }
}

// drive: n=1..1000 a=1..1000
void normalise_by_first(f32 *a, i32 n) {
  for (i32 i = 0; i < n; i++) a[i] /= a[0];
}

// drive: n=1..1000 k=0..n-1
void add_pivot(f64 *a, i32 k, i32 n) {
  for (i32 i = n - 1; i >= 0; i--) a[i] += a[k];
}

void fold_halves(u8 *a, i32 n) {
  for (i32 i = 0; i < n; i++) a[n - 1 - i] ^= a[i];
}

void previous_index(f32 *restrict d, const f32 *restrict a, i32 n) {
  for (i32 i = 0, previous = n - 1; i < n; previous = i++) d[i] = (a[i] + a[previous]) * 0.5f;
}

void next_round_ring(f32 *restrict d, const f32 *restrict a, i32 n) {
  for (i32 i = 0; i < n; i++) d[i] = a[(i + 1) % n] - a[i];
}

void clamped_neighbours(f32 *restrict d, const f32 *restrict a, i32 n) {
  for (i32 i = 0; i < n; i++) d[i] = a[i > 0 ? i - 1 : 0] + a[i < n - 1 ? i + 1 : i];
}

// drive: a[n+40] distance=8..40
void at_a_distance(u32 *a, i32 distance, i32 n) {
  for (i32 i = 0; i < n; i++) a[i] = a[i + distance] * 3;
}

void moves_either_way(i32 *restrict d, const i32 *restrict a, const i32 *restrict b, i32 n) {
  i32 j = -1;
  for (i32 i = 0; i < n; i++) {
    if (a[i] > 0) d[++j] = a[i] ^ b[i];
    else d[++j] = b[i] >> 1;
  }
}

// drive: a,b,c[n+1] a,b,c=-1..1
void one_serial_statement(f32 *a, f32 *b, const f32 *c, i32 n) {
  for (i32 i = 0; i < n; i++) {
    a[i + 1] = a[i] * 0.5f;
    b[i] = c[i] / 3 + c[i + 1] / 7;
  }
}

// drive: text=32..64
i32 remove_spaces(u8 *text, i32 n) {
  u8 *out = text;
  for (i32 i = 0; i < n; i++)
    if (text[i] != ' ') *out++ = text[i];
  return out - text;
}

i32 indices_of_odd(i32 *restrict d, const u32 *restrict a, i32 n) {
  i32 count = 0;
  for (i32 i = 0; i < n; i++) {
    d[count] = i;
    count += a[i] & 1;
  }
  return count;
}

void count_bits(u8 *restrict d, const u8 *restrict a, i32 n) {
  static const u8 ones[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
  for (i32 i = 0; i < n; i++) d[i] = ones[a[i] & 15] + ones[a[i] >> 4];
}

// drive: by=2..1000
void signed_remainders(i32 *restrict d, const i32 *restrict a, i32 by, i32 n) {
  for (i32 i = 0; i < n; i++) d[i] = a[i] % -by;
}

// drive: words[n/32+1]
void threshold_mask(u32 *restrict words, const f32 *restrict a, i32 n) {
  for (i32 word = 0; word < n / 32; word++) {
    u32 bits = 0;
    for (i32 bit = 0; bit < 32; bit++)
      if (a[32 * word + bit] > 0.5f) bits |= 1u << bit;
    words[word] = bits;
  }
}

// drive: ring[16]
void fold_into_ring(u32 *restrict ring, const u32 *restrict a, i32 n) {
  for (i32 i = 0; i < n; i++) ring[i % 16] ^= a[i];
}

// drive: row[4*n]
void undo_left_filter(u8 *row, i32 n) {
  u8 r = 0, g = 0, b = 0, a = 0;
  for (i32 i = 0; i < n; i++, row += 4) row[0] = r += row[0], row[1] = g += row[1], row[2] = b += row[2], row[3] = a += row[3];
}
