import { describe, expect, test } from 'vitest';
import { readAndVerify } from '../../src/compiler/analysis/verifier';
import { printModule } from '../../src/compiler/ir/printer';

const said = (text, wanted = 'error') =>
  readAndVerify(text)
    .diagnostics.filter(({ severity }) => severity === wanted)
    .map(({ line, column, message }) => `${line}:${column}: ${message}`);
const inFunction = (body) => `define i32 @f(i32 %a, ptr %p) {\n${body}\n}\n`;
const aliasChain = (length) =>
  ['@a0 = global i32 7'].concat(Array.from({ length }, (_, id) => `@a${id + 1} = alias i32, ptr @a${id}`));

test.each([
  ['%x = add i32 %a\nret i32 %x', "2:16: Expected ',' and a second operand, but the line ends here."],
  ['%x = add i32 %a,\nadd i32 1, 2', '2:17: Expected a value of type i32, but the line ends here.'],
  ['%x = ad i32 %a, 1', "2:6: Expected an instruction, but found 'ad'."],
  ['%x = add i64 %a, 1', '2:14: %a has type i32, but is used here as i64.'],
  ['%x = add exact i32 %a, 1', "2:10: 'exact' is not a flag of 'add'."],
  ['%x = add i32 %a, 1.5', "2:18: Expected an integer of type i32, but found '1.5'."],
  ['ret i32 %y', '2:9: %y is not defined in this function.'],
  ['br label %gone', '2:10: No block is labelled %gone.'],
  ['%a = add i32 1, 1', '2:1: %a is already defined.'],
  ['%x = add i32 1, 1', "3:1: The block %0 must end with a terminator, such as 'br' or 'ret', before this."],
  ['%x = getelementptr { i8 }, ptr %p, i32 0, i32 1', '2:1: { i8 } has no field 1.'],
  [
    '%x = getelementptr %S, ptr %p, i32 1',
    "2:1: %S is not defined, so its layout is unknown. Paste its '%S = type' line too.",
  ],
  ['ret i64 0', '2:1: @f returns i32, not i64.'],
  ['%x = fadd i32 %a, %a\nret i32 %x', "2:1: 'fadd' works on floating-point numbers, not on i32."],
  ['%x = zext i32 %a to i8\nret i32 0', "2:1: 'zext' cannot turn i32 into i8: the result must be wider."],
  ['%x = add i32 %y, 1\n%y = add i32 %a, 1\nret i32 %x', '2:1: %y is used before it is defined.'],
  [
    'br label %b\nb:\n%x = phi i32 [ 1, %0 ]\nbr label %b',
    '4:1: This phi needs a value from %b, which branches to %b.',
  ],
  [
    'br i1 true, label %b, label %c\nb:\n%x = add i32 %a, 1\nbr label %c\nc:\nret i32 %x',
    '7:1: %x is not defined on every path to this use: %b does not dominate %c.',
  ],
  [
    'switch i32 %a, label %b [ i32 1, label %b i32 1, label %b ]\nb:\nret i32 0',
    '2:1: This switch has the case 1 twice.',
  ],
  [
    '%x = call i32 @llvm.smax.i32(i32 %a)\nret i32 %x',
    "2:1: @llvm.smax.i32 cannot be 'i32 (i32)'. It takes (T, T) and gives T, where T is an integer or a vector of them.",
  ],
  ['%x = load i4097, ptr %p', '2:11: i4097 is wider than the limit of 4096 bits.'],
  ['%x = load <4097 x i8>, ptr %p', '2:12: This vector has more than the limit of 4096 lanes.'],
  [`%x = alloca ${'{'.repeat(9999)}${'}'.repeat(9999)}`, '2:269: This is nested deeper than the limit of 256 levels.'],
])('error %#: %.40s', (body, message) => {
  expect(said(inFunction(body))).toEqual([message]);
});

