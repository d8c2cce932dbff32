import { expect, test } from 'vitest';
import { compile } from '../../src';
import { checkFunction } from '../../src/compiler/pipeline/check';
import { load, targetNames } from '../exec/support';
import { Random } from '../support/random';
import { hasTools, runTool } from '../support/toolchain';

const errorsOf = (source, target) =>
  compile(source, { target })
    .diagnostics.filter(({ severity }) => severity === 'error')
    .map(({ line, message }) => `${line}: ${message}`);

const predicates = 'oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une'.split(' ');
const storedCompare = (T, name, offset) => `%${name} = fcmp ${name} ${T} %a, %b
  %at.${name} = getelementptr i8, ptr %p, i64 ${offset}
  store i1 %${name}, ptr %at.${name}`;
const compares = (T) => `define ${T} @f(${T} %a, ${T} %b, double %d, i32 %n, ptr noalias %p) {
  ${predicates.map((name, index) => storedCompare(T, name, 8 + index)).join('\n')}
  %short = fptrunc ${T} %a to double
  store double %short, ptr %p
  %wide = fpext double %d to ${T}
  %whole = sitofp i32 %n to ${T}
  %either = select i1 %olt, ${T} %wide, ${T} %whole
  %r = call ${T} @llvm.copysign(${T} %either, ${T} %b)
  ret ${T} %r
}`;
const arithmetic = (T) => `define { ${T}, i64 } @f(${T} %a, ${T} %b, i64 %n) {
  %x = uitofp i64 %n to ${T}
  %sum = fsub ${T} %a, %x
  %ratio = fdiv ${T} %sum, %b
  %size = call ${T} @llvm.fabs(${T} %ratio)
  %root = call ${T} @llvm.sqrt(${T} %size)
  %floor = call ${T} @llvm.floor(${T} %ratio)
  %whole = call i64 @llvm.fptoui.sat(${T} %floor)
  %first = insertvalue { ${T}, i64 } poison, ${T} %root, 0
  %both = insertvalue { ${T}, i64 } %first, i64 %whole, 1
  ret { ${T}, i64 } %both
}`;

test.each(targetNames)('the simulator agrees with the interpreter on %s', (target) => {
  const sources = [compares('fp128'), compares('x86_fp80'), arithmetic('fp128')];
  for (const source of target.startsWith('x86') ? [...sources, arithmetic('x86_fp80')] : sources) {
    const { fn, plan } = load(source, { target, passes: [] });
    expect(checkFunction(fn, plan).stages.at(-1), source).toMatchObject({ verdict: 'same' });
  }
});

const X86 = 'target triple = "x86_64-unknown-linux-gnu"';
const ARM = 'target triple = "aarch64-unknown-linux-gnu"';
const using = (header, T, line) =>
  `${header}\ndefine void @f(${T} %x, ptr %p) {\n${line}\nstore ${T} %y, ptr %p\nret void\n}`;
const scans = `${X86} @format = constant [4 x i8] c"%Lf\\00"`;

test.each([
  [X86, 'x86_fp80', '%y = fadd x86_fp80 %x, %x', 'aarch64-neon', 'This operation on x86_fp80 is not supported'],
  ['', 'ppc_fp128', '%y = call ppc_fp128 @llvm.sin(ppc_fp128 %x)', 'x86_64-avx2', 'This operation on ppc_fp128'],
  [X86, 'x86_fp80', '%y = call x86_fp80 @other(x86_fp80 %x)', 'ppc64le-pwr9', '@other is ppc_fp128, not x86_fp80'],
  [ARM, 'fp128', '%y = call fp128 @logl(fp128 %x)', 'x86_64-avx2', '@logl is x86_fp80, not fp128'],
  [
    '',
    'fp128',
    '%y = fneg fp128 %x call i32 (ptr, ...) @printf(ptr %p, fp128 %x)',
    'ppc64le-pwr8',
    '@printf is ppc_fp128',
  ],
  [
    scans,
    'i32',
    '%y = call i32 (ptr, ...) @scanf(ptr @format, ptr %p)',
    'aarch64-sve',
    '@scanf is fp128, not that of x86',
  ],
  ['', 'fp128', '%n = load i256, ptr %p %y = sitofp i256 %n to fp128', 'aarch64-neon', 'between i256 and fp128'],
])('%s %s: %s is refused on %s', (header, type, line, target, message) => {
  expect(errorsOf(using(header, type, line), target)).toEqual([expect.stringMatching(new RegExp(`^3: .*${message}`))]);
});

