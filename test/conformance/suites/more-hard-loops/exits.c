// More loops that leave early, mostly written with pointers.
#include "lanes.h"

// drive: n=1..1000 text=1..255
i64 pointer_strlen(u8 *text, i32 n) {
  text[n - 1] = 0;
  const u8 *end = text;
  while (*end) end++;
  return end - text;
}

// drive: n=1..1000 from=1..255
void copy_string(u8 *restrict to, u8 *restrict from, i32 n) {
  from[n - 1] = 0;
  while ((*to++ = *from++)) {}
}

// drive: n=1..1000 a,b=7..7
i32 compare_strings(u8 *restrict a, u8 *restrict b, i32 n) {
  a[n - 1] = 0;
  while (*a && *a == *b) a++, b++;
  return *a - *b;
}

// drive: a,b=5..5
i32 mismatch(const u16 *a, const u16 *b, i32 n) {
  i32 i = 0;
  for (; i < n; i++)
    if (a[i] != b[i]) break;
  return i;
}

// drive: a=3..3
i32 is_sorted(const i32 *a, i32 n) {
  for (i32 i = 1; i < n; i++)
    if (a[i - 1] > a[i]) return 0;
  return 1;
}

// drive: text=32..32
i32 trim_right(const u8 *text, i32 n) {
  while (n > 0 && text[n - 1] == ' ') n--;
  return n;
}

// drive: a=0..100
i32 sum_until_negative(const i32 *a, i32 n) {
  i32 sum = 0;
  for (i32 i = 0; i < n && a[i] >= 0; i++) sum += a[i];
  return sum;
}

// drive: weight=0..10 budget=3000..6000
i32 how_many_fit(const i32 *weight, i32 budget, i32 n) {
  i32 used = 0;
  for (i32 i = 0; i < n; i++) {
    used += weight[i];
    if (used > budget) return i;
  }
  return n;
}

// drive: pairs[2*n] pairs=0..5000 key=4990..5001
i32 value_for_key(const i32 *pairs, i32 key, i32 n) {
  for (i32 i = 0; i < n; i++)
    if (pairs[2 * i] == key) return pairs[2 * i + 1];
  return -1;
}

// drive: n=1..1000 text=1..255
u32 hash_string(u8 *text, i32 n) {
  text[n - 1] = 0;
  u32 hash = 5381;
  for (u8 c; (c = *text++);) hash = (hash << 5) + hash + c;
  return hash;
}

// drive: a=-1000..1000
i32 first_outside(const f64 *a, i32 n) {
  for (const f64 *p = a; p < a + n; p++)
    if (*p < -1000 || *p > 1000) return p - a;
  return -1;
}
