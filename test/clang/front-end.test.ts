import { execFileSync } from 'node:child_process';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readFlags } from '../../src/clang/arguments';
import { FrontEnd, filesInMemory, leadingHeaders } from '../../src/clang/front-end';
import { languageAfterEdit, languageOfFile } from '../../src/clang/language';
import { withinTimeLimit } from '../../src/clang/node';
import { defaultTargetForC, targetList } from '../../src/compiler/targets/list';
import { frontEnd, image, translate } from './support';

test.each(targetList)('$name gets unoptimised IR for its own machine', ({ name, triple, clangFlags }) => {
  const text = 'int twice(int x) { return x + x; }';
  const { ir } = translate(text, { target: name });
  const args = [
    `--target=${triple}`,
    ...clangFlags,
    '-w',
    '-mno-outline-atomics',
    '-xc',
    '-',
    '-S',
    '-emit-llvm',
    '-o-',
  ];
  const real = execFileSync('clang-22', args, { input: text, encoding: 'utf8' });
  const machine = (module) =>
    module.replace(',-outline-atomics', '').match(/target (triple|datalayout).*|"target-(cpu|features)"="[^"]*"/g);
  expect(machine(ir)).toEqual(machine(real));
  expect(ir).toMatch(/%x.addr = alloca.*!tbaa.*!DILocalVariable\(name: "x"/s);
});

describe('flags', () => {
  test('reach clang, quoted as in a shell', () => {
    const { ir } = translate('char *s = S; float f(float a) { return a + a; }', { flags: `-DS='"é \\\\ b"' -Ofast` });
    expect(ir).toContain('c"\\C3\\A9 \\\\ b\\00"');
    expect(ir).toContain('fadd fast');
  });

  test('that would undo ours are left out', () => {
    expect(readFlags('-O0 -g0 -march=native -o out.s -std=c11 -fno-vectorize')).toEqual({
      kept: ['-std=c11'],
      warnings: ['-march=native', '-o out.s', '-fno-vectorize'].map((flag) =>
        expect.stringContaining(`${flag} is left out`),
      ),
    });
  });

  test.each([
    ['-fzork', /unknown argument: '-fzork'/],
    ['-D"X', /within a quotation/],
    ['-dumpversion', /made no IR/],
  ])('such as %s get an error', (flags, message) => {
    expect(translate('int x;', { flags })).toEqual({
      diagnostics: [expect.objectContaining({ message: expect.stringMatching(message) })],
    });
  });
});

describe('a diagnostic', () => {
  test.each(['\n', '\r\n'])('covers its text, whatever comes before it', (end) => {
    const line = '/* é😀 */ int f(void) { return missing; }';
    const [{ line: number, column, endColumn }] = translate(`\uFEFF// first${end}${line}${end}`).diagnostics;
    expect([number, line.slice(column - 1, endColumn - 1)]).toEqual([2, 'missing']);
  });

  test('ignores #line', () => {
    expect(translate('#line 50 "other.c"\nint x = ;').diagnostics).toEqual([
      expect.objectContaining({ line: 2, column: 9 }),
    ]);
  });

  test('says when the engine has no memory to give', () => {
    const refusing = vi.spyOn(WebAssembly, 'Instance').mockImplementation(
      class {
        constructor() {
          throw new RangeError('WebAssembly.Instance(): Out of memory: Cannot allocate Wasm memory for new instance');
        }
      },
    );
    onTestFinished(() => refusing.mockRestore());
    expect(translate('int x;').diagnostics[0].message).toMatch(/^clang ran out of memory/);
  });

  test('that is a warning leaves the IR', () => {
    const { ir, diagnostics } = translate('void f(void) { int unused; }', { flags: '-Wall' });
    expect(diagnostics).toMatchObject([{ severity: 'warning', line: 1, column: 20 }]);
    expect(ir).toContain('@f');
  });

  test('in a header stands at the line that leads there', () => {
    const read = filesInMemory({
      'a.h': '#include "in/b.h"',
      'in/b.h': '\nint x = ;\ntemplate <class T> void f(T t) { t.no(); }',
    });
    const text = '\n#include "a.h"\nvoid g() { f(1); }';
    const errors = translate(text, { language: 'c++', around: { directory: '/', read } }).diagnostics.filter(
      ({ severity }) => severity === 'error',
    );
    expect(errors).toMatchObject([
      { line: 2, header: { file: 'in/b.h', line: 2, column: 9 } },
      { line: 3, column: 12, header: { file: 'in/b.h', line: 3 } },
    ]);
  });

  test.each([
    'template <int N> struct A { static const int v = A<N + 1>::v; }; int x = A<0>::v;',
    'template <class T> void f(T t) { f(&t); } void g() { f(0); }',
  ])('names an endless template: %s', (text) => {
    expect(translate(text, { language: 'c++' }).diagnostics[0].message).toMatch(/template/);
  });

  test('says when clang was stopped', () => {
    const text = 'constexpr long f(int n) { return n ? f(n - 1) + f(n - 1) : 1; } constexpr long x = f(60);';
    const slow = () => translate(text, { language: 'c++', flags: '-fconstexpr-steps=2000000000' });
    expect(withinTimeLimit(slow, 1).diagnostics[0].message).toMatch(/stopped after 1 seconds/);
    expect(translate('int x;').ir).toContain('@x');
  });
});

describe('precompiling', () => {
  const by = new FrontEnd(image, { precompile: true });

  test('takes only the system headers that nothing comes before', () => {
    expect(leadingHeaders('// a\n#include <a.h> /* b */\r\n\n # include<b>\n#define X\n#include <c.h>')).toEqual([
      'a.h',
      'b',
    ]);
    expect(leadingHeaders('/*\n#include <a.h>\n*/ int x;')).toEqual([]);
    expect(leadingHeaders('// a \\\n#include <a.h>')).toEqual([]);
  });

  test.each([
    ['#include <assert.h>\n#include <stdint.h>\nint f(uint8_t x) { assert(x); return x; }', ''],
    ['#include <assert.h>\n#include <stdint.h>\nint f(uint8_t x) { assert(x); return x; }', '-DNDEBUG'],
    ['#include <stdint.h>\n#include <nothing.h>\n', ''],
    ['#include <stdio.h>\nint puts;', ''],
    ['#include <tmmintrin.h>\nvoid f(void *d) { _mm_storeu_si128(d, _mm_abs_epi32(_mm_loadu_si128(d))); }', ''],
  ])('changes nothing in %j %s', (text, flags) => {
    const [plain, quick] = [frontEnd, by].map((each) => translate(text, { flags, by: each }));
    const bodies = ({ ir }) => ir?.match(/^define.*?^\}/gms).map((body) => body.replace(/!\d+/g, '!'));
    expect(bodies(quick)).toEqual(bodies(plain));
    expect(quick.diagnostics).toEqual(plain.diagnostics);
  });
});

