// Prints, for each kernel in KERNELS and each side among the arguments: its name, the fastest time, and a hash of its results.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef void Kernel(double *, double *, double *, double *, double *, int);
#define X(name) Kernel name;
KERNELS
#undef X

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
  return t.tv_sec + t.tv_nsec * 1e-9;
}

static void run(const char *name, Kernel *kernel, int n) {
  size_t area = (size_t)n * n + 72, count = 3 * area + 2 * n;
  double *all = aligned_alloc(64, (count + 7) / 8 * 64), best = 1e9, total = 0;
  for (int round = 0; round < 12 && total < 0.1; round++) {
    for (size_t i = 0; i < count; i++) all[i] = (1 + i * 7919 % 101) / (101.0 * n);
    double start = now();
    kernel(all, all + area, all + 2 * area, all + 3 * area, all + 3 * area + n, n);
    double time = now() - start;
    total += time;
    if (time < best) best = time;
  }
  unsigned long hash = 0, bits;
  for (size_t i = 0; i < count; i++) memcpy(&bits, all + i, 8), hash = hash * 31 + bits;
  printf("%s/%d %g %lx\n", name, n, best, hash);
  free(all);
}

int main(int argc, char **argv) {
#define X(name) run(#name, name, atoi(argv[side]));
  for (int side = 1; side < argc; side++) { KERNELS }
}
