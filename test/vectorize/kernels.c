// Loops that must vectorise. Every kernel takes the same arguments, so one driver serves them all.
// A `uses:` line is part of the remark. A line that starts with a target names an instruction of its assembly.
// `only:` lists the targets that can vectorise it.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;

#define KERNEL(name, D, S) u64 name(D *restrict d, const S *restrict a, const S *restrict b, i32 k, i32 n)
#define OVERLAPPING(name, D, S) u64 name(D *d, const S *a, const S *b, i32 k, i32 n)
#define EACH for (i32 i = 0; i < n; i++)
#define CLAMP(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))

// uses: rounding halving add
// ppc64le: vavgub
// aarch64-neon: urhadd
// x86_64: pavgb
KERNEL(average_up_u8, u8, u8) { EACH d[i] = (a[i] + b[i] + 1) >> 1; return 0; }

// uses: rounding halving add
// ppc64le: vavgsh
// aarch64-neon: srhadd
KERNEL(average_up_i16, i16, i16) { EACH d[i] = (a[i] + 1 + b[i]) >> 1; return 0; }

// uses: halving add
// aarch64-neon: uhadd
KERNEL(average_down_u16, u16, u16) { EACH d[i] = (a[i] + b[i]) >> 1; return 0; }

// uses: halving add
// aarch64-neon: shadd
KERNEL(average_down_i8, i8, i8) { EACH d[i] = (a[i] + b[i]) >> 1; return 0; }

// uses: saturating add
// ppc64le: vaddubs
// aarch64: uqadd
// x86_64: paddusb
KERNEL(saturate_add_u8, u8, u8) { EACH { i32 x = a[i] + b[i]; d[i] = x > 255 ? 255 : x; } return 0; }

// uses: saturating add
// ppc64le: vaddshs
// aarch64: sqadd
// x86_64: paddsw
KERNEL(saturate_add_i16, i16, i16) { EACH { i32 x = a[i] + b[i]; d[i] = CLAMP(x, -32768, 32767); } return 0; }

// uses: saturating subtract
// ppc64le: vsubuhs
// aarch64: uqsub
// x86_64: psubusw
KERNEL(saturate_sub_u16, u16, u16) { EACH { i32 x = a[i] - b[i]; d[i] = x < 0 ? 0 : x; } return 0; }

// uses: saturating subtract
// ppc64le: vsubsbs
// aarch64: sqsub
// x86_64: psubsb
KERNEL(saturate_sub_i8, i8, i8) { EACH { i32 x = a[i] - b[i]; d[i] = CLAMP(x, -128, 127); } return 0; }

// uses: abs
// ppc64le: vmaxsh
// aarch64: abs
// x86_64: pabsw
KERNEL(abs_i16, i16, i16) { EACH d[i] = a[i] < 0 ? -a[i] : a[i]; return 0; }

// uses: sum of absolute differences
// ppc64le-pwr8: vsum4ubs|vmsumubm
// ppc64le-pwr9: vabsdub
// aarch64: uabd
// x86_64: psadbw
KERNEL(sad_u8, u8, u8) { i32 s = 0; EACH s += __builtin_abs(a[i] - b[i]); return s; }

// uses: sum of absolute differences
// aarch64: sabd
// x86_64: psadbw
KERNEL(sad_i8, i8, i8) { i32 s = k; EACH s += __builtin_abs(a[i] - b[i]); return s; }

// ppc64le: vmsumshm
// aarch64-neon: smlal
// x86_64: pmaddwd
KERNEL(dot_i16, i16, i16) { u32 s = 0; EACH s += a[i] * b[i]; return s; }

// uses: dot product
// ppc64le: vmsumubm
// aarch64-neon: umull
// aarch64-sve: udot
// x86_64: pmaddwd
KERNEL(dot_u8, u8, u8) { u32 s = 0; EACH s += a[i] * b[i]; return s; }

// uses: dot product
// aarch64-sve: sdot
KERNEL(dot_if_i8, i8, i8) { i32 s = 0; EACH { i32 x = a[i], y = b[i]; if (x > y) s += x * y; } return s; }

