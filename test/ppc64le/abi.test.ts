/** Random signatures, called from our code into LLVM's and the reverse. */
import { expect, test } from 'vitest';
import { Random } from '../support/random';
import { assemble, canRun, compileWithLlvm, linkAndRun } from '../support/toolchain';
import { assemblyOf } from './support';

const SLOT = 128;
const scalars = ['i8 signext', 'i16 zeroext', 'i32 signext', 'i64', 'i64', 'ptr', 'float', 'double', 'double'];
const vectors = ['<4 x i32>', '<2 x double>'];
const aggregates = [
  'i128',
  '[2 x i64]',
  '[5 x i64]',
  '[2 x i128]',
  '[3 x float]',
  '[8 x float]',
  '[4 x double]',
  '[2 x <4 x i32>]',
];
// LLVM's caller writes past its frame for a short copy of an odd size, which clang never passes.
const copies = [
  'ptr byval({ [8 x i8] }) align 8',
  'ptr byval({ [68 x i8] }) align 8',
  'ptr byval({ [80 x i8] }) align 16',
];
const results = [
  'i64',
  'i128',
  'float',
  '{ i64, i64 }',
  '[8 x float]',
  '[3 x double]',
  '[8 x <4 x i32>]',
  '{ i64, double }',
  '[12 x i64]',
];
const promoted = ['i64', 'i32', 'double', '<4 x i32>'];

const typeOf = (parameter) => parameter.replace(/ (signext|zeroext)$/, '');
const at = (array, slot) => `ptr getelementptr (i8, ptr @${array}, i64 ${slot * SLOT})`;

/** The caller passes pieces of `@data`, and the callee puts each at the same place in `@seen`. */
function functionsFor(random, name) {
  const named = Array.from({ length: random.int(1, 16) }, () =>
    random.pick(random.pick([scalars, scalars, vectors, aggregates, copies])),
  );
  const unnamed = random.chance(0.3) ? Array.from({ length: random.int(1, 12) }, () => random.pick(promoted)) : [];
  const all = [...named, ...unnamed];
  const result = random.pick(results);
  const dots = unnamed.length > 0 ? ', ...' : '';
  const copiedBytes = (parameter) => /byval\({ \[(\d+)/.exec(parameter)?.[1];
  const keep = (parameter, index, array) =>
    copiedBytes(parameter)
      ? `call ptr @memcpy(${at(array, index)}, ptr %a${index}, i64 ${copiedBytes(parameter)})`
      : `store ${typeOf(parameter)} %a${index}, ${at(array, index)}`;
  const fetch = (parameter, index) =>
    copiedBytes(parameter)
      ? `%a${index} = getelementptr i8, ${at('data', index)}, i64 0`
      : `%a${index} = load ${typeOf(parameter)}, ${at('data', index)}`;
  const list = (parameters) => parameters.map((parameter, index) => `${parameter} %a${index}`).join(', ');
  const types = named.map((parameter) => (copiedBytes(parameter) ? 'ptr' : typeOf(parameter)));

  const callee = [
    `define ${result} @${name}.callee(${list(named)}${dots}) {`,
    ...(dots ? ['%list = alloca ptr', 'call void @llvm.va_start.p0(ptr %list)'] : []),
    ...unnamed.map((type, index) => `%a${named.length + index} = va_arg ptr %list, ${type}`),
    ...all.map((parameter, index) => keep(parameter, index, 'seen')),
    `%result = load ${result}, ${at('data', 30)}`,
    `ret ${result} %result\n}`,
  ];
  const caller = [
    `declare ${result} @${name}.callee(${named.join(', ')}${dots})`,
    `define void @${name}.caller() {`,
    ...all.map(fetch),
    `%result = call ${result} (${types.join(', ')}${dots}) @${name}.callee(${list(all)})`,
    `store ${result} %result, ${at('seen', 30)}`,
    'ret void\n}',
  ];
  return { callee: callee.join('\n'), caller: caller.join('\n'), name };
}

const BYTES = 32 * SLOT;
const externals = `declare ptr @memcpy(ptr, ptr, i64)\n@data = external global [${BYTES} x i8], align 16\n@seen = external global [${BYTES} x i8], align 16\n`;

function driverFor(cases) {
  const words = Array.from(
    { length: BYTES / 4 },
    (_, index) => `i32 ${(Math.imul(index + 1, 0x9e3779b1) & 0x81ffffff) | 0x3e000000}`,
  );
  const run = (prefix, name) =>
    `call ptr @memset(ptr @seen, i32 0, i64 ${BYTES})\ncall void @${prefix}${name}.caller()`;
  const checks = cases.flatMap(({ name }, index) =>
    ['in', 'out'].map(
      (way) => `${run('llvm_', name)}
        call ptr @memcpy(ptr @wanted, ptr @seen, i64 ${BYTES})
        ${run(`${way}_`, name)}
        %${way}${index} = call i32 @memcmp(ptr @wanted, ptr @seen, i64 ${BYTES})
        %${way}${index}.same = icmp eq i32 %${way}${index}, 0
        br i1 %${way}${index}.same, label %${way}${index}.right, label %${way}${index}.wrong
        ${way}${index}.wrong: ret i32 1
        ${way}${index}.right:`,
    ),
  );
  return `@data = global [${BYTES / 4} x i32] [${words.join(', ')}], align 16
    @seen = global [${BYTES} x i8] zeroinitializer, align 16
    @wanted = global [${BYTES} x i8] zeroinitializer
    declare ptr @memcpy(ptr, ptr, i64)
    declare ptr @memset(ptr, i32, i64)
    declare i32 @memcmp(ptr, ptr, i64)
    ${cases.flatMap(({ name }) => ['llvm', 'in', 'out'].map((way) => `declare void @${way}_${name}.caller()`)).join('\n')}
    define i32 @main() {\n${checks.join('\n')}\nret i32 0\n}`;
}

function agrees(target, cases) {
  const part = (way, role) => cases.map((one) => one[role].replaceAll('@case', `@${way}_case`)).join('\n');
  const module = (...parts) => externals + parts.join('\n');
  const objects = [
    assemble(target, assemblyOf(module(part('in', 'callee'), part('out', 'caller')), { target })),
    compileWithLlvm(target, module(part('llvm', 'callee'), part('out', 'callee')), '-O1'),
    compileWithLlvm(target, module(part('llvm', 'caller'), part('in', 'caller')), '-O1'),
    compileWithLlvm(target, driverFor(cases)),
  ];
  return linkAndRun(target, objects).status === 0;
}

/** The callee of the first case that goes wrong, found by halving. */
function firstFault(target, cases) {
  if (agrees(target, cases)) return undefined;
  const half = cases.length >> 1;
  return half === 0
    ? cases[0].callee
    : (firstFault(target, cases.slice(0, half)) ?? firstFault(target, cases.slice(half)));
}

test.runIf(canRun('ppc64le-pwr8')).each(['ppc64le-pwr8', 'ppc64le-pwr9'])(
  '%s passes arguments and results as LLVM does',
  { timeout: 120_000 },
  (target) => {
    const random = new Random(Number(target.at(-1)));
    const cases = Array.from({ length: Number(process.env.CASES ?? 30) }, (_, index) =>
      functionsFor(random, `case${index}`),
    );
    expect(firstFault(target, cases)).toBeUndefined();
  },
);
