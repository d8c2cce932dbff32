/**
 * Where glibc on Linux, which our assembly links with, differs from the musl headers that come with clang.
 * `test/clang/headers.test.ts` compares every type and constant with glibc's own, on each machine.
 */

const opaque = (bytes: string, align = 'long') => `union { char __size[${bytes}]; ${align} __align; }`;

/** What `bits/alltypes.h` gives a header that asks with `__NEED_name`. */
export const types: Readonly<Record<string, string>> = {
  size_t: '__SIZE_TYPE__',
  ssize_t: '__PTRDIFF_TYPE__',
  intptr_t: '__INTPTR_TYPE__',
  uintptr_t: '__UINTPTR_TYPE__',
  intmax_t: '__INTMAX_TYPE__',
  uintmax_t: '__UINTMAX_TYPE__',
  int8_t: 'signed char',
  int16_t: 'short',
  int32_t: 'int',
  int64_t: '__INT64_TYPE__',
  uint8_t: 'unsigned char',
  uint16_t: 'unsigned short',
  uint32_t: 'unsigned',
  uint64_t: '__UINT64_TYPE__',
  u_int64_t: '__UINT64_TYPE__',
  float_t: 'float',
  double_t: 'double',
  wchar_t: '__WCHAR_TYPE__',
  wint_t: '__WINT_TYPE__',
  wctype_t: 'unsigned long',
  va_list: '__builtin_va_list',
  __isoc_va_list: '__builtin_va_list',
  FILE: 'struct _IO_FILE',
  // These tags are part of C++'s mangled names.
  mbstate_t: 'struct __mbstate_t { int __count; unsigned __value; }',
  locale_t: 'struct __locale_struct *',
  time_t: 'long',
  clock_t: 'long',
  clockid_t: 'int',
  timer_t: 'void *',
  suseconds_t: 'long',
  useconds_t: 'unsigned',
  off_t: 'long',
  blkcnt_t: 'long',
  blksize_t: '__BY_MACHINE(long, int, long, int, long)',
  nlink_t: '__BY_MACHINE(unsigned long, unsigned, unsigned long, unsigned, unsigned)',
  fsblkcnt_t: 'unsigned long',
  fsfilcnt_t: 'unsigned long',
  dev_t: '__UINT64_TYPE__',
  ino_t: 'unsigned long',
  mode_t: 'unsigned',
  pid_t: 'int',
  id_t: 'unsigned',
  uid_t: 'unsigned',
  gid_t: 'unsigned',
  key_t: 'int',
  register_t: '__PTRDIFF_TYPE__',
  sigset_t: 'struct { unsigned long __bits[128 / sizeof(long)]; }',
  pthread_t: 'unsigned long',
  pthread_key_t: 'unsigned',
  pthread_once_t: 'int',
  pthread_spinlock_t: 'volatile int',
  pthread_attr_t: opaque('__BY_MACHINE(56, 64, 56, 56, 36)'),
  pthread_mutex_t: opaque('__BY_MACHINE(40, 48, 40, 40, 24)'),
  mtx_t: opaque('__BY_MACHINE(40, 48, 40, 40, 24)'),
  pthread_cond_t: opaque('48', 'long long'),
  cnd_t: opaque('48', 'long long'),
  pthread_rwlock_t: opaque('__BY_MACHINE(56, 56, 56, 56, 32)'),
  pthread_barrier_t: opaque('__BY_MACHINE(32, 32, 32, 32, 20)'),
  pthread_rwlockattr_t: opaque('8'),
  pthread_mutexattr_t: opaque('__BY_MACHINE(4, 8, 4, 4, 4)', 'int'),
  pthread_condattr_t: opaque('__BY_MACHINE(4, 8, 4, 4, 4)', 'int'),
  pthread_barrierattr_t: opaque('__BY_MACHINE(4, 8, 4, 4, 4)', 'int'),
};

/** Asked for with `__NEED_struct_name`. */
export const structs: Readonly<Record<string, string>> = {
  timespec: 'long tv_sec, tv_nsec;',
  timeval: 'long tv_sec, tv_usec;',
};

