// More arguments than any machine has registers for.
#include <stdarg.h>

__attribute__((weak)) double sum(int pairs, ...) {
  va_list list, again;
  va_start(list, pairs);
  va_copy(again, list);
  double total = va_arg(again, int);
  for (int i = 0; i < pairs; i++) total += va_arg(list, int), total += va_arg(list, double);
  total += va_arg(list, long long);
  va_end(again);
  va_end(list);
  return total;
}

int main(void) {
  return sum(10, 1, .5, 2, .5, 3, .5, 4, .5, 5, .5, 6, .5, 7, .5, 8, .5, 9, .5, 10, .5, 1LL << 40) != 61 + (1LL << 40);
}
