#if defined(__x86_64__)
typedef long __jmp_buf[8];
#elif defined(__aarch64__)
typedef unsigned long long __jmp_buf[22];
#elif defined(__powerpc64__)
typedef long __jmp_buf[64] __attribute__((__aligned__(16)));
#elif defined(__riscv) || defined(__wasm32__)
typedef long __jmp_buf[26];
#elif defined(__i386__)
typedef int __jmp_buf[6];
#elif defined(__arm__)
typedef int __jmp_buf[64] __attribute__((__aligned__(8)));
#else
#error "jmp_buf is not described for this machine"
#endif
