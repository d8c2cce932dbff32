import { describe, expect, test } from 'vitest';
import { intConstant } from '../../src/compiler/ir/constants';
import { Flag } from '../../src/compiler/ir/opcodes';
import { checkFunction, compareFunctions } from '../../src/compiler/pipeline/check';
import { sharedIrFiles } from '../support/shared';
import { increment, load, targetNames } from './support';

const culpritOf = ({ stages }) => stages.find(({ verdict }) => verdict === 'differs');

function check(source, settings) {
  const { fn, plan } = load(source, settings);
  return checkFunction(fn, plan);
}

/** Checks a pass that does `run` to the function. */
function checkPass(source, run) {
  const { fn, plan } = load(source, { passes: [] });
  return checkFunction(fn, { ...plan, irPasses: [{ name: 'faulty', run }], isOn: () => true }, { until: 'ir' })
    .stages[0];
}

const floatSum = (flags) => `
define float @sum(ptr %a, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %added, %loop ]
  %at = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %at, align 4
  %added = fadd ${flags} float %sum, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi float [ 0.0, %entry ], [ %added, %loop ]
  ret float %result
}`;

const addsArgument = `
define void @add(ptr %p, <4 x i32> %k) {
  %v = load <4 x i32>, ptr %p, align 4
  %sum = add <4 x i32> %v, %k
  store <4 x i32> %sum, ptr %p, align 4
  ret void
}`;

describe('each forced transformation is caught', () => {
  test.each([
    ['vectorize.ignore-overlap', increment()],
    ['vectorize.reorder-floats', floatSum('')],
    ['swap-removal.unsound', addsArgument],
  ])('%s', (option, source) => {
    const settings = { target: 'ppc64le-pwr8', options: { [option]: true } };
    const { name, counterexample } = culpritOf(check(source, settings));
    expect(name).toBe(option.split('.')[0]);
    expect(counterexample.message).toMatch(/^(lane \d+ of %\w|the result) should be \S+, and is \S+$/);
    expect(culpritOf(check(source, { target: 'ppc64le-pwr8' }))).toBeUndefined();
  });

  test.each(['x86_64-avx2', 'aarch64-neon'])(
    'and blamed on its pass, however few trips the inputs make, on %s',
    (target) => {
      const settings = { target, options: { 'vectorize.reorder-floats': true } };
      expect(culpritOf(check(floatSum(''), settings)).name).toBe('vectorize');
    },
  );
});

test.each(targetNames)('a vectorised loop and a reassociated sum raise no alarm on %s', (target) => {
  for (const source of [increment(), floatSum('reassoc')]) {
    const { stages } = check(source, { target });
    expect(stages.filter(({ verdict }) => verdict !== 'same').map(({ name }) => name)).toEqual(['legalise']);
  }
});

test('reading one element too many is caught, though no result changes', () => {
  const { counterexample } = checkPass(increment('noalias'), (fn) => {
    const [load] = fn.findAll('load');
    const address = load.operands[0].copy([fn.args[1], fn.args[2]]);
    load.block.insert(address, load);
    load.block.insert(load.copy([address]), load);
  });
  expect(counterexample.actual).toMatch(/undefined behaviour: .* reads 4 bytes at offset \d+ of %a/);
});

test('a pass may take poison away, and may not add it', () => {
  const sum = (flags) => `define i8 @f(i8 %a, i8 %b) {\n%s = add ${flags} i8 %a, %b\nret i8 %s\n}`;
  const setFlags = (flags) => (fn) => Object.assign(fn.entry.first, { flags });
  expect(checkPass(sum('nsw'), setFlags(0)).verdict).toBe('same');
  expect(checkPass(sum(''), setFlags(Flag.nuw)).counterexample.actual).toBe('poison');
});

test('what is passed to an external function counts as a result', () => {
  const source = 'declare void @use(i32)\ndefine void @f() {\ncall void @use(i32 1)\nret void\n}';
  const { counterexample } = checkPass(source, ({ entry: { first } }) =>
    first.setOperand(0, intConstant(first.operands[0].type, 2)),
  );
  expect(counterexample).toMatchObject({ expected: '1', actual: '2' });
});

test('a fill of most of memory ends an input, as a long run does', () => {
  const source = `define void @f(i32 %n) {
  %p = call ptr @malloc(i64 100000000)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 100000000, i1 false)
  ret void
}
declare ptr @malloc(i64)`;
  expect(check(source).stages[0]).toMatchObject({ reason: expect.stringContaining('fills too much memory') });
});

test('an input that a struct copy may not be given is no counterexample', () => {
  const source = `define void @f(ptr %to, ptr %from, ptr %other) {
  store i64 1, ptr %other, !tbaa !2
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 8, i1 false), !tbaa.struct !5
  ret void
}
!0 = !{!"root"}
!1 = !{!"long", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!"double", !0, i64 0}
!4 = !{!3, !3, i64 0}
!5 = !{i64 0, i64 8, !4}`;
  expect(check(source).stages.at(-1)).toMatchObject({ verdict: 'same' });
});

test('a function that is undefined on every input is not checked', () => {
  const { stages } = check('define i32 @f() {\n%v = load i32, ptr null\nret i32 %v\n}', {});
  expect(new Set(stages.map(({ verdict }) => verdict))).toEqual(new Set(['not-checked']));
  expect(stages[0].reason).toContain('null pointer');
});

test('an edited function is compared with the original, trusting a noalias that it adds', () => {
  const { fn, plan } = load(increment());
  const compare = (source) => compareFunctions(fn, load(source).fn, plan);
  expect(compare(increment('noalias')).verdict).toBe('same');
  expect(compare(increment().replace('%x, 1', '%x, 2')).counterexample).toMatchObject({ place: '%d', lane: 0 });
  expect(compare('define void @increment() {\nret void\n}').reason).toContain('type');
});

/** `CORPUS=all` checks every file; by default a sample, with the targets taking turns. */
const corpus = sharedIrFiles('corpus').filter((_, index) => process.env.CORPUS === 'all' || index % 16 === 5);

test.each(corpus.map(({ name, text }, index) => [name, targetNames[index % targetNames.length], text]))(
  'no false alarm on %s for %s',
  (_, target, text) => {
    const { module, plan } = load(text, { target });
    const functions = module.definitions().slice(0, process.env.CORPUS === 'all' ? undefined : 3);
    expect(functions.flatMap((fn) => culpritOf(checkFunction(fn, plan)) ?? [])).toEqual([]);
  },
  600_000,
);
