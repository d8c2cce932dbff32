/** The headers that ship must say of each machine what clang-22 says with that machine's glibc. */
import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { types } from '../../build/clang/glibc';
import { image, targetCalled, translate } from './support';

const ours = Object.keys(image.headers).filter((path) => /^libc\/(?!bits|features)/.test(path));
const headers = ours.map((path) => path.slice('libc/'.length)).concat('float.h', 'stdarg.h', 'stddef.h', 'stdatomic.h');
const includes = headers.map((header) => `#include <${header}>\n`).join('');

const allText = Object.entries(image.headers)
  .filter(([path]) => /^libc\/|\/(float|__float_float|limits)\.h/.test(path))
  .map(([, text]) => text)
  .join('\n');
const NO_CONSTANT = /^__|_H$|_INIT(IALIZER)?$|^(I|_Complex_I|_Imaginary_I|FE_DFL_ENV|MB_CUR_MAX|FLT_ROUNDS)$/;
const constants = [
  ...new Set(Array.from(allText.matchAll(/^# *define\s+(_?[A-Z]\w*|math_errhandling)[ \t]+\S/gm), (match) => match[1])),
];

const typeNames = [
  ...Object.keys(types).filter((name) => !/^__|FILE/.test(name)),
  ...'char,long double,ptrdiff_t,max_align_t,jmp_buf,fenv_t,fexcept_t,fpos_t,div_t,ldiv_t,lldiv_t,imaxdiv_t'.split(','),
  ...'sig_atomic_t,char16_t,char32_t,wctrans_t,thrd_t,once_flag,tss_t,fd_set,cpu_set_t,nl_item'.split(','),
  ...['tm', 'timespec', 'timeval', 'itimerspec', 'lconv', 'sched_param'].map((tag) => `struct ${tag}`),
  ...[8, 16, 32, 64].flatMap((bits) => ['int_fast', 'uint_fast', 'int_least'].map((kind) => `${kind}${bits}_t`)),
];

const KINDS = 'char,signed char,unsigned char,short,unsigned short,int,unsigned,long,unsigned long,long long'.split(
  ',',
);
const kindOf = (value) => `_Generic(${value}, ${KINDS.map((kind, index) => `${kind}: ${index}`)}, default: -1)`;

const probe = [
  includes,
  ...typeNames.map(
    (type) =>
      `const long long is_${type.replace(' ', '_')}[] = {sizeof(${type}), _Alignof(${type}), ${kindOf(`*(${type} *)0`)}};`,
  ),
  ...constants
    .filter((name) => !NO_CONSTANT.test(name))
    .map((name) => {
      const fact = /^(PRI|SCN)[a-zX]|^P_tmpdir/.test(name)
        ? `const char is_${name}[] = ${name};`
        : `const __typeof__(${name}) is_${name} = __builtin_constant_p(${name}) ? ${name} : 0;`;
      return `#ifdef ${name}\n${fact}\n#endif`;
    }),
  'const long is_tm[] = {offsetof(struct tm, tm_year), offsetof(struct tm, tm_isdst), offsetof(struct tm, tm_gmtoff)};',
  'const int is_enums[] = {thrd_busy, thrd_error, thrd_nomem, thrd_timedout, mtx_recursive, mtx_timed};',
  'int uses(FILE *f, ...) { va_list l; va_start(l, f); assert(f); return errno + vfprintf(stderr, "", l) + MB_CUR_MAX; }',
].join('\n');

const factsIn = (ir) =>
  Object.fromEntries(Array.from(ir.matchAll(/^@is_(\w+) = .*?constant (.*), align/gm), ([, name, is]) => [name, is]));
const symbolsIn = (ir) =>
  Array.from(ir.matchAll(/^declare .*@(?!llvm)(\w+)|^@(\w+) = external/gm), (m) => m[1] ?? m[2]);

describe.each(['ppc64le-pwr8', 'aarch64-neon', 'x86_64-avx2', 'riscv64-v', 'armv7-neon', 'i686-sse4'])(
  '%s',
  (target) => {
    test("every type, constant and symbol is glibc's", () => {
      const { triple, clangFlags } = targetCalled(target);
      const flags = ['-std=gnu23', '-D_GNU_SOURCE', '-w'];
      const args = [
        `--target=${triple.replace('-unknown', '').replace('armv7a', 'arm')}`,
        ...clangFlags,
        ...flags,
        '-S',
        '-emit-llvm',
        '-o-',
      ];
      const real = execFileSync('clang-22', [...args, '-xc', '-'], { input: probe, encoding: 'utf8' });
      const { ir, diagnostics } = translate(probe, { target, flags: flags.join(' ') });
      expect(diagnostics).toEqual([]);

      const [mine, wanted] = [factsIn(ir), factsIn(real)];
      const shared = Object.keys(mine).filter((name) => name in wanted);
      expect(
        shared
          .filter((name) => mine[name] !== wanted[name])
          .map((name) => `${name}: ${mine[name]}, not ${wanted[name]}`),
      ).toEqual([]);
      expect(shared.length).toBeGreaterThan(900);
      expect(mine.SIZE_MAX).toMatch(/^i(32|64) -1$/);
      expect(symbolsIn(ir).sort()).toEqual(symbolsIn(real).sort());
    });
  },
);

test.each(['c89', 'c99', 'c11'])('the C headers are clean in %s', (standard) => {
  const all = includes.replace(standard === 'c11' ? '' : /.*(stdatomic|threads).*/g, '');
  expect(translate(all, { flags: `-std=${standard} -Wall -pedantic` }).diagnostics).toEqual([]);
});

test("the headers of C++'s library that lean on the C library compile", () => {
  const wrappers = Object.keys(image.headers).flatMap((path) => /^c\+\+\/v1\/(c[a-z]+)$/.exec(path)?.[1] ?? []);
  const names = [...wrappers, 'fstream', 'iostream', 'random', 'thread'];
  const text = `${names.map((name) => `#include <${name}>\n`).join('')}int size(std::string &s) { return s.size(); }`;
  const { ir, diagnostics } = translate(text, { language: 'c++', flags: '-w', target: 'aarch64-neon' });
  expect(diagnostics).toEqual([]);
  expect(names).toContain('cmath');
  expect(ir).toContain('@_Z4sizeRNSt3__112basic_string');
});
