/** The intrinsics of `arm_sve.h` that are one instruction. The others are plain IR, whose rules are elsewhere. */
import type { Node } from '../../../codegen/generic/node';
import { mt, predicateTypes, scalableVectors } from '../../../codegen/machine-types';
import type { Row } from '../../../codegen/row';
import { pattern, type Rule, type RuleBody, rule } from '../../../codegen/rules';
import { expandNames } from '../../../ir/intrinsics/record';
import { isBetween } from '../../arm/encodings';
import { halved, type Size } from '../../arm/sizes';
import { sizeOf } from '../registers';
import {
  asrd,
  sveBinary,
  sveConvert,
  sveDot,
  sveEstimate,
  sveMultiplyAdd,
  svePredicated,
  sveShift,
} from '../rows/sve-arithmetic';
import { structureAccess } from '../rows/sve-memory';
import {
  compact,
  insr,
  lastLane,
  splice,
  sveExt,
  sveInterleave,
  sveReduce,
  sveReverse,
  sveTable,
  unpack,
} from '../rows/sve-permute';
import { brk, cntp, pnext, predicateInterleave, predicateReverse, whileBelow } from '../rows/sve-predicate';
import { laneSize } from './matching';
import { intrinsicRule, registerTypes } from './neon-operands';
import { emitStructure } from './register-lists';
import { addressFor } from './sve-memory';
import { sveOp, testToBoolean, withClearGaps } from './sve-predicates';

const types = [...scalableVectors, ...predicateTypes, ...registerTypes];

type RowFinder = (name: string, size: Size, node: Node) => Row | undefined;
type Emitter = Parameters<typeof intrinsicRule>[2];

/** `find` is given the first word of the name, and the size of the lanes of the first vector. */
function instructions(names: string, find: RowFinder, emit?: Emitter): Rule[] {
  const sizeIn = (node: Node): Size =>
    sizeOf(([node, ...node.inputs].find(({ type }) => type.isScalable) ?? node).type);
  return expandNames(names).flatMap((name) =>
    intrinsicRule(sveOp(name), (node) => find(name.split('.')[0], sizeIn(node), node), emit, types),
  );
}

/** A shift of every lane by a constant needs no predicate. */
const shiftByConstant =
  (name: 'lsl' | 'lsr' | 'asr'): RuleBody =>
  (m, predicate, a, { constant }) =>
    isBetween(constant, 1, laneSize(m) - 1) && isAllOn(predicate)
      ? m.emit(sveShift(name, laneSize(m)), a, constant)
      : undefined;

function isAllOn({ op, constant, inputs: [source], type }: Node): boolean {
  const isConversion = op === sveOp('convert.from.svbool') && source.op === sveOp('convert.to.svbool');
  if (isConversion) return source.inputs[0].type.lanes >= type.lanes && isAllOn(source.inputs[0]);
  return constant === -1n || (op === sveOp('convert.from.svbool') && source.constant === -1n);
}

const arithmetic = (): Rule[] => [
  ...(['lsl', 'lsr', 'asr'] as const).flatMap((name) =>
    [name, `${name}.u`].flatMap((op) => pattern(sveOp(op), scalableVectors, shiftByConstant(name))),
  ),
  ...instructions(
    `add sub mul and orr eor bic {s,u}{min,max} fadd fsub fmul
    {subr,lsl,lsr,asr,fdiv,fsubr,fdivr,fabd,fmulx}{,.u} {s,u}{abd,mulh,div,divr}{,.u} f{min,max}{,nm}{,.u}`,
    svePredicated.find,
  ),
  ...instructions('{,f}ml{a,s}', (name, size) => sveMultiplyAdd.find(name[0] === 'f', name.endsWith('s'), 'sum', size)),
  ...instructions(
    '{,f}m{ad,sb}',
    (name, size) => sveMultiplyAdd.find(name[0] === 'f', name.endsWith('sb'), 'a', size),
    (m, row, predicate, a, b, sum) => m.emit(row, predicate, sum, a, b),
  ),
  ...instructions('asrd', (_, size) => asrd(size)),
  ...instructions('{s,u}dot', (name, size) => sveDot.find(name === 'sdot', size)),
  ...instructions('frecpe.x frsqrte.x', sveEstimate.find),
  ...instructions('frecps.x frsqrts.x', sveBinary.find),
  ...instructions(
    '{s,u}cvtf{,.f32i64,.f64i32} fcvtz{s,u}{,.i32f64,.i64f32} fcvt.{f32f64,f64f32}',
    (name, size, { inputs }) => sveConvert.find(name, sizeOf(inputs[2].type), size),
    (m, row, old, predicate, a) => m.emit(row, predicate, old, a),
  ),
  ...instructions('saddv uaddv faddv', (name, size) =>
    sveReduce.find(size === 64 ? name.replace('s', 'u') : name, size),
  ),
];

