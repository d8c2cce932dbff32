/**
 * Machines of other kinds than the real targets, as far as the legaliser sees them: their sizes, their form of masks
 * and which operations have rules. Each has little more than `generic/operations.ts` requires.
 */
import { floatTypes, mt } from '../../src/compiler/codegen/machine-types';
import { rule } from '../../src/compiler/codegen/rules';

const having = (ops: string, types, when = undefined) =>
  ops.split(' ').flatMap((op) => rule(op, types, () => undefined, when));

const vectorsWhere = (test) => Object.values(mt).filter((type) => type.isVector && test(type));
const intsOf = (types) => types.filter(({ isFloat }) => !isFloat);
const floatsOf = (types) => types.filter(({ isFloat }) => isFloat);
const isOneOf = (predicates: string) => (node) => predicates.split(' ').includes(node.predicate);
const keepsWidth = ({ type, inputs }) => type.laneBits === inputs[0].type.laneBits;

function scalarRules(ints) {
  return [
    having('constant load store bitcast', [...ints, ...floatTypes]),
    having('add sub and or xor mul sdiv udiv shl lshr ashr icmp select sext zext fptosi slot', ints),
    having('mulh.s mulh.u', ints.at(-1)),
    having('fadd fsub fmul fdiv sqrt fcmp sitofp fpext fptrunc', floatTypes),
    having('call return jump branch', mt.void),
  ];
}

function laneRules(vectors) {
  return [
    having('constant splat extract', vectors),
    having('add sub and or xor', intsOf(vectors)),
    having('icmp', intsOf(vectors), isOneOf('eq sgt')),
    having('fadd fsub fmul fdiv sqrt', floatsOf(vectors)),
    having('fcmp', floatsOf(vectors), isOneOf('oeq ogt oge')),
  ];
}

function fixedRules(widest: number) {
  const vectors = vectorsWhere(({ isScalable, bits }) => !isScalable && bits >= 128 && bits <= widest);
  const wide = vectors.filter(({ bits }) => bits > 128);
  const shifted = intsOf(vectors).filter(({ laneBits }) => laneBits > 8);
  return [
    ...laneRules(vectors),
    having('load store insert shuffle', vectors),
    having('concat', wide),
    having(
      'half.high',
      wide.map(({ half }) => half),
    ),
    having('shl.immediate lshr.immediate mul', shifted),
  ];
}

function predicateRules(predicates, vectors) {
  return [
    having('constant and or xor blend narrow mask.any', predicates),
    having('widen.u', predicates, ({ type, inputs }) => inputs[0].type.lanes === 2 * type.lanes),
    having('blend masked.load masked.store', vectors),
    having('gather scatter', vectors),
  ];
}

/** Arguments and results take one register for each part, in order. */
const abi = {
  assignArguments(values) {
    let next = 0;
    const placements = values.map(({ parts }) => ({ locations: parts.map((_, part) => ({ part, reg: next++ })) }));
    return { placements, stackBytes: 0 };
  },
  assignResult: ({ parts }) => parts.map((_, reg) => reg),
  extendsTo: 32,
};

const toy = (name: string, description, rules) => ({
  name,
  wordBits: 64,
  pointerBits: 64,
  vectorBits: 128,
  masks: 'lanes',
  abi,
  addressing: () => ({ scales: [1, 4], fitsOffset: (offset) => Math.abs(offset) < 256, indexAndOffset: false }),
  rules: () => rules.flat(),
  ...description,
});

/** As Armv7 and i686. */
export const narrowWords = toy('32-bit words', { wordBits: 32, pointerBits: 32 }, [
  ...scalarRules([mt.i32]),
  ...fixedRules(128),
]);

/** As WebAssembly. */
export const narrowPointers = toy('32-bit pointers and 64-bit words', { pointerBits: 32 }, [
  ...scalarRules([mt.i32, mt.i64]),
  ...fixedRules(128),
]);

const upTo512 = vectorsWhere(({ isScalable, bits }) => !isScalable && bits >= 128 && bits <= 512);
const fixedPredicates = vectorsWhere(({ isScalable, isPredicate, lanes }) => !isScalable && isPredicate && lanes > 1);

/** As AVX-512. */
export const widePredicates = toy('512-bit vectors and predicates', { vectorBits: 512, masks: 'predicates' }, [
  ...scalarRules([mt.i32, mt.i64]),
  ...fixedRules(512),
  ...predicateRules(fixedPredicates, upTo512),
]);

const groups = vectorsWhere(({ isScalable, isPredicate, bits }) => isScalable && !isPredicate && bits <= 512);
const scalablePredicates = vectorsWhere(({ isScalable, isPredicate }) => isScalable && isPredicate);

/** As RISC-V V, whose groups of registers have every size from a byte to 64. No lane is promoted. */
export const registerGroups = toy(
  'scalable groups of registers',
  { masks: 'predicates', scalable: { minBits: 8, maxBits: 512, maxVscale: 4 } },
  [
    ...scalarRules([mt.i32, mt.i64]),
    ...fixedRules(128),
    ...laneRules(groups),
    ...predicateRules(scalablePredicates, groups),
    ...predicateRules(fixedPredicates, upTo512),
    having('vscale', mt.i64),
    having('extract.last', [mt.i32, mt.i64, ...floatTypes]),
    having('mask.while mask.before mask.first mask.count', scalablePredicates),
    having('reverse zip.low zip.high unzip.even unzip.odd', [...groups, ...scalablePredicates]),
    having('splice concat half.high member', groups),
    having('load.members store.members', groups),
    having('index mul mulh.s mulh.u sdiv udiv shl lshr ashr bswap bitreverse widen.s widen.u narrow', intsOf(groups)),
    having('fma minimum maximum floor ceil ftrunc rint reduce.fadd.ordered', floatsOf(groups)),
    having('fpext fptrunc sitofp.narrow uitofp.narrow', floatsOf(groups)),
    having('sitofp', floatsOf(groups), keepsWidth),
    having('fptosi', intsOf(groups), keepsWidth),
  ],
);
