/* The fast types are as wide as a register. */
#if __SIZEOF_LONG__ == 8
typedef long int_fast16_t, int_fast32_t;
typedef unsigned long uint_fast16_t, uint_fast32_t;
#define INT_FAST16_MAX __LONG_MAX__
#define UINT_FAST16_MAX UINT64_MAX
#else
typedef int int_fast16_t, int_fast32_t;
typedef unsigned uint_fast16_t, uint_fast32_t;
#define INT_FAST16_MAX __INT_MAX__
#define UINT_FAST16_MAX UINT32_MAX
#endif

#define INT_FAST16_MIN (-1 - INT_FAST16_MAX)
#define INT_FAST32_MIN INT_FAST16_MIN
#define INT_FAST32_MAX INT_FAST16_MAX
#define UINT_FAST32_MAX UINT_FAST16_MAX

#define INTPTR_MIN (-1 - __INTPTR_MAX__)
#define INTPTR_MAX __INTPTR_MAX__
#define UINTPTR_MAX __UINTPTR_MAX__
#define PTRDIFF_MIN (-1 - __PTRDIFF_MAX__)
#define PTRDIFF_MAX __PTRDIFF_MAX__
#define SIZE_MAX __SIZE_MAX__

#if __STDC_VERSION__ >= 202311L || defined(_GNU_SOURCE)
#define INT8_WIDTH 8
#define INT16_WIDTH 16
#define INT32_WIDTH 32
#define INT64_WIDTH 64
#define UINT8_WIDTH 8
#define UINT16_WIDTH 16
#define UINT32_WIDTH 32
#define UINT64_WIDTH 64
#define INTMAX_WIDTH __INTMAX_WIDTH__
#define UINTMAX_WIDTH __INTMAX_WIDTH__
#define INTPTR_WIDTH __INTPTR_WIDTH__
#define UINTPTR_WIDTH __INTPTR_WIDTH__
#define PTRDIFF_WIDTH __PTRDIFF_WIDTH__
#define SIZE_WIDTH __SIZE_WIDTH__
#endif
