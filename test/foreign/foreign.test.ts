/** IR that clang made for another machine is right, or is refused with its cause. */
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src';
import { checkFunction } from '../../src/compiler/pipeline/check';
import { runProgram } from '../../src/compiler/pipeline/run';
import { Session } from '../../src/compiler/pipeline/session';
import { canHost, runHosted } from '../support/hosted';
import {
  assemble,
  canRun,
  checkIr,
  compileC,
  compileWithLlvm,
  linkAndRun,
  runAssembly,
  runTool,
} from '../support/toolchain';

const [POWER, ARM, X86] = ['ppc64le-pwr8', 'aarch64-neon', 'x86_64-avx2'];
const all = [POWER, ARM, X86];

function irOf(program, triple, level = '-O2') {
  const path = fileURLToPath(new URL(`programs/${program}.c`, import.meta.url));
  const flags = [`--target=${triple}`, level, '-ffreestanding', '-fno-stack-protector', '-S', '-emit-llvm'];
  return runTool('clang-22', [...flags, '-o', '-', path]).toString();
}

const errorsOf = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === 'error').map(({ line, message }) => `${line}: ${message}`);

/** Each program returns 0. It compiles for the targets listed, and is refused on the others. */
const cases = [
  ['loops', 'i686-linux-gnu', '-O0', all],
  ['loops', 'powerpc64-linux-gnu', '-O2', [POWER]],
  ['records', 'i686-linux-gnu', '-O2', all],
  ['lanes', 'powerpc64-linux-gnu', '-O2', all],
  ['pointers', 'x86_64-linux-gnux32', '-O2', [], /32-bit pointers/],
  ['bytes', 'powerpc64-linux-gnu', '-O2', [], /big-endian/],
  ['initial-bytes', 'powerpc64-linux-gnu', '-O2', [], /big-endian/],
  ['variadic', 'x86_64-linux-gnu', '-O0', [POWER, X86], /va_list of x86_64/],
  ['variadic', 'aarch64-linux-gnu', '-O2', [POWER, ARM], /va_list of aarch64/],
  ['variadic', 'x86_64-windows-msvc', '-O2', [POWER], /va_list of x86_64.*windows/],
  ['variadic', 'arm64-apple-macosx', '-O2', all],
  ['variadic', 'i686-linux-gnu', '-O2', [], /32-bit pointers/],
  ['variadic', 'armv7-linux-gnueabihf', '-O2', [], /32-bit pointers/],
  ['variadic-structs', 'x86_64-linux-gnu', '-O2', [X86], /va_list/],
  ['variadic-structs', 'aarch64-linux-gnu', '-O0', [POWER, ARM], /va_list/],
  ['variadic-structs', 'powerpc64-linux-gnu', '-O2', [], /big-endian/],
];