test.each([
  ['x86_64-avx2', /logf128.*__addtf3/s],
  ['aarch64-neon', /logl.*__addtf3/s],
  ['ppc64le-pwr8', /logf128.*__addkf3/s],
])("AArch64's long double gets the right functions on %s", (target, calls) => {
  const line = '%l = call fp128 @llvm.log(fp128 %x) %s = fadd fp128 %l, %x %y = call fp128 @total(fp128 %s)';
  expect(compile(using(ARM, 'fp128', line), { target }).text).toMatch(calls);
});

test.runIf(hasTools('opt-22')).each(['fp128', 'x86_fp80'])('constants of %s fold as they do in LLVM', (T) => {
  const random = new Random(1);
  const hex = (value, digits) => value.toString(16).toUpperCase().padStart(digits, '0');
  const constant = () => {
    const exponent = random.pick([0, 1, 8191, 32766, 16383, 16384, 16380, 16440, 16383 + 112]);
    const head = hex(exponent + random.pick([0, 0x8000]), 4);
    const fraction = (bits) => random.pick([0n, 1n, (1n << BigInt(bits)) - 1n, random.bits(bits), random.bits(bits)]);
    if (T === 'x86_fp80') return `0xK${head}${hex(fraction(63) | (exponent ? 1n << 63n : 0n), 16)}`;
    const digits = head + hex(fraction(112), 28);
    return `0xL${digits.slice(16)}${digits.slice(0, 16)}`;
  };
  const forms = [
    ...['fadd', 'fsub', 'fmul', 'fdiv', 'frem'].map((name) => () => [T, `${name} ${T} ${constant()}, ${constant()}`]),
    ...['floor', 'ceil', 'trunc', 'round', 'roundeven'].map((name) => () => [
      T,
      `call ${T} @llvm.${name}(${T} ${constant()})`,
    ]),
    () => [T, `call ${T} @llvm.fma(${[0, 1, 2].map(() => `${T} ${constant()}`)})`],
    () => [T, `sitofp i128 ${BigInt.asIntN(128, random.bits(128))} to ${T}`],
    () => ['i128', `call i128 @llvm.fptosi.sat(${T} ${constant()})`],
    () => ['i1', `fcmp ${random.pick(predicates)} ${T} ${constant()}, ${constant()}`],
  ];
  const lines = Array.from({ length: 700 }, (_, index) => {
    const [type, text] = forms[index % forms.length]();
    return `%v${index} = ${text}\nstore volatile ${type} %v${index}, ptr %p`;
  });
  const source = `define void @f(ptr %p) {\n${lines.join('\n')}\nret void\n}`;
  const stored = (text) =>
    [...String(text).matchAll(/store volatile \w+ (\S+),/g)].map(([, value], at) => `${lines[at]}: ${value}`);
  const ours = stored(compile(source, { emit: 'ir', passes: ['simplify'] }).text);
  const theirs = stored(runTool('opt-22', ['-S', '-passes=instsimplify'], source));
  const isFolded = (_, index) => !/: %\S+$/.test(theirs[index]);
  expect(theirs.filter(isFolded).length).toBeGreaterThan(400);
  expect(ours.filter(isFolded)).toEqual(theirs.filter(isFolded));
});
