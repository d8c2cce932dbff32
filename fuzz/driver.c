// Calls each program on each input, and writes one hash of the buffers for each program.
// Standard input gives the first program to run, so that a batch can go on after one has crashed.
typedef unsigned long long u64;

enum { BYTES = 12288, WORDS = BYTES / 8, INPUTS = 8 };

typedef struct {
  _Alignas(64) u64 ints[WORDS];
  union { float values[2 * WORDS]; unsigned bits[2 * WORDS]; } floats;
  union { double values[WORDS]; u64 bits[WORDS]; } doubles;
  u64 out[WORDS];
} Buffers;

extern void (*const programs[])(void *ints, void *floats, void *doubles, void *out, int n, u64 x);

long read(int file, void *to, unsigned long size);
long write(int file, const void *from, unsigned long size);
void limit_processor_time(long seconds);

static const int counts[INPUTS] = {70, 0, 1, 3, 8, 17, 33, 64};
static Buffers inputs[INPUTS], live;
static u64 state = 1, xs[INPUTS];

static u64 next(void) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

// Noise; bytes at their limits; small 32-bit lanes; or a mixture.
static u64 next_word(int style) {
  if (style == 3) style = next() % 3;
  if (style == 0) return next();
  if (style == 2) return (next() & 0x700000007) ^ (next() & 1 ? 0 : -1ull);
  static const unsigned char limits[8] = {0, 0, 0, 0xff, 0xff, 0x80, 0x7f, 1};
  u64 word = 0, choices = next();
  for (int byte = 0; byte < 8; byte++) word = word << 8 | limits[choices >> 3 * byte & 7];
  return word;
}

static double next_number(int style) {
  static const double awkward[8] = {0.0, -0.0, 0.5, -2.5, 0x1p31, 0x1p63, __builtin_inf(), __builtin_nan("")};
  if (style % 2 == 1 && next() % 4 == 0) return awkward[next() % 8];
  return style == 0 ? (int)next() / 7.0 : (int)(next() % 1024 - 512) / 8.0;
}

static u64 mix(u64 hash, u64 word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

// Hashes what a program changed. All NaNs count as equal.
static u64 absorb(u64 hash, const Buffers *input) {
  const u64 *now = (const u64 *)&live, *before = (const u64 *)input;
  for (int i = 0; i < 4 * WORDS; i++) {
    u64 word = now[i], old = before[i];
    if (word == old) continue;
    if (i / WORDS == 1) {
      for (int shift = 0; shift < 64; shift += 32) {
        if ((word >> shift & 0x7fffffff) > 0x7f800000) word = (word & ~(0xffffffffull << shift)) | 0x7fc00000ull << shift;
      }
    }
    if (i / WORDS == 2 && word << 1 > 0x7ffull << 53) word = 0x7ff8ull << 48;
    if (word != old) hash = mix(mix(hash, i), word);
  }
  return hash;
}

int main(void) {
  for (int k = 0; k < INPUTS; k++) {
    xs[k] = next();
    for (int i = 0; i < WORDS; i++) inputs[k].ints[i] = next_word(k % 4);
    for (int i = 0; i < 2 * WORDS; i++) inputs[k].floats.values[i] = next_number(k % 4);
    for (int i = 0; i < WORDS; i++) inputs[k].doubles.values[i] = next_number(k % 4);
  }

  u64 first = 0;
  read(0, &first, sizeof first);
  for (u64 program = first; programs[program]; program++) {
    limit_processor_time(2);
    u64 hash = 0;
    for (int k = 0; k < INPUTS; k++) {
      for (int i = 0; i < 4 * WORDS; i++) ((u64 *)&live)[i] = ((u64 *)&inputs[k])[i];
      programs[program](live.ints, &live.floats, &live.doubles, live.out, counts[k], xs[k]);
      hash = absorb(mix(hash, k), &inputs[k]);
    }
    write(1, &hash, sizeof hash);
  }
  return 0;
}

#ifdef __SIZEOF_INT128__
// LLVM's code calls these for division of 128 bits.
typedef unsigned __int128 u128;

static u128 divide(u128 a, u128 b, int gives_rest) {
  u128 quotient = 0, rest = 0;
  for (int bit = 0; bit < 128; bit++, a <<= 1) {
    int carry = rest >> 127;
    rest = rest << 1 | a >> 127;
    quotient <<= 1;
    if (carry || rest >= b) rest -= b, quotient |= 1;
  }
  return gives_rest ? rest : quotient;
}

static u128 negated_if(u128 sign, u128 a) { return sign >> 127 ? -a : a; }
u128 __udivti3(u128 a, u128 b) { return divide(a, b, 0); }
u128 __umodti3(u128 a, u128 b) { return divide(a, b, 1); }
u128 __divti3(u128 a, u128 b) { return negated_if(a ^ b, divide(negated_if(a, a), negated_if(b, b), 0)); }
u128 __modti3(u128 a, u128 b) { return negated_if(a, divide(negated_if(a, a), negated_if(b, b), 1)); }
#endif
