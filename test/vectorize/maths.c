// Prints the worst error of each vectorised function, in units of the last place, beside the C library's long double.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 4096 };

static double between(double low, double high) { return low + (high - low) * drand48(); }

// Spread over every magnitude up to `reach`, after the awkward cases.
static double sample(int i, double reach, int least) {
  static const double awkward[] = {0, -0.0, 1, -1, 2, -2, 0.5, 3, -3, INFINITY, -INFINITY, NAN};
  if (i < 12) return awkward[i];
  if (i % 4 == 0) return between(-reach, reach);
  if (i % 4 == 1) return reach < 1e7 ? floor(between(1, reach / 2)) * M_PI_2 : between(0.5, 2);
  return (i & 4 ? -1 : 1) * exp2(between(i % 4 == 2 ? least : -4, log2(reach)));
}

static double error(long double got, long double rounded, long double exact, int digits, int least) {
  if (isnan(rounded) || isnan(got)) return isnan(rounded) && isnan(got) ? 0 : INFINITY;
  if (!signbit(got) != !signbit(rounded)) return INFINITY;
  if (got == rounded && (isinf(got) || got == 0)) return 0;
  return fabsl(got - exact) / ldexpl(1, fmax(logbl(exact) - digits + 1, least));
}

// The awkward cases come last, so that they do not send a whole sine to the scalar loop.
#define CHECK(T, name, exact, reach, digits, least, allowance)                              \
  do {                                                                                      \
    void name##_##T(T *, const T *, const T *, long);                                       \
    static T out[COUNT + 64], xs[COUNT + 64], ys[COUNT + 64];                               \
    for (int i = 0; i < COUNT; i++) {                                                       \
      int rank = COUNT - 1 - i;                                                             \
      xs[i] = sample(rank < 144 ? rank % 12 : rank, reach, least);                          \
      ys[i] = rank < 144 ? sample(rank / 12, 0, 0) : i & 8 ? floor(between(-4, 4)) : between(-9, 9); \
    }                                                                                       \
    name##_##T(out, xs, ys, COUNT + 64);                                                    \
    double worst = 0;                                                                       \
    for (int i = 0; i < COUNT; i++) {                                                       \
      long double x = xs[i], y = ys[i], wanted = exact, extra = allowance;                  \
      worst = fmax(worst, error(out[i], (T)wanted, wanted, digits, least) - (isfinite(extra) ? extra : 0)); \
    }                                                                                       \
    printf(#name "_" #T " %g\n", worst);                                                    \
  } while (0)

#define BOTH(name, exact, floatReach, doubleReach, allowance)  \
  CHECK(float, name, exact, floatReach, FLT_MANT_DIG, -149, 0); \
  CHECK(double, name, exact, doubleReach, DBL_MANT_DIG, -1074, allowance)

int main(void) {
  BOTH(exp, expl(x), 120, 800, 0);
  BOTH(exp2, exp2l(x), 170, 1100, 0);
  BOTH(log, logl(x), FLT_MAX, DBL_MAX / 2, 0);
  BOTH(log2, log2l(x), FLT_MAX, DBL_MAX / 2, 0);
  BOTH(log10, log10l(x), FLT_MAX, DBL_MAX / 2, 0);
  BOTH(sin, sinl(x), 8192, 1048576, 0);
  BOTH(cos, cosl(x), 8192, 1048576, 0);
  BOTH(tanh, tanhl(x), 30, 60, 0);
  BOTH(pow, powl(x, y), 1e8, 1e40, 3 * fabsl(y * logl(fabsl(x))));
}