export const machineFacts = `
#if defined(__x86_64__)
#define __BY_MACHINE(x86_64, aarch64, ppc64le, riscv64, narrow) x86_64
#elif defined(__aarch64__)
#define __BY_MACHINE(x86_64, aarch64, ppc64le, riscv64, narrow) aarch64
#elif defined(__powerpc64__)
#define __BY_MACHINE(x86_64, aarch64, ppc64le, riscv64, narrow) ppc64le
#elif defined(__riscv) || defined(__wasm32__)
#define __BY_MACHINE(x86_64, aarch64, ppc64le, riscv64, narrow) riscv64
#elif defined(__i386__) || defined(__arm__)
#define __BY_MACHINE(x86_64, aarch64, ppc64le, riscv64, narrow) narrow
#else
#error "The C library's types are not described for this machine"
#endif
#ifdef __i386__
#define __ON_I386(there, elsewhere) there
#else
#define __ON_I386(there, elsewhere) elsewhere
#endif
#ifdef __cplusplus
#define __GLIBC_NOTHROW throw()
#else
#define __GLIBC_NOTHROW
#endif
#define __LONG_MAX __LONG_MAX__
#define __LITTLE_ENDIAN __ORDER_LITTLE_ENDIAN__
#define __BIG_ENDIAN __ORDER_BIG_ENDIAN__
#define __BYTE_ORDER __BYTE_ORDER__
`;

/** Linux's error numbers, from 1. A dash is a number that is not used. */
export const errors = `
  PERM NOENT SRCH INTR IO NXIO 2BIG NOEXEC BADF CHILD AGAIN NOMEM ACCES FAULT NOTBLK BUSY EXIST XDEV NODEV NOTDIR
  ISDIR INVAL NFILE MFILE NOTTY TXTBSY FBIG NOSPC SPIPE ROFS MLINK PIPE DOM RANGE DEADLK NAMETOOLONG NOLCK NOSYS
  NOTEMPTY LOOP - NOMSG IDRM CHRNG L2NSYNC L3HLT L3RST LNRNG UNATCH NOCSI L2HLT BADE BADR XFULL NOANO BADRQC BADSLT -
  BFONT NOSTR NODATA TIME NOSR NONET NOPKG REMOTE NOLINK ADV SRMNT COMM PROTO MULTIHOP DOTDOT BADMSG OVERFLOW NOTUNIQ
  BADFD REMCHG LIBACC LIBBAD LIBSCN LIBMAX LIBEXEC ILSEQ RESTART STRPIPE USERS NOTSOCK DESTADDRREQ MSGSIZE PROTOTYPE
  NOPROTOOPT PROTONOSUPPORT SOCKTNOSUPPORT OPNOTSUPP PFNOSUPPORT AFNOSUPPORT ADDRINUSE ADDRNOTAVAIL NETDOWN NETUNREACH
  NETRESET CONNABORTED CONNRESET NOBUFS ISCONN NOTCONN SHUTDOWN TOOMANYREFS TIMEDOUT CONNREFUSED HOSTDOWN HOSTUNREACH
  ALREADY INPROGRESS STALE UCLEAN NOTNAM NAVAIL ISNAM REMOTEIO DQUOT NOMEDIUM MEDIUMTYPE CANCELED NOKEY KEYEXPIRED
  KEYREVOKED KEYREJECTED OWNERDEAD NOTRECOVERABLE RFKILL HWPOISON`;

const fastFormats = ['PRId', 'PRIi', 'PRIo', 'PRIu', 'PRIx', 'PRIX', 'SCNd', 'SCNi', 'SCNo', 'SCNu', 'SCNx'].flatMap(
  (format) => [16, 32].map((bits) => [`${format}FAST${bits}`, `__PRIPTR "${format.at(-1)}"`]),
);

/** The bits of glibc's table of character classes, which libc++ reads. */
const characterClasses = 'upper lower alpha digit xdigit space print graph blank cntrl punct alnum'
  .split(' ')
  .map((name, bit) => [`_IS${name}`, `_ISbit(${bit})`]);