test.each([
  ['#include <stdio.h>\nint main(void) { return 0; }', /looks like C, .*--language c\).*'clang .*-emit-llvm/],
  ['int square(int x) {\n  return x * x;\n}', /looks like C, /],
  ['template <class T> T twice(T x) { return x + x; }', /--language c\+\+.*clang\+\+ .*-emit-llvm/],
  ['pub fn square(x: i32) -> i32 { x * x }', /rustc .*--emit=llvm-ir/],
  ['square:\n  imul edi, edi\n  mov eax, edi\n  ret', /looks like assembly/],
  ['BC\uFFFD\uFFFD5\x14\0\0', /bitcode.*'llvm-dis/],
  [Buffer.from('\uFEFF; 循环向量化的例子\n', 'utf16le').toString(), /saved as UTF-16/],
  ['@s = constant [4 x i8] c"caf\uFFFD"', /^1:25: .*not UTF-8/],
  ['; caf\uFFFD\n@"caf\uFFFD" = global i8 1', /^2:1: .*not UTF-8/],
  ['define void @f(i8 %caf\uFFFD) {\n  ret void\n}', /^1:23: .*not UTF-8/],
  ['declare void @"caf\\E9"()', /^1:14: .*not UTF-8/],
  ['@a = alias i32, ptr @b\n@b = alias i32, ptr @a', /^1:1: @a leads into a cycle/],
  ['@a = alias i8, getelementptr (i8, ptr @a, i64 1)', /^1:1: @a leads into a cycle/],
  [aliasChain(20_000).join('\n'), /^258:1: @a257 .*limit of 256/],
  [aliasChain(20_000).reverse().join('\n'), /^1:1: @a20000 .*limit of 256/],
  ['%T = type { [2 x %T] }', /%T contains itself/],
  ['%x = add i32 1, 2', /outside any function/],
  [' '.repeat(2 ** 24 + 1), /limit of 16 MB/],
])('refusal %#', (text, message) => {
  expect(said(text)).toEqual([expect.stringMatching(message)]);
});

test('a chain of aliases at the limit is read', () => {
  expect(said(aliasChain(256).reverse().join('\n'))).toEqual([]);
});

describe('recovery', () => {
  const good = 'define void @g() {\n  call i32 @f(i32 1, ptr null)\n  ret void\n}\n';

  test.each([
    ['a bad instruction', inFunction('oops')],
    ['a missing brace', inFunction('ret i32 0').replace('}', '')],
    ['an open string', inFunction('call void asm "')],
    ['a bad header', inFunction('ret i32 0').replace('i32 %a', 'int %a')],
    ['a verifier error', inFunction('ret void')],
  ])('%s stops only its own function', (_name, bad) => {
    const { module, diagnostics } = readAndVerify(bad + good);
    expect(module.definitions().map(({ name }) => name)).toEqual(['g']);
    expect(diagnostics.filter(({ severity }) => severity === 'error').map((error) => error.function)).toEqual(['f']);
    expect(module.globals.get('f').isDeclaration).toBe(true);
  });
});

describe('pasted text', () => {
  const clean = inFunction('  %x = add i32 %a, 1\n  ret i32 %x');

  test.each([
    ['a BOM and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['tabs', clean.replaceAll(' ', '\t')],
    ['no-break spaces', clean.replaceAll(' ', '\u00A0')],
    ['a code fence', `\`\`\`llvm\n${clean}\`\`\`\n`],
    ['a banner', `$ clang -S -emit-llvm f.c -o -\n${clean}`],
    ['terminal colours', clean.replace('add', '\u001B[1;32madd\u001B[0m')],
    ["grep's colours", clean.replace('add', '\u001B[01;31m\u001B[Kadd\u001B[m\u001B[K')],
    ["tput's reset", clean.replace('add', 'add\u001B(B\u001B[m')],
    ['a terminal hyperlink', clean.replace('add', '\u001B]8;;file:///f.ll\u0007add\u001B]8;;\u001B\\')],
    ['a command with an option', `$ opt -S -passes=sroa src/*.ll\n${clean}`],
    ['a mail header', `From: bob@example.org (Bob)\nSubject: loop\n\n${clean}`],
    ['prose that names a function', `Here is what @f() looks like:\n${clean}`],
    ['prose that quotes a line', `> Why is %x = add so slow in @f()?\n${clean}`],
    ['a lost byte in a banner or a comment', `Voil\uFFFD:\n${clean}; caf\uFFFD\n/* caf\uFFFD */`],
    ['a prompt below', `${clean}me@box:~/src$ `],
    ['a command below', `${clean}$ llc f.ll\n`],
    ['prose below', `\`\`\`\n${clean}\`\`\`\n\nWhy isn't @f "vectorised"? Caf\uFFFD:\n  int f(int a) {\n  }\n`],
    ['a mention below', `${clean}@bob, any idea?\n`],
    ['a question that starts like IR', `${clean}target is x86, any idea?\n`],
    ['a request that starts like IR', `${clean}call me if it works\n`],
    ['a heading below', `${clean}Result:\n${'\n'.repeat(200_000)}  returns 3\n`],
    ['a signature below', `${clean}-- \nSent from my phone\n`],
    ['one line', clean.replaceAll('\n', ' ')],
  ])('%s changes nothing', (_name, text) => {
    expect(said(text)).toEqual([]);
    expect(printModule(readAndVerify(text).module)).toBe(clean);
  });

  test.each(['declar void @g()', 'declar <4 x i32> @g()', 'defin int @g() {\n  ret int 0\n}', '  %y = add i32 1, 2'])(
    '%j above the IR is a mistake, and no banner',
    (above) => {
      expect(said(`${above}\n${clean}`)).toEqual([expect.stringMatching(/^1:/)]);
    },
  );

  test.each([
    '}',
    '  ret i32 0\n}',
    'exit:\n  ret i32 0\n}',
    'declar void @g()',
    '@g global i32 0',
    'g = global i32 0',
    '+@g = internal constant [1 x i8] c"a"',
    'defne void @"a b"() {\n  ret void\n}',
    'atributes #0 = { sspreq }',
    '%y = add i32 1, 2',
  ])('%j below the IR is a mistake, and no prose', (below) => {
    expect(said(`${clean}${below}\n`)).toEqual([expect.stringMatching(/^5:/)]);
  });

  test.each(['module  asm "nop"', 'source_filename="a.c"', '/* one */ @g = global i32 1', 'attributes#0={nounwind}'])(
    '%j is IR, above and below',
    (line) => {
      for (const text of [`${line}\n${clean}`, `${clean}${line}\n`])
        expect([...said(text), ...said(text, 'note')].join()).not.toMatch(/skipped|Expected/);
    },
  );

  test.each([(number) => `${number}`, (number) => `${number}\n`])(
    'line numbers from a web page are named',
    (margin) => {
      expect(said(withMargin(margin))[0]).toMatch(/line numbers/);
    },
  );

  const withMargin = (margin) =>
    `; ModuleID = 'f.c'\n${clean}`
      .trimEnd()
      .split('\n')
      .map((line, index) => margin(index + 1) + line)
      .join('\n');

  test.each([
    [withMargin((number) => `     ${number}\t`), /line numbers/],
    [withMargin((number) => `${number}: `), /line numbers/],
    [withMargin((number) => `${number}:`), /line numbers/],
    [withMargin((number) => `f.ll:${number}:`), /line numbers/],
    [withMargin((number) => `  ${number} | `), /line numbers/],
    [withMargin((number) => `${number}. `), /line numbers/],
    [`Bob wrote:\n${withMargin(() => '> ')}`, /^3:1: .*quoted/],
    [withMargin(() => '>> '), /quoted/],
    [`--- /dev/null\n+++ b/f.ll\n@@ -0,0 +1,4 @@\n${withMargin(() => '+')}`, /a diff/],
    [`@@ -1,4 +1,4 @@\n${withMargin((number) => (number === 3 ? '-' : ' '))}`, /^4:1: .*a diff/],
    [`target triple = “x86_64-linux”\n${clean}`, /^1:17: .*curly quote/],
    [`${clean}attributes #0 = { “target-cpu”=“x86-64” }`, /^5:19: .*curly quote/],
    [`@s = constant [1 x i8] c“a”\n${clean}`, /^1:25: .*curly quote/],
    [clean.replace(', 1', ', –1'), /^2:20: .*dash/],
    [`declare i32 @printf(ptr, …)\n${clean}`, /^1:26: .*ellipsis/],
  ])('damage %# is named', (text, message) => {
    expect(said(text)).toEqual([expect.stringMatching(message)]);
  });

  test('a declaration ends with its line', () => {
    const text = `declare void @g()\ntarget datalayout = "e-p:32:32"\ndeclare void @h()\nsource_filename = "a.c"\n${clean}`;
    expect(said(text, 'note')).toEqual([]);
    expect(printModule(readAndVerify(text).module)).toContain('target datalayout = "e-p:32:32"');
  });

  test('each assumption is stated', () => {
    const text = 'define void @f(int)(i32 %a) optnone noinline #3 {\n  call void @ns::g()(), !tbaa !1\n  ret void\n}';
    expect(said(text)).toEqual([]);
    const notes = said(text, 'note').concat(said(text, 'warning')).join('\n');
    for (const topic of ['demangled', '#3', "'optnone'", '!1', '@"ns::g()" is not declared', 'datalayout']) {
      expect(notes).toContain(topic);
    }
  });

  test('a mistake in a demangled function is blamed, and not the name', () => {
    expect(said('define void @f(int)(i32 %a) {\n  rat void\n}')).toEqual([
      "2:3: Expected an instruction, but found 'rat'.",
    ]);
  });
});
