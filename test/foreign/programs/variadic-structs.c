// Structs for a `...`, read by a function that is handed the list.
#include <stdarg.h>
struct small { float x, y; };
struct large { long long parts[5]; };

__attribute__((weak)) int read(va_list list) {
  struct small s = va_arg(list, struct small);
  struct large l = va_arg(list, struct large);
  return s.y + l.parts[4] + va_arg(list, int);
}

__attribute__((weak)) int start(int first, ...) {
  va_list list;
  va_start(list, first);
  first += read(list);
  va_end(list);
  return first;
}

int main(void) { return start(1, (struct small){0, 2}, (struct large){{0, 0, 0, 0, 4}}, 8) != 15; }
