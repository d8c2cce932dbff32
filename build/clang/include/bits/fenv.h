#define FE_TONEAREST 0

#if defined(__x86_64__) || defined(__i386__)
#define FE_INVALID 0x01
#define FE_DIVBYZERO 0x04
#define FE_OVERFLOW 0x08
#define FE_UNDERFLOW 0x10
#define FE_INEXACT 0x20
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00
#define FE_DFL_ENV ((const fenv_t *)-1)
typedef unsigned short fexcept_t;
typedef struct { unsigned __state[6 + sizeof(long) / 4]; } fenv_t;

#elif defined(__aarch64__) || defined(__arm__)
#define FE_INVALID 0x01
#define FE_DIVBYZERO 0x02
#define FE_OVERFLOW 0x04
#define FE_UNDERFLOW 0x08
#define FE_INEXACT 0x10
#define FE_UPWARD 0x400000
#define FE_DOWNWARD 0x800000
#define FE_TOWARDZERO 0xc00000
#define FE_DFL_ENV ((const fenv_t *)-1)
typedef unsigned fexcept_t;
typedef struct { unsigned __state[sizeof(long) / 4]; } fenv_t;

#elif defined(__powerpc64__)
#define FE_INEXACT (1 << 25)
#define FE_DIVBYZERO (1 << 26)
#define FE_UNDERFLOW (1 << 27)
#define FE_OVERFLOW (1 << 28)
#define FE_INVALID (1 << 29)
#define FE_TOWARDZERO 1
#define FE_UPWARD 2
#define FE_DOWNWARD 3
#define FE_DFL_ENV (&__fe_dfl_env)
typedef unsigned fexcept_t;
typedef double fenv_t;
extern const fenv_t __fe_dfl_env;

#elif defined(__riscv)
#define FE_INEXACT 0x01
#define FE_UNDERFLOW 0x02
#define FE_OVERFLOW 0x04
#define FE_DIVBYZERO 0x08
#define FE_INVALID 0x10
#define FE_TOWARDZERO 1
#define FE_DOWNWARD 2
#define FE_UPWARD 3
#define FE_DFL_ENV ((const fenv_t *)-1)
typedef unsigned fexcept_t;
typedef unsigned fenv_t;

#elif defined(__wasm32__)
#define FE_ALL_EXCEPT 0
#define FE_DFL_ENV ((const fenv_t *)-1)
typedef unsigned long fexcept_t;
typedef struct { unsigned long __state; } fenv_t;

#else
#error "The floating-point environment is not described for this machine"
#endif

#ifndef FE_ALL_EXCEPT
#define FE_ALL_EXCEPT (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW | FE_INEXACT)
#endif