KERNEL(sum_u8, u8, u8) { u32 s = 0; EACH s += a[i]; return s; }
KERNEL(sum_if_u32, u32, u32) { u32 s = 7; EACH if (a[i] & 1) s += a[i] >> 3; return s; }
KERNEL(two_sums_u16, u16, u16) { u16 s = 1, t = 2; EACH s += a[i], t -= b[i] ^ a[i]; return s * 65536ul + t; }
KERNEL(min_i8, i8, i8) { i8 m = 100; EACH if (a[i] < m) m = a[i]; return m; }
KERNEL(any_i32, i32, i32) { i32 found = 3; EACH if ((a[i] & 63) == k) found = 9; return found; }
KERNEL(induction_i16, i16, i16) { EACH d[i] = a[i] + i * 3; return 0; }
KERNEL(induction_float, float, i16) { EACH d[i] = i * 0.5f + a[i]; return 0; }
KERNEL(last_value, u32, u32) { u32 x = 1; EACH d[i] = x = a[i] * 3 ^ b[i]; return x; }
KERNEL(count_down_u8, u8, u8) { for (i32 i = n - 1; i >= 0; i--) d[i] = a[i] + b[n - 1 - i]; return 0; }
KERNEL(unsigned_counter, u32, u32) { for (u32 i = k; i < (u32)n; i++) d[i + 1] = a[i] - b[i + 2]; return 0; }
KERNEL(pointers, u16, u8) { while (n-- > 0) *d++ = *a++ * *b++; return 0; }
KERNEL(far_shifts, i8, i8) { EACH d[i] = a[i] << k ^ a[i] >> (k + 4) ^ (u8)b[i] >> (k - 2) ^ b[i] << (k + 3); return 0; }
KERNEL(stride_3, u8, u8) { EACH d[i] = a[3 * i] - (a[3 * i + 1] ^ a[3 * i + 2]); return 0; }
// only: aarch64-neon aarch64-sve x86_64-sse4 x86_64-avx2
KERNEL(stride_3_u32, u32, u32) { EACH d[i] = a[3 * i] - a[3 * i + 2]; return 0; }
KERNEL(high_product, i16, i16) { EACH d[i] = a[i] * b[i] >> 16; return 0; }
KERNEL(divide_by_constant, u16, u16) { EACH d[i] = a[i] / 10 + b[i] % 7; return 0; }
KERNEL(clamp_to_byte, u8, i16) { EACH d[i] = CLAMP(a[i], 0, 255); return 0; }
KERNEL(blend_bytes, u8, u8) { EACH d[i] = (a[i] * (k & 255) + b[i] * (255 - (k & 255))) >> 8; return 0; }

// uses: first-order recurrence
KERNEL(recurrence, u32, u32) { u32 p = 1, q = 2; EACH { d[i] = a[i] + p * q; q = p; p = a[i]; } return q; }

KERNEL(stride_2, u32, u32) { EACH d[i] = a[2 * i] - a[2 * i + 1]; return 0; }
KERNEL(stride_2_gap, u16, u16) { EACH d[i] = a[2 * i] + 1; return 0; }
KERNEL(stride_4, u8, u8) { EACH d[i] = a[4 * i] + a[4 * i + 1] - a[4 * i + 3]; return 0; }
KERNEL(store_stride_2, u16, u16) { EACH d[2 * i] = a[i], d[2 * i + 1] = b[i] + 1; return 0; }
KERNEL(store_stride_3, u8, u8) { EACH d[3 * i] = a[i], d[3 * i + 2] = b[i], d[3 * i + 1] = a[i] ^ b[i]; return 0; }
KERNEL(store_stride_4, u8, u8) { EACH d[4 * i] = a[i], d[4 * i + 1] = b[i], d[4 * i + 2] = k, d[4 * i + 3] = 255; return 0; }
KERNEL(distance_8, u32, u32) { EACH d[i + 8] = d[i] + a[i]; return 0; }
KERNEL(read_ahead, u32, u32) { EACH d[i] = d[i + 1] + a[i]; return 0; }
KERNEL(rows, u16, u16) { for (i32 r = 0; r < 3; r++) EACH d[r * n + i] += a[i] * b[r]; return 0; }

KERNEL(if_else_stores, u32, u32) {
  EACH if (a[i] > b[i]) d[i] = a[i] - b[i]; else if (a[i] & 1) d[i] = 1; else d[i] = b[i] >> 2;
  return 0;
}

// uses: run-time test
OVERLAPPING(overlap_add, u32, u32) { EACH d[i] = a[i] + b[i]; return 0; }
// uses: run-time test
OVERLAPPING(overlap_down, u16, u16) { for (i32 i = n; i > 0; i--) d[i] = a[i] + 1; return 0; }
// uses: run-time test
OVERLAPPING(overlap_narrow, u8, u16) { EACH d[i] = a[i] >> 3; return 0; }

// only: aarch64-sve x86_64-avx2
// aarch64-sve: st1w
// x86_64-avx2: vp?maskmov
KERNEL(store_if, u32, u32) { EACH if (a[i] & 4) d[i] = b[i]; return 0; }

// only: aarch64-sve x86_64-avx2
KERNEL(nested_conditions, i32, i32) {
  u32 s = 0;
  EACH if (a[i] > 0) { if (b[i] < k) d[i] = 1; else s += b[i]; } else if (a[i] & 1) d[i] ^= b[i];
  return s;
}

// only: aarch64-sve
// aarch64-sve: udiv
KERNEL(guarded_division, u32, u32) { EACH if (b[i] & 3) d[i] = a[i] / (b[i] & 3); return 0; }

// only: aarch64-sve
// aarch64-sve: fadda
KERNEL(strict_sum, float, i16) { float s = 0; EACH s += a[i] * 0.37f; d[0] = s; return 0; }

