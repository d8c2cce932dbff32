// Just enough to run `main` without a C library.
typedef unsigned long size_t;

#if defined(__x86_64__)
__asm__(".globl _start\n_start: call main\n mov %eax, %edi\n mov $60, %eax\n syscall");
__asm__("system_call: mov %ecx, %eax\n syscall\n ret");
enum { READ = 0, WRITE = 1, SETITIMER = 38 };
#elif defined(__aarch64__)
__asm__(".globl _start\n_start: bl main\n mov x8, #93\n svc #0");
__asm__("system_call: mov x8, x3\n svc #0\n ret");
enum { READ = 63, WRITE = 64, SETITIMER = 103 };
#elif defined(__wasm__)
enum { READ, WRITE, SETITIMER, EXIT };
__attribute__((import_name("system_call"))) long system_call(long, const void *, long, long);
// clang gives a `main` of C another name, and one of IR keeps its own.
__attribute__((weak)) int main_of_c(void) __asm__("__main_void"), main_of_ir(void) __asm__("main");
void _start(void) { system_call(main_of_c ? main_of_c() : main_of_ir(), 0, 0, EXIT); }
#elif defined(__i386__)
__asm__(".globl _start\n_start: call main\n mov %eax, %ebx\n mov $1, %eax\n int $0x80");
__asm__("system_call: push %ebx\n mov 8(%esp), %ebx\n mov 12(%esp), %ecx\n mov 16(%esp), %edx\n mov 20(%esp), %eax\n"
        "int $0x80\n pop %ebx\n ret");
enum { READ = 3, WRITE = 4, SETITIMER = 104 };
#elif defined(__arm__)
__asm__(".globl _start\n_start: bl main\n mov r7, #1\n svc #0");
__asm__(".type system_call, %function\nsystem_call: push {r7}\n mov r7, r3\n svc #0\n pop {r7}\n bx lr");
enum { READ = 3, WRITE = 4, SETITIMER = 104 };
// Named by the unwinding index and by libgcc's division, and never called here.
__asm__(".irp name, __aeabi_unwind_cpp_pr0, __aeabi_unwind_cpp_pr1, raise\n.weak \\name\n\\name:\n.endr\n udf #0");
#elif defined(__riscv)
__asm__(".globl _start\n_start: call main\n li a7, 93\n ecall");
__asm__("system_call: mv a7, a3\n ecall\n ret");
enum { READ = 63, WRITE = 64, SETITIMER = 103 };
#else
__asm__(".globl _start\n_start: addis 2, 12, .TOC.-_start@ha\n addi 2, 2, .TOC.-_start@l\n"
        "clrrdi 1, 1, 4\n stdu 1, -128(1)\n bl main\n nop\n li 0, 1\n sc");
__asm__("system_call: mr 0, 6\n sc\n blr");
enum { READ = 3, WRITE = 4, SETITIMER = 104 };
#endif

#define WEAK __attribute__((weak))

__attribute__((visibility("hidden"))) long system_call(long first, const void *second, long third, long number);

WEAK long read(int file, void *to, size_t size) { return system_call(file, to, size, READ); }
WEAK long write(int file, const void *from, size_t size) { return system_call(file, from, size, WRITE); }

// After this much more processor time, SIGVTALRM ends the program.
WEAK void limit_processor_time(long seconds) {
  enum { ITIMER_VIRTUAL = 1 };
  long timer[4] = {0, 0, seconds, 0};
  system_call(ITIMER_VIRTUAL, timer, 0, SETITIMER);
}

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

#ifdef __arm__
// Armv7 has no instruction that rounds. A number below `whole` loses its fraction when that is added.
#define ROUNDING(T, f, whole) \
  WEAK T rint##f(T x) { \
    volatile T size = __builtin_fabs##f(x) + whole; \
    return __builtin_fabs##f(x) < whole ? __builtin_copysign##f(size - whole, x) : x; \
  } \
  WEAK T floor##f(T x) { return rint##f(x) > x ? __builtin_copysign##f(rint##f(x) - 1, x) : rint##f(x); } \
  WEAK T ceil##f(T x) { return -floor##f(-x); } \
  WEAK T trunc##f(T x) { return x < 0 ? ceil##f(x) : floor##f(x); }
ROUNDING(float, f, 0x1p23f)
ROUNDING(double, , 0x1p52)
#endif

#ifndef __LP64__
// libatomic's functions for any size, which are enough for one thread.
#define ATOMIC(result, name, ...) \
  WEAK result name(size_t size, void *at, __VA_ARGS__) __asm__("__atomic_" #name); \
  result name(size_t size, void *at, __VA_ARGS__)
ATOMIC(void, load, void *to, int order) { memmove(to, at, size); }
ATOMIC(void, store, void *from, int order) { memmove(at, from, size); }
ATOMIC(_Bool, compare_exchange, void *expected, void *next, int success, int failure) {
  _Bool isSame = memcmp(at, expected, size) == 0;
  memmove(isSame ? at : expected, isSame ? next : at, size);
  return isSame;
}
#endif

WEAK void safepoint(void) __asm__("lanewise.safepoint");
void safepoint(void) {}