const interleaving = (name: string, size: Size, { type }: Node) =>
  (type.isPredicate ? predicateInterleave : sveInterleave).find(name, size);

const permutes = (): Rule[] => [
  ...instructions('{zip,uzp,trn}{1,2}', interleaving),
  ...instructions('rev', (_, size, { type }) => (type.isPredicate ? predicateReverse : sveReverse)(size)),
  ...([16, 32, 64] as const).flatMap((size) => [
    ...instructions(`{zip,uzp,trn}{1,2}.b${size}`, (name) => predicateInterleave.find(name, size)),
    ...instructions(`rev.b${size}`, () => predicateReverse(size)),
  ]),
  ...instructions('{s,u}unpk{lo,hi}', (name, size) => unpack.find(name[0] === 's', name.endsWith('hi'), halved(size))),
  ...instructions('tbl', (_, size) => sveTable(size)),
  ...instructions('ext', (_, size) => sveExt(size)),
  ...instructions('insr', (_, size, { type }) => insr.find(type.isFloat, size)),
  ...instructions('compact', (_, size) => compact.find(size)),
  ...instructions('splice', (_, size) => splice(size)),
  ...instructions('lasta lastb', (name, size, { type }) => lastLane.find(name, type.isFloat, size)),
];

/** Going to wider lanes only ignores the bits between them. */
const fromBytes: RuleBody = (m, bytes) => {
  const [source] = bytes.inputs;
  return bytes.op === sveOp('convert.to.svbool') && source.type.lanes >= m.node.type.lanes ? source : bytes;
};

const predicates = (): Rule[] => [
  ...rule(sveOp('convert.from.svbool'), predicateTypes, fromBytes),
  ...rule(sveOp('convert.to.svbool'), predicateTypes, withClearGaps),
  ...expandNames('ptest.{any,first,last}').flatMap((name) => rule(sveOp(name), mt.i32, testToBoolean)),
  ...instructions('while{lt,le,ls}', (name, size, { inputs: [start, end] }) =>
    start.type === end.type ? whileBelow.find(name.slice(5), false, size, sizeOf(end.type)) : undefined,
  ),
  ...instructions('cntp', (_, size) => cntp(size)),
  ...instructions('pnext', (_, size) => pnext(size)),
  ...instructions(
    'brka.z brkb.z',
    (name) => brk.find(name),
    (m, row, governing, a) => m.emit(row, withClearGaps(m, governing), a),
  ),
];

const access =
  (loads: boolean, count: 2 | 3 | 4): RuleBody =>
  (m, ...inputs) => {
    const row = structureAccess(loads, count, sizeOf(loads ? m.node.type : inputs[0].type));
    return emitStructure(m, row, ...inputs.slice(0, -1), addressFor(m, row, inputs[inputs.length - 1]));
  };

const structures = (): Rule[] =>
  ([2, 3, 4] as const).flatMap((count) => [
    ...rule(sveOp(`ld${count}.sret`), scalableVectors, access(true, count), ({ immediate }) => immediate === count),
    ...rule(sveOp(`st${count}`), 'void', access(false, count)),
  ]);

export const sveIntrinsicRules = (): Rule[] => [arithmetic, permutes, predicates, structures].flatMap((list) => list());
