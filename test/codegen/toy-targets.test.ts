/** The legaliser serves machines that no real target is like: its code has only what they have, and is right. */
import { expect, it } from 'vitest';
import { readAndVerify } from '../../src/compiler/analysis/verifier';
import { expandForTarget } from '../../src/compiler/codegen/expand';
import { legalise } from '../../src/compiler/codegen/legalise';
import { rulesOf } from '../../src/compiler/codegen/rule-table';
import { reduceStrength } from '../../src/compiler/codegen/strength-reduce';
import { bitsOf, call, conversionCases, floatCases, integerCases, reductionCases } from '../aarch64/cases';
import { type Case, elementOf, functionFor, makeInputs, SLOT, withElement } from '../aarch64/compare';
import { memoryCases, scalableCases } from '../aarch64/scalable-cases';
import { runTable } from '../support/function-table';
import { Random } from '../support/random';
import { canRun, compileWithLlvm } from '../support/toolchain';
import { runGeneric } from './generic-interpreter';
import { narrowPointers, narrowWords, registerGroups, widePredicates } from './toy-targets';

/** LLVM's code for it runs at `vscale` 1, 2 and 4. */
const JUDGE = 'aarch64-sve';
/** About how many cases each toy takes, unless `CASES=all`. */
const SAMPLE = 120;

/** Moves between lanes, and between masks and integers. */
function laneCases(type: string): Case[] {
  const lanes = Number(/\d+/.exec(type)[0]);
  const mask = withElement(type, 'i1');
  const bits = `i${lanes}`;
  const random = new Random(lanes);
  const picks = (count: number) =>
    `<${count} x i32> <${Array.from({ length: count }, () => `i32 ${random.int(0, 2 * lanes - 1)}`).join(', ')}>`;
  const other = '%x = icmp slt V(i8) %bytes, #-50';
  const halves = `<${(lanes * bitsOf(type)) / 16} x i16>`;
  return [
    ...['1', '%some'].flatMap((lane): Case[] =>
      [
        [elementOf(type), `%r = extractelement T %a, i64 ${lane}`],
        ['i1', `%r = extractelement M %m, i64 ${lane}`],
        [type, `%e = load E, ptr %pb; %r = insertelement T %a, E %e, i64 ${lane}`],
        [mask, `%e = trunc i64 %n to i1; %r = insertelement M %m, i1 %e, i64 ${lane}`],
      ].map(([result, body]) => [type, result, `%some = urem i64 %word, ${lanes}; ${body}`]),
    ),
    ...[2, lanes, 4 * lanes]
      .filter((count) => count <= 64)
      .flatMap((count): Case[] => [
        [type, `<${count} x ${elementOf(type)}>`, `%r = shufflevector T %a, T %b, ${picks(count)}`],
        [type, `<${count} x i1>`, `${other}; %r = shufflevector M %m, M %x, ${picks(count)}`],
      ]),
    [type, type, '%e = trunc i64 %n to i1; %r = select i1 %e, T %a, T %b'],
    [type, mask, `${other}; %r = icmp ugt M %m, %x`],
    [type, bits, '%r = bitcast M %m to R'],
    [type, type, `%k = load ${bits}, ptr %pc; %x = bitcast ${bits} %k to M; %r = select M %x, T %a, T %b`],
    [type, halves, `%x = bitcast T %a to i${lanes * bitsOf(type)}; %r = bitcast i${lanes * bitsOf(type)} %x to R`],
    [type, mask, `%r = ${call('get.active.lane.mask', 'i64 1', 'i64 %n')}`],
  ];
}

/** It carries a value and a mask round, and walks an address. */
function loopCase(type: string): Case {
  const add = elementOf(type)[0] === 'i' ? 'add' : 'fadd';
  const lines = [
    '%trips = trunc i64 %n to i32; br label %loop; loop:',
    '%i = phi i32 [ 0, %0 ], [ %next, %loop ]; %sum = phi T [ %a, %0 ], [ %r, %loop ]; %on = phi M [ %m, %0 ], [ %off, %loop ]',
    `%p = getelementptr i64, ptr %pb, i32 %i; %x = load T, ptr %p; %y = ${add} T %sum, %x; %r = select M %on, T %y, T %sum`,
    '%off = xor M %on, %m; %next = add nuw nsw i32 %i, 1; %done = icmp eq i32 %i, %trips',
    'br i1 %done, label %exit, label %loop; exit:',
  ];
  return [type, type, lines.join(';')];
}

