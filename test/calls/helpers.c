// What both sides of a generated call may use, as clang compiles it.
#include <stdarg.h>

typedef int words __attribute__((vector_size(16)));
typedef float two_floats __attribute__((vector_size(8)));
struct pair { long parts[2]; };
struct floats { float parts[3]; };
struct large { long parts[5]; };

#define TAKE(name, type) void take_##name(va_list *list, type *to) { *to = va_arg(*list, type); }
TAKE(int, int)
TAKE(long, long long)
TAKE(double, double)
TAKE(long_double, long double)
#ifdef __LP64__
TAKE(wide, __int128)
#endif
TAKE(words, words)
TAKE(two_floats, two_floats)
TAKE(pair, struct pair)
TAKE(floats, struct floats)
TAKE(large, struct large)

// Overwrites every register that a C function may.
#if defined(__x86_64__)
__asm__(".globl spoil\nspoil:\n"
        ".irp r, ax, cx, dx, si, di, 8, 9, 10, 11\n movq $-77, %r\\r\n.endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n movq %rax, %xmm\\n\n.endr\n ret");
#elif defined(__aarch64__)
__asm__(".globl spoil\nspoil:\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18\n mov x\\n, #-77\n.endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
        " dup v\\n\\().2d, x0\n.endr\n"
        ".irp n, 8, 9, 10, 11, 12, 13, 14, 15\n mov v\\n\\().d[1], x0\n.endr\n ret");
#elif defined(__wasm__)
void spoil(void) {}
#elif defined(__i386__)
__asm__(".globl spoil\nspoil:\n.irp r, ax, cx, dx\n movl $-77, %e\\r\n.endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movd %eax, %xmm\\n\n.endr\n ret");
#elif defined(__arm__)
__asm__(".globl spoil\n.type spoil, %function\nspoil:\n.irp n, 0, 1, 2, 3, 12\n mvn r\\n, #77\n.endr\n"
        ".irp n, 0, 1, 2, 3, 8, 9, 10, 11, 12, 13, 14, 15\n vdup.32 q\\n, r0\n.endr\n bx lr");
#elif defined(__riscv)
__asm__(".globl spoil\nspoil:\n.option push\n.option arch, +v\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6\n li t\\n, -77\n li a\\n, -77\n.endr\n li a7, -77\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n fmv.d.x fa\\n, a0\n fmv.d.x ft\\n, a0\n.endr\n vsetvli t0, zero, e8, m8, ta, ma\n"
        ".irp n, 0, 8, 16, 24\n vmv.v.i v\\n, -7\n.endr\n.option pop\n ret");
#else
__asm__(".globl spoil\nspoil:\n"
        ".irp n, 0, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12\n li \\n, -77\n.endr\n mtcrf 0xc7, 3\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13\n mtvsrd \\n, 3\n.endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19\n vspltisb \\n, -7\n.endr\n blr");
#endif
