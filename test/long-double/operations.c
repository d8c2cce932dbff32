// Prints the bits of each operation on awkward values of the type T, whose functions in libm end in SUFFIX.
#include <stdarg.h>
int printf(const char *, ...);
#define JOIN(a, b) a##b
#define SUFFIXED(name, suffix) JOIN(name, suffix)
#define MATH(name) SUFFIXED(__builtin_##name, SUFFIX)
#define APART __attribute__((noinline))

static void show(const char *what, T x) {
  unsigned long words[2] = {0};
  __builtin_memcpy(words, &x, (T)1 + (T)0x1p-100 == 1 ? 10 : 16);
#if __powerpc__ && IS_LONG_DOUBLE
  // A trailing zero may have either sign.
  if (words[1] << 1 == 0) words[1] = 0;
#endif
  if (x != x) printf("%s nan\n", what);
  else printf("%s %lx %lx\n", what, words[1], words[0]);
}
#define SHOW(x) show(#x, x)
#define COUNT(x) printf("%s %lx\n", #x, (long)(x))

volatile T values[] = {0, -0.0, 1, -2.5, 3.5, (T)1 / 3, (T)0x1p63 + 1, (T)1 + 0x1p-24 + 0x1p-60, -1e300, 0x1p-1060,
                       __builtin_inf(), __builtin_nan("")};
volatile long integers[] = {0, -1, 0x7fffffffffffffff, -0x7654321012345679, 77};
enum { VALUES = sizeof values / sizeof(T) };

APART static void both(T a, T b) {
  SHOW(a + b), SHOW(a - b), SHOW(a * b), SHOW(a / b), SHOW(MATH(fmod)(a, b)), SHOW(MATH(copysign)(a, b));
  SHOW((a - b) / b - a), SHOW(a / (b - a * b)), COUNT(a * b < a), COUNT(b <= a / b);
  SHOW(a < b ? a : b), SHOW(MATH(fma)(a, b, a));
  if (a != b) SHOW(MATH(fmin)(a, b)), SHOW(MATH(fmax)(a, b));
  COUNT((a == b) | (a != b) << 1 | (a < b) << 2 | (a <= b) << 3 | (a > b) << 4 | (a >= b) << 5 | !(a < b) << 6 |
        !(a >= b) << 7 | __builtin_islessgreater(a, b) << 8 | !__builtin_islessgreater(b, a) << 9 |
        __builtin_isunordered(a, b) << 10);
}

APART static void one(T a) {
  int exponent = 0;
  T whole;
  SHOW(-a), SHOW(MATH(fabs)(a)), SHOW(MATH(sqrt)(a)), SHOW(MATH(floor)(a)), SHOW(MATH(ceil)(a)), SHOW(MATH(trunc)(a));
  SHOW(MATH(round)(a)), SHOW(MATH(rint)(a)), SHOW(MATH(sin)(a)), SHOW(MATH(log)(a)), SHOW(MATH(pow)(a, 1.25));
  SHOW(MATH(ldexp)(a, 7)), SHOW(MATH(frexp)(a, &exponent)), SHOW(MATH(modf)(a, &whole)), SHOW(whole);
  SHOW((float)a), SHOW((double)a);
#ifndef __powerpc__
  #ifndef __riscv // Its libgcc 12 has no _Float16.
  SHOW((_Float16)a);
#endif
  SHOW((long double)a);
#endif
  COUNT(__builtin_fpclassify(0, 1, 2, 3, 4, a) | !!__builtin_signbit(a) << 4 | __builtin_isinf(a) << 8 |
        __builtin_isfinite(a) << 12 | __builtin_isnormal(a) << 16);
  if (a > -100 && a < 100) COUNT((int)a), COUNT((long)a), COUNT((signed char)a), COUNT(MATH(lround)(a)), COUNT(exponent);
  if (a >= 0 && a < 1e19) COUNT((unsigned long)a), COUNT((unsigned)(a / 0x1p32)), COUNT((__int128)(a * -0x1p40) >> 39);
}

APART static void from_integer(long n) {
  SHOW(n), SHOW((unsigned long)n), SHOW((int)n), SHOW((unsigned)n), SHOW((short)n), SHOW(n > 0);
  SHOW((__int128)n * n * 3 / 2), SHOW((unsigned __int128)n << 40);
}

struct Pair { T first, second; };
typedef T Vector __attribute__((vector_size(2 * sizeof(T))));

APART static struct Pair swapped(int unused, struct Pair pair) { return (struct Pair){pair.second, pair.first}; }

APART static T total(int count, ...) {
  va_list list;
  va_start(list, count);
  T sum = 0;
  while (count--) sum = sum * va_arg(list, int) + va_arg(list, T);
  va_end(list);
  return sum;
}

APART static T dot(const T *a, const T *b, int count) {
  T sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

int main(void) {
  for (int i = 0; i < VALUES; i++) {
    one(values[i]);
    for (int j = 0; j < VALUES; j++) both(values[i], values[j]);
  }
  for (int i = 0; i < 5; i++) from_integer(integers[i]);
  T third = values[5], row[20];
  for (int i = 0; i < 20; i++) row[i] = third * i;
  T old = row[3];
  row[integers[4] % 74] = old * row[4];
  SHOW(old - row[3]);
  SHOW(dot(row, row + 1, integers[4] % 20));
  SHOW(swapped(1, (struct Pair){third, 2}).second);
  SHOW(total(10, 1, third, 2, row[2], 3, row[3], 1, row[4], 2, row[5], 3, row[6], 1, row[7], 2, row[8], 3, row[9], 1, third));
#if !(__powerpc__ && IS_LONG_DOUBLE) // LLVM exchanges the two doubles of such a lane.
  Vector vector = {third, row[7]};
  SHOW((vector * vector - vector)[1]);
#endif
#ifdef IS_LONG_DOUBLE
  long double _Complex z = __builtin_complex(third, row[5]);
  SHOW(__imag__(z * z / (z + 1)));
  printf("%d %.25Lf %f %Lg\n", 1, third, 2.5, row[9]);
#endif
}