function casesOn(types: readonly string[]): Case[] {
  const vectors = types.filter((type) => type.startsWith('<'));
  return [
    ...types.flatMap((type) => (elementOf(type)[0] === 'i' ? integerCases(type) : floatCases(type))),
    ...types.flatMap(conversionCases),
    ...types.map(loopCase),
    ...vectors.flatMap((type) => [reductionCases, laneCases, memoryCases].flatMap((make) => make(type))),
  ];
}

// Five lanes, since LLVM 22 stores the wrong bytes of a <3 x i64> that is truncated to <3 x i8>.
const forNarrowMachines = casesOn(['i16', 'i32', 'i64', 'float', 'double', '<16 x i8>', '<5 x i64>', '<2 x double>']);

const suites = [
  { target: narrowWords, cases: forNarrowMachines },
  { target: narrowPointers, cases: forNarrowMachines },
  {
    target: widePredicates,
    cases: casesOn(['<64 x i8>', '<4 x i16>', '<16 x i32>', '<12 x i64>', '<16 x float>', '<4 x double>']),
  },
  { target: registerGroups, cases: scalableCases },
];

/** The selector has no need of rules for these. */
const shared = new Set(['undefined', 'phi', 'register', 'trunc', 'half.low']);

function illegalNodes({ nodes }, target): string[] {
  const rules = rulesOf(target);
  const isLegal = (node): boolean =>
    (node.type.bits === 0 || rules.knows('constant', node.type)) &&
    (shared.has(node.op) || (node.op === 'bitcast' && node.type.isVector) || rules.accepts(node));
  return nodes.flat().flatMap((node) => (isLegal(node) ? [] : `${node.type} ${node.op}`));
}

for (const { target, cases: all } of suites) {
  it.runIf(canRun(JUDGE))(`code for ${target.name} is legal, and computes what LLVM computes`, () => {
    const random = new Random(11);
    const isWanted = ([, , body]: Case) => body.includes('phi') || random.chance(SAMPLE / all.length);
    const cases = process.env.CASES === 'all' ? all : all.filter(isWanted);
    const source = cases.map(functionFor).join('\n');
    const inputs = makeInputs().filter((_, index) => index % 2 === 0 || index === 9);
    const table = { length: cases.length, inputs, outBytes: SLOT };
    const wanted = runTable(JUDGE, compileWithLlvm(JUDGE, source, '-O1'), table);
    const { module } = readAndVerify(`target datalayout = "p:${target.pointerBits}:${target.pointerBits}"\n${source}`);

    const faultOf = (fn, index: number): string | undefined => {
      expandForTarget(fn, target);
      reduceStrength(fn, target);
      const code = legalise(fn, target);
      const [illegal] = illegalNodes(code, target);
      const isWrong = (input: Buffer, at: number): boolean => {
        const way = target.scalable ? at % wanted.length : 0;
        const memory = Buffer.alloc(32 * SLOT);
        const out = 16 * SLOT;
        input.copy(memory);
        runGeneric(code, memory, [0n, 0n, 0n, BigInt(out)], 2 ** way);
        return !memory.subarray(out, out + SLOT).equals(wanted[way](index, at).stored);
      };
      return illegal ?? (inputs.some(isWrong) ? 'a wrong result' : undefined);
    };
    const faults = module.definitions().flatMap((fn, index) => {
      const report = (fault) => (fault ? `${fault}: ${cases[index].join(' | ')}` : []);
      try {
        return report(faultOf(fn, index));
      } catch (error) {
        return report(error.message);
      }
    });
    expect(module.definitions()).toHaveLength(cases.length);
    expect(faults).toEqual([]);
  });
}
