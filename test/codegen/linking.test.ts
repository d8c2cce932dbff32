/** What only a linker, a loader, a second thread or the C library can show. Each program exits with 0 if all is well. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src';
import { type Build, canHost, runHosted } from '../support/hosted';

const finding = (name: string) => readFileSync(new URL(`../findings/wrong-code/${name}`, import.meta.url), 'utf8');
const flags = (...entries: string[]) =>
  `!llvm.module.flags = !{${entries.map((_, index) => `!${index}`)}}\n${entries.map((entry, index) => `!${index} = !{i32 7, !"${entry}", i32 2}`).join('\n')}`;

const ODD_NAMES = [
  ...['d1', 'X0', 'sp', 'v0.4s', 'lsl', 'za', 'r3', 'lt', 'rax', '%rax', '1f', '$a1', 'é'],
  ...['a,b', 'a;b', 'a b', 'a#b', 'a//b', 'a:b', 'a(b)', 'a"b', 'a\\b', "a'b"],
];
const spelled = (name: string) =>
  `@"${name.replace(/["\\]/g, (character) => `\\${character.charCodeAt(0).toString(16)}`)}"`;

// Each machine is linked by GNU's tools for one of its targets, and by LLVM's for the other.
describe.each([
  ['ppc64le-pwr8', 'llvm'],
  ['ppc64le-pwr9', 'gnu'],
  ['aarch64-neon', 'gnu'],
  ['aarch64-sve', 'llvm'],
  ['x86_64-sse4', 'gnu'],
  ['x86_64-avx2', 'llvm'],
] as const)('%s, with the tools of %s', (target, toolchain) => {
  const it = test.skipIf(!canHost(target));
  function ours(source: string): string {
    const { text, diagnostics } = compile(source, { target });
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    return text;
  }
  const expectSuccess = (program: Build, library?: Build) => {
    const { status, stdout } = runHosted(target, toolchain, program, library);
    expect({ status, stdout: String(stdout) }).toMatchObject({ status: 0 });
  };

  it('shares 16-byte atomics with the code of LLVM', () => {
    const source = `${finding('atomic-i128-mixed.ll')}
      define i128 @get(ptr %p) {
        %value = load atomic i128, ptr %p acquire, align 16
        ret i128 %value
      }
      define void @set(ptr %p, i128 %value) {
        store atomic i128 %value, ptr %p seq_cst, align 16
        ret void
      }
      define zeroext i1 @swap(ptr %p, i128 %old, i128 %new, i64 %size) {
        ; Such a frame takes a register for itself.
        %aligned = alloca i8, align 64
        %grown = alloca i8, i64 %size
        store volatile i8 1, ptr %grown
        %pair = cmpxchg ptr %p, i128 %old, i128 %new acq_rel acquire, align 16
        store volatile i8 1, ptr %aligned
        %done = extractvalue { i128, i1 } %pair, 1
        ret i1 %done
      }`;
    const main = `#include <pthread.h>
      typedef unsigned __int128 wide;
      enum { N = 100000 };
      wide total, get(wide *), high = (wide)1 << 64;
      void bump(wide *), set(wide *, wide);
      _Bool swap(wide *, wide, wide, long);
      static void *other(void *unused) { for (int i = 0; i < N; i++) bump(&total); return 0; }
      int main(void) {
        pthread_t thread;
        set(&total, 3 * high - N);
        pthread_create(&thread, 0, other, 0);
        for (int i = 0; i < N; i++) __atomic_fetch_add(&total, 1, __ATOMIC_SEQ_CST);
        pthread_join(thread, 0);
        if (get(&total) != 3 * high + N) return 1;
        if (swap(&total, N, 1, 8) || swap(&total, 3 * high, 1, 8)) return 2;
        return !swap(&total, 3 * high + N, high + 2, 8) || total != high + 2;
      }`;
    const text = ours(source);
    expect(text).not.toContain('__atomic');
    if (!target.startsWith('ppc')) return expectSuccess({ files: { 'own.s': text, 'main.c': main } });
    // In qemu 7.2, lqarx reserves the wrong address, so even LLVM's loop never ends. One thread runs ours with a plain store.
    const alone = main
      .replace(/__atomic_fetch_add\(.*\)/, 'bump(&total), bump(&total)')
      .replace(/pthread_\w+\(.*/g, '');
    const mended = text.replace(/stqcx\. +(%r\d+), 0, (%r\d+)\s+bne .*/g, 'stq $1, 0($2)\nnop');
    expectSuccess({ files: { 'own.s': mended, 'main.c': alone } });
  });

  /** `@NAME(k)` adds `k` to the variable, whose first value is 5, and gives the sum. */
  const stepping = (name: string, mode: string) => `@"${name} variable" = ${mode} global [2 x i64] [i64 0, i64 5]
    define i64 @${name}(i64 %k) {
      %base = call ptr @llvm.threadlocal.address.p0(ptr @"${name} variable")
      %p = getelementptr i64, ptr %base, i64 1
      %old = load i64, ptr %p
      %new = add i64 %old, %k
      store i64 %new, ptr getelementptr (i64, ptr @"${name} variable", i64 1)
      ret i64 %new
    }\n`;
  const threaded = (names: readonly string[], find: string) => `#define _GNU_SOURCE
    #include <dlfcn.h>
    #include <pthread.h>
    static void *library;
    static void *check(void *unused) {
      const char *names[] = {${names.map((name) => `"${name}"`)}};
      for (int i = 0; i < ${names.length}; i++) {
        long (*step)(long) = dlsym(library, names[i]);
        if (step(2) != 7 || step(3) != 10) return library;
      }
      return 0;
    }
    int main(void) {
      pthread_t thread;
      void *failed;
      if (!(library = dlopen(${find}, RTLD_NOW)) || check(0)) return 1;
      pthread_create(&thread, 0, check, 0);
      pthread_join(thread, &failed);
      return failed ? 2 : 0;
    }`;

  it('has thread-local variables in a library that dlopen loads', () => {
    const source = `${finding('tls-dlopen.ll')}@large = thread_local global [65536 x i8] zeroinitializer
      ${stepping('general', 'thread_local')}${stepping('local', 'internal thread_local')}`;
    expectSuccess(
      { files: { 'main.c': threaded(['general', 'local'], '"./libown.so"') } },
      { files: { 'own.s': ours(source) } },
    );
  });

  it('has thread-local variables of all four models in an executable', () => {
    const models = ['general', 'localdynamic', 'initialexec', 'localexec'];
    const source = models.map((model) =>
      stepping(model, model === 'general' ? 'thread_local' : `thread_local(${model})`),
    );
    const files = {
      'own.s': ours(source.join('')),
      'pie.s': ours(stepping('pie', 'dso_local thread_local') + flags('PIC Level', 'PIE Level')),
    };
    expect(files['pie.s']).toMatch(/@TPOFF|:tprel_hi12:|%r13/);
    expectSuccess({ files: { ...files, 'main.c': threaded([...models, 'pie'], '0') }, flags: ['-rdynamic'] });
  });

  it('gives a dso_local function one address', () => {
    expectSuccess({ files: { 'own.s': ours(finding('function-address-non-pie.ll')) }, flags: ['-no-pie'] });
  });

  it('lets an executable interpose on a library only as the IR allows', () => {
    const source = `${finding('semantic-interposition.ll')}
      @limit = constant i32 1
      @own = dso_local global i32 4
      define dso_local i32 @rest() {
        %limit = load i32, ptr @limit
        %own = load i32, ptr @own
        %sum = add i32 %limit, %own
        ret i32 %sum
      }`;
    const main =
      'const int limit = 3; int call(void), rest(void); int hook(void) { return 0; } int main(void) { return call() || rest() != 7; }';
    expectSuccess({ files: { 'main.c': main }, flags: ['-lown'] }, { files: { 'own.s': ours(source) } });
  });

  it('keeps what llvm.used names, and every copy of a nodeduplicate comdat', () => {
    const comdat = finding('comdat-nodeduplicate.ll');
    expectSuccess({ files: { 'own.s': ours(finding('llvm-used-with-gc-sections.ll')) }, flags: ['-Wl,--gc-sections'] });
    expectSuccess({ files: { 'own.s': ours(comdat), 'copy.s': ours(comdat.split('\n').slice(0, 5).join('\n')) } });
  });

  it('reaches functions and variables of any name', () => {
    const each = (line: (name: string, index: number) => string) => ODD_NAMES.map(line).join('\n');
    const [fn, variable] = [spelled, (name: string) => spelled(`${name}.b`)];
    const theirs = each((name) => `${variable(name)} = global i32 1\ndefine i32 ${fn(name)}() {\nret i32 2\n}`);
    const source = `${each((name) => `${variable(name)} = external dso_local global i32\ndeclare i32 ${fn(name)}()`)}
      @"a@b" = internal global i32 ${3 * ODD_NAMES.length}
      @"t;ls" = thread_local global i32 0
      define hidden i32 @"f,g"() noinline {
        %a = load volatile i32, ptr @"a@b"
        %b = load volatile i32, ptr @"t;ls"
        %sum = add i32 %a, %b
        ret i32 %sum
      }
      define i32 @main() {
        %sum0 = call i32 @"f,g"()
        ${each(
          (name, index) => `%f${index} = call i32 ${fn(name)}()
            %v${index} = load volatile i32, ptr ${variable(name)}
            %both${index} = add i32 %f${index}, %v${index}
            %sum${index + 1} = sub i32 %sum${index}, %both${index}`,
        )}
        ret i32 %sum${ODD_NAMES.length}
      }`;
    expectSuccess({ files: { 'own.s': ours(source), 'theirs.ll': theirs } });
  });

  it('keeps strictfp operations on their side of fesetround', () => {
    const quotient = (name: string) =>
      `%${name} = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 3.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp`;
    const rounded = (name: string) => `%${name} = call float @llvm.rint.f32(float 2.5) strictfp`;
    const source = `declare i32 @fesetround(i32)
      define void @both(i32 signext %mode, ptr %out) strictfp {
        ${quotient('nearest')}
        ${rounded('even')}
        call i32 @fesetround(i32 signext %mode) strictfp
        ${quotient('down')}
        ${rounded('floor')}
        call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 0.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
        %gap = call float @llvm.experimental.constrained.fsub.f32(float %nearest, float %down, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
        %step = call float @llvm.experimental.constrained.fsub.f32(float %floor, float %even, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
        store float %gap, ptr %out
        %second = getelementptr float, ptr %out, i64 1
        store float %step, ptr %second
        ret void
      }`;
    const main = `#include <fenv.h>
      void both(int, float *);
      int main(void) {
        float down[2], up[2];
        both(FE_DOWNWARD, down);
        fesetround(FE_TONEAREST);
        both(FE_UPWARD, up);
        return down[0] != 0x1p-25f || down[1] != 0 || up[0] != 0 || up[1] != 1 || !fetestexcept(FE_DIVBYZERO);
      }`;
    expectSuccess({ files: { 'own.s': ours(source), 'main.c': main }, flags: ['-lm'] });
  });

  it('rounds by the current mode in rint and nearbyint alone', () => {
    const names = ['rint', 'nearbyint', 'roundeven'];
    const source = names.map(
      (name) => `define float @scalar_${name}(float %x) {
        %whole = call float @llvm.${name}.f32(float %x)
        ret float %whole
      }
      define <2 x double> @vector_${name}(<2 x double> %x) {
        %whole = call <2 x double> @llvm.${name}.v2f64(<2 x double> %x)
        ret <2 x double> %whole
      }`,
    );
    const main = `#include <fenv.h>
      typedef double pair __attribute__((vector_size(16)));
      #define CHECK(name, a, b) { float scalar_##name(float); pair vector_##name(pair), got = vector_##name((pair){2.5, -3.5}); \\
        if (scalar_##name(2.5f) != a || got[0] != a || got[1] != b) return __LINE__; }
      int main(void) {
        CHECK(rint, 2, -4) CHECK(nearbyint, 2, -4) CHECK(roundeven, 2, -4)
        fesetround(FE_UPWARD);
        CHECK(rint, 3, -3) CHECK(nearbyint, 3, -3) CHECK(roundeven, 2, -4)
      }`;
    expectSuccess({ files: { 'own.s': ours(source.join('\n')), 'main.c': main }, flags: ['-lm'] });
  });
});
