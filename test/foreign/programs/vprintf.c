// Stands in for the target's C library.
#include <stdarg.h>

int vprintf(const char *format, va_list list) { return va_arg(list, int); }
