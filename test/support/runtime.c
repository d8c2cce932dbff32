// Just enough to run `main` without a C library.
typedef unsigned long size_t;

#if defined(__x86_64__)
__asm__(".globl _start\n_start: call main\n mov %eax, %edi\n mov $60, %eax\n syscall");
#elif defined(__aarch64__)
__asm__(".globl _start\n_start: bl main\n mov x8, #93\n svc #0");
#else
__asm__(".globl _start\n_start: addis 2, 12, .TOC.-_start@ha\n addi 2, 2, .TOC.-_start@l\n"
        "clrrdi 1, 1, 4\n stdu 1, -128(1)\n bl main\n nop\n li 0, 1\n sc");
#endif

#define WEAK __attribute__((weak))

WEAK void *memmove(void *to, const void *from, size_t size) {
  char *out = to;
  const char *in = from;
  if (out < in) for (size_t i = 0; i < size; i++) out[i] = in[i];
  else while (size--) out[size] = in[size];
  return to;
}

WEAK void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

WEAK void *memset(void *to, int byte, size_t size) {
  while (size--) ((char *)to)[size] = byte;
  return to;
}

WEAK int memcmp(const void *left, const void *right, size_t size) {
  const unsigned char *a = left, *b = right;
  for (size_t i = 0; i < size; i++) if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}

WEAK void safepoint(void) __asm__("lanewise.safepoint");
void safepoint(void) {}