const withoutMacros = (names: string) => Object.fromEntries(names.split(/\s+/).map((name) => [name, null]));

/** Macros by header. One that the header defines is changed in place, and any other is added. Null removes one. */
export const macros: Readonly<Record<string, Readonly<Record<string, string | null>>>> = {
  'features.h': {
    __GLIBC__: '2',
    __GLIBC_MINOR__: '36',
    '__GLIBC_PREREQ(major, minor)': '((major) * 1000 + (minor) <= 2036)',
  },
  'ctype.h': { '_ISbit(bit)': '(1 << ((bit) + 8) % 16)', ...Object.fromEntries(characterClasses) },
  'errno.h': { EWOULDBLOCK: 'EAGAIN', ENOTSUP: 'EOPNOTSUPP' },
  'inttypes.h': Object.fromEntries(fastFormats),
  'limits.h': {
    MB_LEN_MAX: '16',
    ...withoutMacros(`NGROUPS_MAX HOST_NAME_MAX PTHREAD_KEYS_MAX PTHREAD_STACK_MIN CHARCLASS_NAME_MAX COLL_WEIGHTS_MAX
      LINE_MAX RE_DUP_MAX NL_ARGMAX NL_MSGMAX NL_SETMAX NL_TEXTMAX NL_LANGMAX NL_NMAX`),
  },
  'locale.h': { LC_ALL_MASK: '8127' },
  'math.h': {
    math_errhandling: '(MATH_ERRNO | MATH_ERREXCEPT)',
    FP_ILOGBNAN:
      '(__BY_MACHINE(-1 - __INT_MAX__, __INT_MAX__, __INT_MAX__, __INT_MAX__, __ON_I386(-1 - __INT_MAX__, __INT_MAX__)))',
    FP_ILOGB0:
      '(__BY_MACHINE(-1 - __INT_MAX__, -__INT_MAX__, -__INT_MAX__, -__INT_MAX__, __ON_I386(-1 - __INT_MAX__, -__INT_MAX__)))',
  },
  'stdio.h': { BUFSIZ: '8192', FOPEN_MAX: '16', TMP_MAX: '238328', L_ctermid: '9', L_cuserid: '9' },
  'unistd.h': {
    _POSIX_CHOWN_RESTRICTED: '0',
    _POSIX_THREAD_CPUTIME: '0',
    _POSIX_MONOTONIC_CLOCK: '0',
    _POSIX_CPUTIME: '0',
  },
};

/** Declarations that differ, by header: musl's, and what takes its place. */
export const declarations: Readonly<Record<string, readonly [musl: RegExp, glibc: string][]>> = {
  'math.h': [[/^double\s+lgamma_r.*/m, 'double lgamma_r(double, int *) __GLIBC_NOTHROW;']],
  'pthread.h': [
    [
      /^int pthread_cond_signal/m,
      'int pthread_cond_clockwait(pthread_cond_t *, pthread_mutex_t *, clockid_t, const struct timespec *);\n$&',
    ],
  ],
  'sched.h': [[/^struct sched_param \{[\s\S]*?^\};/m, 'struct sched_param { int sched_priority; };']],
  'stdio.h': [
    [
      /^typedef union _G_fpos64_t \{[\s\S]*?\} fpos_t;/m,
      'typedef struct _G_fpos_t { long __pos; int __state[2]; } fpos_t;',
    ],
  ],
  'string.h': [[/^int strerror_r[^;]*/m, '$& __asm__("__xpg_strerror_r")']],
  'threads.h': [
    [/struct __pthread \*thrd_t/, 'unsigned long thrd_t'],
    [/int once_flag/, 'struct { int __state; } once_flag'],
    [/ONCE_FLAG_INIT 0/, 'ONCE_FLAG_INIT {0}'],
  ],
};

/** libc++ as Linux distributions build it, so that its symbols and layouts are those of their library. */
export const libcxxSettings: Readonly<Record<string, string>> = {
  _LIBCPP_ABI_VERSION: '1',
  _LIBCPP_ABI_NAMESPACE: '__1',
  _LIBCPP_HAS_MUSL_LIBC: '0',
};
