import { expect, test } from 'vitest';
import { readAndVerify } from '../../src/compiler/analysis/verifier';
import { Builder } from '../../src/compiler/ir/builder';
import { cloneFunction } from '../../src/compiler/ir/clone';
import { printFunction, printFunctionLines, printModule } from '../../src/compiler/ir/printer';
import { checkIr, hasTools } from '../support/toolchain';

function read(text) {
  const { module, diagnostics } = readAndVerify(text);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return module;
}

function validText(module, replacements?) {
  const text = printModule(module, replacements);
  if (hasTools('llvm-as-22')) checkIr(text);
  expect(printModule(read(text))).toBe(text);
  return text;
}

test('old syntax is printed as LLVM 22 has it', () => {
  const text = validText(
    read(`
%pair = type { i32, float }
@text = private constant [3 x i8] c"%d\\00"
@g = global i32 0
@also = alias i32* @g
declare i32 @printf(i8* nocapture, ...) argmemonly readonly
define void @f(%pair* byval %p, <4 x i32>* %v, <4 x i1> %m) {
  %slot = alloca i64
  %bytes = bitcast i64* %slot to i8*
  call void @llvm.lifetime.start(i64 8, i8* %bytes)
  %field = getelementptr %pair* %p, i32 0, i32 0
  %x = load i32* %field, !old !0
  call i32 (i8*, ...)* @printf(i8* getelementptr ([3 x i8]* @text, i32 0, i32 0), i32 %x)
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %bytes, i8* null, i32 8, i32 4, i1 false)
  %l = call <4 x i32> @llvm.masked.load.v4i32.p0v4i32(<4 x i32>* %v, i32 16, <4 x i1> %m, <4 x i32> undef)
  %s = call i32 @llvm.experimental.vector.reduce.add.i32.v4i32(<4 x i32> %l)
  store i32 zext (i1 icmp eq (i32* @g, i32* null) to i32), i32* @g
  ret void
}
!0 = metadata !{metadata !"int", i8* null}`),
  );
  for (const expected of [
    '@also = alias i32, ptr @g',
    'declare i32 @printf(ptr captures(none), ...) #0',
    'attributes #0 = { memory(argmem: read) }',
    'ptr byval(%pair) %p',
    '%slot = alloca i64, align 8',
    'call void @llvm.lifetime.start.p0(ptr %slot)',
    '%x = load i32, ptr %field, align 4\n',
    '%1 = call i32 (ptr, ...) @printf(',
    '@llvm.memcpy.p0.p0.i32(ptr align 4 %bytes, ptr align 4 null, i32 8, i1 false)',
    '@llvm.masked.load.v4i32.p0(ptr align 16 %v, <4 x i1> %m, <4 x i32> undef)',
    '@llvm.vector.reduce.add.v4i32(',
    '= icmp eq ptr @g, null',
  ]) {
    expect(text).toContain(expected);
  }
});

test('constants keep their bits', () => {
  const constants = [
    ...['float 1.500000e+00', 'float 0x3FB99999A0000000', 'float 0x7FF4000000000000', 'float 0x36A0000000000000'],
    ...['double -0.000000e+00', 'double 0xFFF0000000000000', 'double 1.000000e+100', 'half 0xH3C00', 'bfloat 0xR3F80'],
    ...['fp128 0xL00000000000000003FFF000000000000', 'x86_fp80 0xK3FFF8000000000000000', 'i128 -18446744073709551617'],
    ...['[3 x i8] c"\\22\\5C\\FF"', '<{ i1, ptr }> <{ i1 true, ptr @"a b" }>', '<2 x i8> splat (i8 -1)'],
  ];
  const text = `${constants.map((constant, index) => `@${index} = global ${constant}\n`).join('')}@"a b" = external global i8\n`;
  expect(validText(read(text))).toBe(text);
});

test('an alias of a thread-local variable stays thread-local', () => {
  const text = `@counts = thread_local(initialexec) global [2 x i32] zeroinitializer

@all = thread_local(initialexec) alias [2 x i32], ptr @counts
@second = thread_local(initialexec) alias i32, getelementptr (i8, ptr @all, i64 4)
`;
  expect(validText(read(text))).toBe(text);
});

const numbered = `define i32 @f(i32 %0) {
  %2 = add i32 %0, 1
  %3 = add i32 %0, 2
  %4 = add i32 %0, 3
  %5 = add i32 %0, 4
  ret i32 %5
}
`;

test('a change renames nothing that it did not touch', () => {
  const module = read(numbered);
  const fn = cloneFunction(module.globals.get('f'));
  const [first, second, , fourth, ret] = fn.instructions();
  second.erase();
  fourth.moveBefore(first);
  const b = Builder.before(ret);
  b.named('2.peel', b.insert(Object.assign(first.copy(), { name: '' })));
  b.intrinsic('smax', first.type, [first, first]);
  b.intrinsic('smax', first.type, [first, fourth]);
  const text = validText(module, new Map([['f', fn]]));
  expect(text.match(/%\S+(?= =)/g)).toEqual(['%.5', '%2', '%4', '%.2.peel', '%smax.L5', '%smax.L5.1']);
  expect(text).toContain('declare i32 @llvm.smax.i32(i32, i32)');
});

test('a phi is printed with an entry for each edge', () => {
  const text = `define i8 @f(i1 %c) {\n  br i1 %c, label %b, label %b\n\nb:\n  %x = phi i8 [ 1, %0 ], [ 1, %0 ]\n  ret i8 %x\n}\n`;
  const module = read(text);
  expect(module.globals.get('f').blocks()[1].first.operands).toHaveLength(1);
  expect(validText(module)).toBe(text);
});

const withDebugInfo = `
define void @f(i32 noundef %a) !dbg !3 {
  call void @llvm.dbg.value(metadata i32 %a, metadata !5, metadata !DIExpression()), !dbg !6
  ret void, !dbg !6
}
define void @g() !dbg !4 {
  call void @f(i32 1), !dbg !7
  ret void, !dbg !7
}
declare void @llvm.dbg.value(metadata, metadata, metadata)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "g", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "a", arg: 1, scope: !3, file: !1)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DILocation(line: 2, scope: !4)`;

test('code from another function does not bring its debug location', () => {
  const module = read(withDebugInfo);
  const fn = cloneFunction(module.globals.get('f'));
  fn.entry.insert(cloneFunction(module.globals.get('g')).entry.first.copy(), fn.entry.first);
  const text = validText(module, new Map([['f', fn]]));
  expect(text).toContain('call void @f(i32 1), !dbg !8\n');
  expect(text).toContain('!8 = !DILocation(line: 0, scope: !3)');
  expect(text).toContain('#dbg_value(i32 %a, !5, !DIExpression(), !6)');
});

test('a listing carries origins, and can hide what is not code', () => {
  const fn = read(withDebugInfo).globals.get('f');
  expect(printFunction(fn, { hideMetadata: true, hideAttributes: true })).toBe(
    'define void @f(i32 %a) {\n  ret void\n}\n',
  );
  expect(printFunctionLines(fn, { hideDebugRecords: true })[1]).toEqual({
    text: '  ret void, !dbg !6',
    id: fn.entry.first.id,
    origin: [2],
  });
});