describe('bitcode', () => {
  const assemble = (text) => execFileSync('llvm-as-22', { input: text });
  const body = 'define i32 @f(i32 %x) {\n  ret i32 %x\n}\n';

  test.each(['target triple = "aarch64-unknown-linux-gnu"\n', 'target triple = "wasm32-unknown-unknown"\n', ''])(
    'keeps %j',
    (triple) => {
      const { ir } = frontEnd.disassemble(assemble(triple + body));
      expect(ir).toContain(body);
      expect(/^target triple.*\n/m.exec(ir)?.[0] ?? '').toBe(triple);
    },
  );

  test('that is cut short is refused', () => {
    expect(frontEnd.disassemble(assemble(body).subarray(0, 200)).diagnostics[0].message).toMatch(/damaged/);
  });
});

describe('the language', () => {
  const ir = '; void f(int x) {\ndefine void @f() {\n  ret void\n}';

  test.each([
    ['void f(float *a, int n) {\n  moves += 1;\n}', 'c'],
    ['\uFEFF#include <stdio.h>\r\n', 'c'],
    ['__m256 twice(__m256 a)\n{ return a + a; }', 'c'],
    ['// like std::copy\nint f(int *a) { return g(1, &a[0]) & 1; }', 'c'],
    ['#ifdef __cplusplus\nextern "C" {\n#endif\nint f(void);', 'c'],
    ['#include <vector>\n', 'c++'],
    ['void add(float &sum, const float *a) {}', 'c++'],
    ['extern "C" int f(int x) { return x; }', 'c++'],
    ['pub fn f(x: i32) -> i32 { x }', 'ir'],
    ['f:\n  mov eax, edi\n  ret', 'ir'],
    ['define void @g( {', 'ir'],
  ])('of pasted %j is %s', (text, language) => {
    expect(languageAfterEdit('ir', ir, text)).toBe(language);
  });

  test('that the user chose stands while the text looks the same', () => {
    expect(languageAfterEdit('ir', 'int f(void);', 'int g(void);')).toBe('ir');
    expect(languageAfterEdit('c++', ir, 'int f(int *a);')).toBe('c++');
    expect(languageAfterEdit('c++', ir, 'int f(int *restrict a);')).toBe('c');
    expect(languageAfterEdit('c', 'int f(void);', ir)).toBe('ir');
  });

  test("follows a file's name", () => {
    expect(['a.c', 'a.C', 'A.CPP', 'a.cc', 'a.ll', 'a.txt'].map(languageOfFile)).toEqual([
      'c',
      'c++',
      'c++',
      'c++',
      'ir',
      undefined,
    ]);
  });
});