// only: aarch64-sve
// aarch64-sve: ld1w.*z\d+\.s, [su]xtw|ld1w.*z\d+\.d
KERNEL(gather, u32, u32) { EACH if (a[i] & 256) d[i] = b[a[i] & 63]; return 0; }

// uses: last index reduction
KERNEL(last_match, i32, i32) { i32 last = -1; EACH if (a[i] > 0x70000000) last = i; return last; }

// uses: add reduction
KERNEL(down_with_counter, u32, u32) { u32 s = 0; for (i32 i = n; i-- > 0;) s += d[i] = a[i] ^ i * 3; return s; }

KERNEL(distance_of_one_vector, u32, u32) { EACH d[i + 4] = d[i] * 3 + a[i]; return 0; }

KERNEL(short_filter, u32, u32) {
  EACH { u32 s = 0; for (i32 tap = 0; tap < 3; tap++) s += a[i + tap] >> tap; d[i] = s; }
  return 0;
}

// uses: each element 2 times
// only: ppc64le-pwr8 ppc64le-pwr9 aarch64-neon x86_64-sse4 x86_64-avx2
OVERLAPPING(stretch_by_two, u32, u32) { EACH d[i] = a[i / 2] + b[i]; return 0; }

// uses: each element 64 times
// only: ppc64le-pwr8 ppc64le-pwr9 aarch64-neon x86_64-sse4 x86_64-avx2
KERNEL(scale_by_block, u16, u16) { for (i32 i = 64; i < n; i++) d[i] = a[i] * b[i >> 6]; return 0; }

// uses: a cycle of 4 elements
// only: ppc64le-pwr8 ppc64le-pwr9 aarch64-neon x86_64-sse4 x86_64-avx2
OVERLAPPING(short_key, u8, u8) { EACH d[i] = b[i] ^ a[i % 4]; return 0; }

// uses: a cycle of 32 elements
// only: ppc64le-pwr8 ppc64le-pwr9 aarch64-neon x86_64-sse4 x86_64-avx2
KERNEL(long_key, u32, u32) { EACH d[i] = a[i] + b[i & 31]; return 0; }

// A vector would not start with a period.
// only: aarch64-sve
KERNEL(key_out_of_step, u32, u32) { EACH d[i] = a[i] + b[(i + 1) & 3]; return 0; }

// Three iterations share element 0.
// only: aarch64-sve
KERNEL(halved_through_zero, u32, u32) { EACH d[i] = a[i] + b[(i - 8) / 2]; return 0; }

// only: aarch64-sve x86_64-avx2
// x86_64-avx2: tzcnt
KERNEL(store_some_bytes, u8, u8) { EACH if (a[i] > 40) d[i] = a[i] + k; return 0; }

// only: aarch64-sve x86_64-avx2
OVERLAPPING(store_some_halves, i16, i16) { EACH if (a[n - i] != k) d[n - i] = k; return 0; }

// aarch64: rbit
// x86_64: pshufb
KERNEL(reverse_bits, u16, u16) { EACH d[i] = __builtin_bitreverse16(a[i]); return 0; }

// x86_64-avx2: vpsadbw
// only: ppc64le-pwr8 ppc64le-pwr9 aarch64-neon aarch64-sve x86_64-avx2
KERNEL(count_bits, u64, u64) { u64 s = 0; EACH s += __builtin_popcountl(a[i]); return s; }

// uses: stride 2
// only: ppc64le-pwr8 ppc64le-pwr9 aarch64-neon x86_64-sse4 x86_64-avx2
OVERLAPPING(pairs_from_the_end, u16, u16) { EACH d[i] = a[2 * (n - i)] - a[2 * (n - i) + 1]; return 0; }

// uses: stride 3
// only: ppc64le-pwr8 ppc64le-pwr9 aarch64-neon x86_64-sse4 x86_64-avx2
OVERLAPPING(triples_downwards, u8, u8) {
  for (i64 i = n - 1; i >= 0; i--) { u8 x = a[i]; d[3 * i] = x; d[3 * i + 1] = x + 1; d[3 * i + 2] = x ^ k; }
  return 0;
}

// uses: stride 2
// only: ppc64le-pwr8 ppc64le-pwr9 aarch64-neon x86_64-sse4 x86_64-avx2
KERNEL(pairs_in_place_downwards, u16, u16) {
  for (i64 i = n - 1; i >= 0; i--) { u16 x = d[2 * i], y = d[2 * i + 1]; d[2 * i] = x + y; d[2 * i + 1] = x - y; }
  return 0;
}

KERNEL(leading_zeros_u16, u16, u16) { EACH d[i] = __builtin_clzg((u16)(a[i] >> (b[i] & 15)), 16); return 0; }

KERNEL(leading_zeros_u8, u8, u8) { EACH d[i] = __builtin_clzg(a[i], 8); return 0; }

// uses: each element 2 times
// only: ppc64le-pwr8 ppc64le-pwr9 aarch64-neon x86_64-sse4 x86_64-avx2
KERNEL(stretch_in_place, u32, u32) { EACH d[i + 4 * k] = d[i / 2] + 1; return 0; }
