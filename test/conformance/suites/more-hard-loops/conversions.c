// Loops whose lanes change width.
#include "lanes.h"

// drive: flags[8*n]
void spread_bits(u8 *restrict flags, const u8 *restrict bits, i32 n) {
  for (i32 i = 0; i < n; i++)
    for (i32 bit = 0; bit < 8; bit++) flags[8 * i + bit] = bits[i] >> bit & 1;
}

// drive: bits[n/8+1]
void bit_at(u8 *restrict flags, const u8 *restrict bits, i32 n) {
  for (i32 i = 0; i < n; i++) flags[i] = bits[i >> 3] >> (i & 7) & 1;
}

void byte_counter(u32 *restrict d, const u32 *restrict a, i32 n) {
  u8 phase = 3;
  for (i32 i = 0; i < n; i++, phase++) d[i] = a[i] + phase;
}

void longs_to_floats(f32 *restrict d, const i64 *restrict a, i32 n) {
  for (i32 i = 0; i < n; i++) d[i] = a[i];
}

// drive: a=0..255
void doubles_to_bytes(u8 *restrict d, const f64 *restrict a, i32 n) {
  for (i32 i = 0; i < n; i++) d[i] = a[i];
}

i64 count_matches(const u8 *a, u8 wanted, i32 n) {
  i64 count = 0;
  for (i32 i = 0; i < n; i++) count += a[i] == wanted;
  return count;
}

static i32 is_special(u8 c) { return c < 9 || c == '&' || c == '<' || c == '>' || c == '\\' || c == '`'; }

void mark_specials(u8 *restrict mark, const u8 *restrict text, i32 n) {
  for (i32 i = 0; i < n; i++) mark[i] = is_special(text[i]);
}

// drive: text=97..122
i32 first_special(const u8 *text, i32 n) {
  i32 i = 0;
  while (i < n && !is_special(text[i])) i++;
  return i;
}

// drive: a=0..60
i32 last_match_scaled(const i32 *a, i32 n) {
  i32 at = 4000;
  for (i32 i = 0; i < n; i++)
    if (a[i] == 7) at = 900 - 2 * i;
  return at;
}