test('a header of intrinsics chooses the default target', () => {
  expect(['#include <immintrin.h>', '#include <altivec.h>', ''].map(defaultTargetForC)).toEqual([
    'x86_64-avx2',
    'ppc64le-pwr8',
    'ppc64le-pwr8',
  ]);
});

describe('our arm_neon.h', () => {
  const inNeon = (code, options) => translate(`#include <arm_neon.h>\n${code}`, { target: 'aarch64-neon', ...options });

  test('serves C++, with macros inside macros and a template argument as the constant', () => {
    const { ir, diagnostics } = inNeon(
      `template <int N> uint8x8_t f(const uint16_t *p) { return vqrshrn_n_u16(vextq_u16(vld2q_u16(p).val[1], vld1q_u16(p), N), N); }
      uint8x8_t g(const uint16_t *p) { return f<3>(p); }`,
      { language: 'c++', flags: '-Wall -Wextra -pedantic' },
    );
    expect(diagnostics).toEqual([]);
    expect(ir).toMatch(/@llvm\.aarch64\.neon\.uqrshrn\.v8i8\(.*i32 (noundef )?3\)/);
  });

  test('blames the line that gives a constant out of range', () => {
    const { diagnostics } = inNeon('int f(int32x4_t a) { return vgetq_lane_s32(a, 4); }');
    expect(diagnostics[0]).toMatchObject({
      severity: 'error',
      line: 2,
      message: expect.stringContaining('from 0 to 3'),
    });
  });
});

describe("another machine's intrinsics", () => {
  const body = '__m256i f(__m256i a, __m256i b) { return _mm256_shuffle_epi8(a, b); }';

  test.each([
    [
      'aarch64-neon',
      `#include <immintrin.h>\n${body}`,
      /includes immintrin.h, so clang made the IR for AVX2/,
      'x86_64',
    ],
    [
      'x86_64-sse4',
      `#include <immintrin.h>\n${body}`,
      /needs the feature avx2?, so clang made the IR for AVX2/,
      'x86_64',
    ],
    [
      'x86_64-avx2',
      '#include <altivec.h>\nvector int f(vector int a) { return vec_abs(a); }',
      /for POWER8/,
      'powerpc64le',
    ],
  ])('are translated for that machine on %s, with a warning', (target, source, warning, machine) => {
    const { ir, diagnostics } = translate(source, { target });
    expect(ir).toContain(`target triple = "${machine}`);
    expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringMatching(warning) }]);
  });

  test('do not count where the source leaves them out', () => {
    const source =
      '#if __AVX2__ || __has_include(<immintrin.h>)\n#include <immintrin.h>\n#endif\nint f(void) { return 1; }';
    expect(translate(source, { target: 'aarch64-neon' })).toMatchObject({
      ir: expect.stringContaining('aarch64'),
      diagnostics: [],
    });
  });
});