describe.skipIf(!all.every(canRun))('IR of another machine', () => {
  test.each(cases)('%s for %s at %s', (program, triple, level, compilesFor, cause = undefined) => {
    const session = new Session({ verify: true });
    session.load(irOf(program, triple, level));
    expect(runProgram(session.module, () => session.plan({}), { form: 'ir' }).result).toBe('0');
    for (const target of cause ? all : compilesFor) {
      const output = session.output('asm', { target });
      if (!compilesFor.includes(target)) expect(errorsOf(output)[0]).toMatch(cause);
      else expect([errorsOf(output), runAssembly(target, output.text)]).toEqual([[], 0]);
    }
  });

  test.each(['i686-linux-gnu', 'x86_64-windows-gnu', 'powerpc64-linux-gnu'])(
    'calls the library as %s does',
    (triple) => {
      const session = new Session();
      session.load(irOf('library', triple));
      expect(runProgram(session.module, () => session.plan({}), { form: 'ir' }).output).toBe('-5 1 1099511627776 a');
    },
  );

  test('extends an int for the C library of POWER', () => {
    const ours = `target triple = "x86_64-linux-gnu"
      @minus = global i32 -5
      declare i32 @top_bits(i32)
      define i32 @main() {
        %minus = load volatile i32, ptr @minus
        %result = call i32 @top_bits(i32 %minus)
        ret i32 %result
      }`;
    const library = `define i64 @top_bits(i32 signext %x) {\n%wide = sext i32 %x to i64\n%sign = lshr i64 %wide, 57\nret i64 %sign\n}`;
    const objects = [assemble(POWER, compile(ours, { target: POWER }).text), compileWithLlvm(POWER, library, '-O1')];
    expect(linkAndRun(POWER, objects).status).toBe(127);
  });

  test.each([
    ['lanes', 'powerpc64-linux-gnu'],
    ['variadic', 'x86_64-linux-gnu'],
    ['complex', 'x86_64-linux-gnu'],
    ['variadic', 'arm64-apple-macosx'],
  ])('raises no false alarm in a check of %s for %s', (program, triple) => {
    const session = new Session();
    session.load(irOf(program, triple));
    const stages = session.module
      .definitions()
      .flatMap((fn) => checkFunction(fn, session.plan({ target: POWER })).stages);
    expect(stages.filter(({ verdict }) => verdict === 'differs')).toEqual([]);
    expect(stages.some(({ verdict }) => verdict === 'same')).toBe(true);
  });

  test('shows its va_list by its type, where the triple is left out', () => {
    const pasted = irOf('variadic', 'x86_64-linux-gnu').replace(/^target .*/gm, '');
    expect(runAssembly(POWER, compile(pasted, { target: POWER }).text)).toBe(0);
    expect(errorsOf(compile(pasted, { target: ARM }))[0]).toMatch(/va_list of another machine/);
  });

  test.each([POWER, ARM])("hands the C library on %s the target's list", (target) => {
    const ours = `target triple = "x86_64-linux-gnu"
      declare i32 @vprintf(ptr, ptr)
      define weak i32 @log(ptr %format, ...) {
        %list = alloca [1 x { i32, i32, ptr, ptr }]
        call void @llvm.va_start(ptr %list)
        %result = call i32 @vprintf(ptr %format, ptr %list)
        ret i32 %result
      }
      define i32 @main() {
        %result = call i32 (ptr, ...) @log(ptr null, i32 42)
        ret i32 %result
      }`;
    const library = compileC(target, new URL('programs/vprintf.c', import.meta.url));
    const objects = [assemble(target, compile(ours, { target }).text), library];
    expect(linkAndRun(target, objects).status).toBe(42);
  });

  test.each(['e-i8:32', 'e-i32:24', 'e-i64:64:32', 'e-p:32', 'e-p:32:32:32:64', 'e-m:q', 'e-S12', 'e--n32', 'e-v0:8'])(
    'has an error in the layout %s, as LLVM says',
    (layout) => {
      const source = `target datalayout = "${layout}"\ndefine void @f() {\nret void\n}`;
      expect(() => checkIr(source)).toThrow();
      expect(errorsOf(compile(source))).toEqual([expect.stringMatching(/^1: '/)]);
    },
  );
});

describe.skipIf(!all.every(canHost))("another machine's calls of the C library", () => {
  test.each([
    ['x86_64-linux-gnu', POWER],
    ['x86_64-linux-gnu', ARM],
    ['aarch64-linux-gnu', X86],
    ['powerpc64le-linux-gnu', X86],
  ])('pass complex numbers from %s as %s does', (triple, target) => {
    const output = compile(irOf('complex', triple), { target });
    expect(errorsOf(output)).toEqual([]);
    expect(runHosted(target, 'llvm', { files: { 'a.s': output.text }, flags: ['-lm'] }).status).toBe(0);
  });

  test.each([
    ['@_setjmp(ptr @small)', [POWER]],
    ['@_setjmp(ptr %unknown)', [POWER]],
    ['@_setjmp(ptr @large)', []],
    ['@fstat(i32 0, ptr %unknown)', [POWER, ARM]],
    ['@fesetround(i32 2048)', [POWER, ARM]],
  ])('%s from x86 is refused on %j', (call, refusedOn) => {
    const source = `target triple = "x86_64-pc-linux-gnu"
      @small = global [200 x i8] zeroinitializer
      @large = global [1024 x i8] zeroinitializer
      define i32 @f(ptr %unknown) {
        %result = call i32 ${call}
        ret i32 %result
      }`;
    for (const target of all)
      expect(errorsOf(compile(source, { target }))).toEqual(
        refusedOn.includes(target) ? [expect.stringMatching(/^5: This IR was made for x86_64/)] : [],
      );
  });
});

test.each(['@time(ptr %number)', '@strtol(ptr %text, ptr %end, i32 10)'])(
  'the library may not write 64 bits for the 32 of %s',
  (call) => {
    const source = `target triple = "i686-linux-gnu"
      define i32 @f(ptr %text) {
        %number = alloca i32
        %end = alloca ptr
        %result = call i32 ${call}
        ret i32 %result
      }`;
    expect(errorsOf(compile(source, { target: 'x86_64-sse4' }))).toEqual([
      expect.stringMatching(/^5: .*32-bit pointers/),
    ]);
  },
);

describe('a struct that is not defined', () => {
  const UNKNOWN = "%S is not defined, so its layout is unknown. Paste its '%S = type' line too.";

  test.each([
    ['define void @f() {\n%s = alloca %S\nret void\n}', 2],
    ['define void @f() {\n%s = alloca [2 x { i8, %S }]\nret void\n}', 2],
    ['%T = type { %S, i32 }\ndefine ptr @f(ptr %p) {\n%q = getelementptr %T, ptr %p, i32 0, i32 1\nret ptr %q\n}', 3],
    ['define void @f(ptr %p) {\n%s = load %S, ptr %p\nret void\n}', 2],
    ['define void @f(ptr %p) {\ncall void @g(ptr byval(%S) %p)\nret void\n}', 2],
    ['define void @f() {\ncall %S @g()\nret void\n}', 2],
    ['define i32 @f(%S %s, i32 %x) {\nret i32 %x\n}', 1],
    ['define i32 @f(ptr byval(%S) align 8 %s, i32 %x) {\nret i32 %x\n}', 1],
    ['define void @f(ptr byval(%S) align 8 %s) {\ncall void @g(ptr %s)\nret void\n}', 1],
    ['\n@g = global %S zeroinitializer', 2],
  ])('is an error where its size matters: %j', (source, line) => {
    expect(errorsOf(compile(source))).toEqual([`${line}: ${UNKNOWN}`]);
  });

  test.skipIf(!all.every(canRun)).each(all)('is passed rightly on %s where its size does not matter', (target) => {
    const callee = `@outside = external global %S
      define void @f(ptr sret(%S) %result, ptr byval(%S) align 8 %s, double %x) {
        %field = getelementptr i8, ptr %s, i64 76
        %value = load i32, ptr %field
        %more = fptosi double %x to i32
        %sum = add i32 %value, %more
        store i32 %sum, ptr %result
        ret void
      }`;
    const caller = `%S = type { [19 x i32], i32, [9 x i64] }
      @s = global %S { [19 x i32] zeroinitializer, i32 40, [9 x i64] zeroinitializer }, align 8
      declare void @f(ptr sret(%S), ptr byval(%S) align 8, double)
      define i32 @main() {
        %result = alloca %S
        call void @f(ptr sret(%S) %result, ptr byval(%S) align 8 @s, double 2.0)
        %sum = load i32, ptr %result
        ret i32 %sum
      }`;
    const objects = [assemble(target, compile(callee, { target }).text), compileWithLlvm(target, caller)];
    expect(linkAndRun(target, objects).status).toBe(42);
  });
});

test.skipIf(!canRun(X86))('offsets wrap at the width of a narrow pointer', () => {
  const source = `target datalayout = "e-p:32:32"
    @pair = global [2 x i32] [i32 42, i32 7]
    @index = global i32 1073741823
    define i32 @main() {
      %index = load volatile i32, ptr @index
      %first = getelementptr i32, ptr getelementptr (i8, ptr @pair, i32 4), i32 %index
      %value = load i32, ptr %first
      ret i32 %value
    }`;
  expect(runAssembly(X86, compile(source, { target: X86 }).text)).toBe(42);
});
