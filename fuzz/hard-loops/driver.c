// Runs each kernel beside its reference, on arrays that touch unmapped pages. A trial in which the reference faults
// or has undefined behaviour, which its build traps, says nothing and is skipped.
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __arm__
#define TINY 1e-10 // The kernels are built with afn, which lets NEON take a subnormal as zero.
#else
#define TINY 1e-40
#endif

enum { PAGE = 4096, BYTES = 2 * PAGE, ARRAYS = 4, TRIALS = 48 };
typedef uint64_t Kernel(void *d, void *a, void *e, void *b, int64_t n, int64_t k);
typedef struct { int size, is_float; } Element;
typedef struct { Kernel *ours, *reference; Element t, u; int may_overlap, is_approximate; } Case;
extern const Case cases[];

static char *arrays[ARRAYS], before[ARRAYS][BYTES], wanted[ARRAYS][BYTES];
static sigjmp_buf escape;
static uint64_t state = 1;

static uint64_t noise(void) { return state ^= state << 13, state ^= state >> 7, state ^= state << 17; }
static long below(long limit) { return noise() % limit; }
static void leave(int signal) { siglongjmp(escape, 1); }

static void fill(char *array, Element element, int pattern, long rarity) {
  for (long i = 0; i < BYTES / element.size; i++) {
    uint64_t bits = noise();
    int is_odd_one = ((bits >> 40) & (rarity - 1)) == 0;
    int64_t whole = pattern == 0 ? bits & 3 : pattern == 1 ? (int8_t)bits : pattern == 2 ? bits : pattern == 3 ? i / 3 + 1 : 5;
    if (is_odd_one) whole = (int)(bits & 15) % 3 * 7 - 7;
    static const double odd[] = {NAN, -0.0, 0.0, INFINITY, -INFINITY, -7, 7, TINY};
    double real = is_odd_one ? odd[bits & 7] : pattern == 2 ? (int32_t)whole / 65536.0 : whole;
    float single = real;
    memcpy(array + i * element.size, !element.is_float ? (void *)&whole : element.size == 4 ? (void *)&single : &real, element.size);
  }
}

static int agree(const char *got, const char *want, Element element, int is_approximate) {
  if (!memcmp(got, want, BYTES)) return 1;
  for (long at = 0; at < BYTES; at += element.size) {
    if (!memcmp(got + at, want + at, element.size)) continue;
    if (!element.is_float) return 0;
    double x = element.size == 4 ? *(float *)(got + at) : *(double *)(got + at);
    double y = element.size == 4 ? *(float *)(want + at) : *(double *)(want + at);
    int is_close = is_approximate && fabs(x - y) <= (element.size == 4 ? 1e-6 : 1e-13) * fabs(y) + 1e-37;
    if (!is_close && !(isnan(x) && isnan(y))) return 0;
  }
  return 1;
}

/** 1 if they agree, 0 if the trial says nothing, and -1 if ours is wrong. */
static int trial(const Case *c) {
  long n = below(8) ? below(below(2) ? 40 : 300) : below(1000), k = below(2) ? below(n + 1) : below(6);
  int pattern = below(6);
  long rarity = 1L << 2 * below(7);
  char *starts[ARRAYS];
  for (int i = 0; i < ARRAYS; i++) {
    Element element = i < 2 ? c->t : c->u;
    long count = BYTES / element.size, places[] = {0, count - n, count - n - 1, count - below(n + 1), count / 2 - below(n + 1) / 2, below(40)};
    fill(arrays[i], element, below(4) ? pattern : below(6), rarity);
    memcpy(before[i], arrays[i], BYTES);
    starts[i] = arrays[i] + places[below(3) ? 4 + below(2) : below(4)] * element.size;
    if (i % 2 && c->may_overlap && below(2)) starts[i - 1] = starts[i] + (below(2) ? below(7) - 3 : below(81) - 40) * element.size;
  }
  if (sigsetjmp(escape, 1)) return 0;
  uint64_t result = c->reference(starts[0], starts[1], starts[2], starts[3], n, k);
  for (int i = 0; i < ARRAYS; i++) memcpy(wanted[i], arrays[i], BYTES), memcpy(arrays[i], before[i], BYTES);
  const char *fault = 0;
  if (sigsetjmp(escape, 1)) fault = "faults";
  else if (c->ours(starts[0], starts[1], starts[2], starts[3], n, k) != result) fault = "gives another result";
  for (int i = 0; i < ARRAYS && !fault; i++)
    if (!agree(arrays[i], wanted[i], i < 2 ? c->t : c->u, c->is_approximate)) fault = "leaves other memory";
  if (fault) printf("kernel%d %s, with n = %ld and k = %ld\n", (int)(c - cases), fault, n, k);
  return fault ? -1 : 1;
}

int main(void) {
  for (int i = 0; i < ARRAYS; i++) {
    arrays[i] = (char *)mmap(0, 17 * BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 8 * BYTES;
    mprotect(arrays[i], BYTES, PROT_READ | PROT_WRITE);
  }
  int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE}, judged = 0;
  for (int i = 0; i < 5; i++) sigaction(signals[i], &(struct sigaction){.sa_handler = leave}, 0);
  for (const Case *c = cases; c->ours; c++)
    for (int i = 0; i < TRIALS; i++) {
      int outcome = trial(c);
      if (outcome < 0) return 1;
      judged += outcome;
    }
  if (!judged) puts("no trial could be judged");
  return !judged;
}
