// Each comment `VERDICT: F G` gives the right verdict on whether G may stand in for F.
#include <arm_neon.h>

// bounded: blend blend_neon
// different: blend blend_down
void blend(uint8_t *restrict d, const uint8_t *a, const uint8_t *b, int n) { for (int i = 0; i < n; i++) d[i] = (a[i] + b[i] + 1) / 2; }
void blend_neon(uint8_t *restrict d, const uint8_t *a, const uint8_t *b, int n) {
  int i = 0;
  for (; i + 8 <= n; i += 8) vst1_u8(d + i, vrhadd_u8(vld1_u8(a + i), vld1_u8(b + i)));
  blend(d + i, a + i, b + i, n - i);
}
void blend_down(uint8_t *restrict d, const uint8_t *a, const uint8_t *b, int n) {
  int i = 0;
  for (; i + 8 <= n; i += 8) vst1_u8(d + i, vhadd_u8(vld1_u8(a + i), vld1_u8(b + i)));
  blend(d + i, a + i, b + i, n - i);
}

// proved: grey grey_neon
void grey(uint8_t *restrict d, const uint8_t *p) { for (int i = 0; i < 8; i++) d[i] = (77 * p[3 * i] + 150 * p[3 * i + 1] + 29 * p[3 * i + 2]) >> 8; }
void grey_neon(uint8_t *restrict d, const uint8_t *p) {
  uint8x8x3_t c = vld3_u8(p);
  vst1_u8(d, vshrn_n_u16(vmlal_u8(vmlal_u8(vmull_u8(c.val[0], vdup_n_u8(77)), c.val[1], vdup_n_u8(150)), c.val[2], vdup_n_u8(29)), 8));
}

// bounded: bytes bytes_neon
unsigned bytes(const uint8_t *p, unsigned n) { unsigned s = 0; while (n--) s += *p++; return s; }
unsigned bytes_neon(const uint8_t *p, unsigned n) {
  uint32x4_t v = vdupq_n_u32(0);
  for (; n >= 16; n -= 16, p += 16) v = vpadalq_u16(v, vpaddlq_u8(vld1q_u8(p)));
  return vaddvq_u32(v) + bytes(p, n);
}

// bounded: relu relu_select
// different: relu relu_max
void relu(float *p, int n) { for (int i = 0; i < n; i++) p[i] = p[i] > 0 ? p[i] : 0; }
void relu_select(float *p, int n) {
  for (; n >= 4; n -= 4, p += 4) vst1q_f32(p, vbslq_f32(vcgtq_f32(vld1q_f32(p), vdupq_n_f32(0)), vld1q_f32(p), vdupq_n_f32(0)));
  relu(p, n);
}
void relu_max(float *p, int n) {
  for (; n >= 4; n -= 4, p += 4) vst1q_f32(p, vmaxq_f32(vld1q_f32(p), vdupq_n_f32(0)));
  relu(p, n);
}

// proved: magnitude magnitude_neon
// different: magnitude magnitude_wrapping
int16_t magnitude(int16_t x) { return x == INT16_MIN ? INT16_MAX : x < 0 ? -x : x; }
int16_t magnitude_neon(int16_t x) { return vget_lane_s16(vqabs_s16(vdup_n_s16(x)), 0); }
int16_t magnitude_wrapping(int16_t x) { return vget_lane_s16(vabs_s16(vdup_n_s16(x)), 0); }

// proved: tenth tenth_product
unsigned tenth(unsigned x) { return x / 10; }
unsigned tenth_product(unsigned x) { return x * 0xcccccccdull >> 35; }
