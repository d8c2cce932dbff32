import { describe, expect, test } from 'vitest';
import { runProgram } from '../../src/compiler/pipeline/run';
import { load, targetNames } from './support';

function run(source, options = {}, target = undefined) {
  const { module, plan } = load(source, { passes: [], target });
  return runProgram(module, () => plan, { form: target ? 'asm' : 'ir', ...options });
}

const main = (body, above = '') => `${above}\ndefine i32 @main() {\nentry:\n${body}\n}`;

describe('undefined behaviour stops the run and names the instruction', () => {
  test.each([
    ['%q = udiv i32 1, 0\nret i32 %q', '`%q = udiv i32 1, 0` in @main divides by zero', 4],
    ['%q = sdiv i32 -2147483648, -1\nret i32 %q', 'divides the least integer by -1', 4],
    [
      '%a = alloca [2 x i32]\n%p = getelementptr i32, ptr %a, i64 2\nstore i32 1, ptr %p\nret i32 0',
      'writes 4 bytes at offset 8 of %a, which has 8',
      6,
    ],
    ['%v = load i32, ptr null\nret i32 %v', 'through a null pointer', 4],
    [
      '%x = add nsw i8 127, 1\n%c = icmp eq i8 %x, 0\nbr i1 %c, label %a, label %a\na:\nret i32 0',
      'branches on poison',
      6,
    ],
    [
      '%a = alloca i64\n%p = getelementptr i8, ptr %a, i64 1\n%v = load i32, ptr %p, align 4\nret i32 %v',
      'not aligned to 4',
      6,
    ],
    ['unreachable', '`unreachable` in @main is reached', 4],
  ])('%s', (body, message, line) => {
    expect(run(main(body)).error).toMatchObject({ line, message: expect.stringContaining(message) });
  });

  test('a variable is gone once its function returns', () => {
    const leak = 'define ptr @leak() {\n%x = alloca i32\nret ptr %x\n}';
    expect(run(main('%p = call ptr @leak()\n%v = load i32, ptr %p\nret i32 %v', leak)).error.message).toContain(
      'no live object',
    );
  });
});

test('poison stays in its lane', () => {
  const source = 'define <2 x i8> @main() {\n%v = add nuw <2 x i8> <i8 255, i8 1>, splat (i8 1)\nret <2 x i8> %v\n}';
  expect(run(source).result).toBe('<poison, 2>');
});

test.each([undefined, ...targetNames])('an endless loop meets the step limit on %s', (target) => {
  const { error } = run(main('br label %loop\nloop:\nbr label %loop'), { stepLimit: 1000 }, target);
  expect(error.message).toContain('still running after 1000 steps');
});

test('endless recursion is stopped', () => {
  expect(run(main('%x = call i32 @main()\nret i32 %x')).error.message).toContain('nests calls');
});

test('scalable vectors have the chosen length', () => {
  const source = main(
    '%sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> splat (i32 1))\nret i32 %sum',
  );
  expect([1, 4].map((vscale) => run(source, { vscale }).result)).toEqual(['4', '16']);
});

test('only the pages of a huge variable that are touched exist', () => {
  const body = '%p = getelementptr i8, ptr @big, i64 999999996\nstore i32 7, ptr %p\n%v = load i32, ptr %p\nret i32 %v';
  expect(run(main(body, '@big = global [1000000000 x i8] zeroinitializer, align 4')).result).toBe('7');
});

test.each([undefined, ...targetNames])('printf takes its arguments by the ABI of %s', (target) => {
  const above =
    '@format = constant [25 x i8] c"%d %5.2f %s %04llx|%-3u|\\00"\n@word = constant [3 x i8] c"hi\\00"\ndeclare i32 @printf(ptr, ...)';
  const body =
    '%n = call i32 (ptr, ...) @printf(ptr @format, i32 -3, double 2.5, ptr @word, i64 255, i32 7)\nret i32 %n';
  expect(run(main(body, above), {}, target)).toMatchObject({ output: '-3  2.50 hi 00ff|7  |', result: '21' });
});

test('hints run, and change nothing', () => {
  const body = `%slot = alloca i32
    store i32 7, ptr %slot
    call void @llvm.var.annotation.p0.p0(ptr %slot, ptr null, ptr null, i32 0, ptr null)
    call void @llvm.experimental.noalias.scope.decl(metadata !0)
    %mark = call ptr @llvm.invariant.start.p0(i64 4, ptr %slot)
    %same = call ptr @llvm.launder.invariant.group.p0(ptr %slot)
    %v = load i32, ptr %same
    call void @llvm.invariant.end.p0(ptr %mark, i64 4, ptr %slot)
    ret i32 %v`;
  expect(run(main(body, '!0 = !{}')).result).toBe('7');
});

test.each(['x86_64-linux-gnu', 'aarch64-linux-gnu', 'powerpc64le-linux-gnu'])(
  'a va_list of %s can be copied',
  (triple) => {
    const above = `target triple = "${triple}"
    define i32 @second(i32 %named, ...) {
      %list = alloca [4 x i64]
      %copy = alloca [4 x i64]
      call void @llvm.va_start.p0(ptr %list)
      %first = va_arg ptr %list, double
      call void @llvm.va_copy.p0(ptr %copy, ptr %list)
      %second = va_arg ptr %copy, i32
      call void @llvm.va_end.p0(ptr %list)
      ret i32 %second
    }`;
    expect(run(main('%x = call i32 (i32, ...) @second(i32 1, double 2.0, i32 3)\nret i32 %x', above)).result).toBe('3');
  },
);

test('a byval copy is as aligned as its parameter says', () => {
  const above = `@pair = global [2 x i32] [i32 4, i32 5], align 1024
    define i32 @first(ptr byval([2 x i32]) align 1024 %p) {
      %x = load i32, ptr %p, align 1024
      ret i32 %x
    }`;
  const body = '%pad = alloca i8\n%x = call i32 @first(ptr byval([2 x i32]) align 1024 @pair)\nret i32 %x';
  expect(run(main(body, above)).result).toBe('4');
});

test('a function that nobody defines is named', () => {
  expect(run(main('%x = call i32 @missing()\nret i32 %x', 'declare i32 @missing()')).error.message).toContain(
    '@missing',
  );
});
