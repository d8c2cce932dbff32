/** Getting values into and out of lanes: constants, splats, insertions, extractions, extensions and halves. */

import type { Node } from '../../../codegen/generic/node';
import { joinLanes, uniformLane } from '../../../codegen/lanes';
import { address } from '../../../codegen/machine';
import { type MachineType, mt, vectorOf } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { maskOf } from '../../../codegen/select/shuffle-masks';
import { allOnes } from '../../../ir/arithmetic';
import { laneBitsOf } from '../../matching';
import { broadcastGeneral, vextract256, vinsert256 } from '../rows/avx512/lanes';
import { inMemory, type X86Row } from '../rows/family';
import type { VectorFamily } from '../rows/vector-family';
import type { Twins } from '../rows/vector-integer';
import { aligned, keepLowBits, keepLowQuadword, lowAccess, ones, scalarAccess, zeros } from '../rows/vector-moves';
import * as rows from '../rows/vector-shuffle';
import { underMask } from './avx512/blends';
import { addressOf, foldableLoad, isZero } from './operands';
import { domainOf, registerOf, type Source, twinFor, type Unit } from './unit';

function halfTypeOf(type: MachineType): MachineType {
  const { laneBits, isFloat } = type;
  return vectorOf(128, laneBits, isFloat);
}

export function broadcastFor(unit: Unit, laneBits: number, isFloat: boolean): VectorFamily {
  if (!isFloat || laneBits < 32) return rows.vpbroadcast[laneBits];
  if (laneBits === 32) return rows.vbroadcastss;
  return unit.isWide ? rows.vbroadcastsd : rows.movddup;
}

function lowerConstant(unit: Unit): RuleBody {
  return (m) => {
    const { type, bits } = m.node;
    const { laneBits, isFloat, isVector, bits: width } = type;
    const fromPool = (row: X86Row, value: bigint, bytes: number): Reg =>
      m.emit(row, address({ symbol: { kind: 'constant', bits: value, bytes, laneBits, isFloat } }));
    if (bits === 0n) return unit.emit(m, twinFor(type, zeros));
    if (!isVector) return fromPool(unit.row(scalarAccess[width / 8].load), bits, width / 8);
    if (bits === allOnes(width)) return unit.emit(m, ones);
    // A broadcast from memory costs no more than a load, and keeps the pool small.
    const period = Math.max(laneBits, 32);
    const repeated = unit.isWide || unit.isEvex ? uniformLane(bits, period, width / period) : undefined;
    if (repeated === undefined) return fromPool(unit.row(aligned[isFloat ? 'float' : 'int'].load), bits, width / 8);
    return fromPool(inMemory(unit.row(broadcastFor(unit, period, isFloat))), repeated, period / 8);
  };
}

/** A value of 128 bits, or of `count` lanes, whose low lanes are those of `vector` from `first` on, as far as the end of their piece. */
export function lanesFrom(m: Selector, vector: Node, first: number, count = 1): Source {
  if (first === 0) return vector;
  const { laneBits, bits } = vector.type;
  const type = count * laneBits > 128 ? vector.type.half : halfTypeOf(vector.type);
  const { lanes } = type;
  const upper = (): Reg =>
    bits === 2 * type.bits
      ? m.lower('half.high', type, [vector])
      : m.emit(twinFor(type, rows.vextract128)('evex512'), vector, Math.floor(first / lanes));
  const half = first < lanes ? m.reg(vector) : upper();
  const skipped = first % lanes;
  if (skipped === 0) return half;
  const mask = maskOf(lanes, (lane) => (lane + skipped < lanes ? lane + skipped : -1));
  return m.lower('shuffle', type, [half, m.undefined(type)], { mask });
}

export function concatenated(m: Selector, type: MachineType, low: Reg, high: Reg): Reg {
  return m.lower('concat', type, [m.typed(low, type.half), m.typed(high, type.half)]);
}

/** A vector register with `scalar` in its lowest lane. A value that came from one never leaves. */
export function inLowLane(m: Selector, unit: Unit, scalar: Node, laneBits: number): Source {
  if (scalar.type.isFloat) return scalar;
  const [source] = scalar.inputs;
  if (scalar.op === 'bitcast') return source;
  if (m.isSole(scalar, 'extract') && laneBitsOf(source) === laneBits) return lanesFrom(m, source, scalar.immediate);
  return unit.narrow.emit(m, rows.toVectorRegister[Math.max(laneBits, 32)], scalar);
}

function lowerSplat(unit: Unit): RuleBody {
  return (m, scalar) => {
    const { type } = m.node;
    const { laneBits, lanes, isFloat } = type;
    if (!unit.isAvx && type !== mt.v2f64) {
      const low = registerOf(m, inLowLane(m, unit, scalar, laneBits));
      return m.lower('shuffle', type, [low, m.undefined(type)], { mask: maskOf(lanes, () => 0) });
    }
    const family = broadcastFor(unit, laneBits, isFloat);
    const load = foldableLoad(m, scalar, laneBits / 8);
    if (load) return m.emit(inMemory(unit.row(family)), addressOf(m, load.inputs[0]));
    const isGeneral = !isFloat && scalar.op !== 'bitcast' && !m.isSole(scalar, 'extract');
    if (unit.isEvex && isGeneral) return unit.emit(m, broadcastGeneral[laneBits], scalar);
    return unit.emit(m, family, inLowLane(m, unit, scalar, laneBits));
  };
}

function lowerExtract({ narrow }: Unit): RuleBody {
  return (m, vector) => {
    const { laneBits, isFloat } = vector.type;
    const { immediate } = m.node;
    if (isFloat) return lanesFrom(m, vector, immediate);
    const lane = immediate % (128 / laneBits);
    const half = lanesFrom(m, vector, immediate - lane);
    if (lane === 0 && laneBits >= 32) return narrow.emit(m, rows.toGeneralRegister[laneBits], half);
    return narrow.emit(m, rows.pextr[laneBits], half, lane);
  };
}

/** Into 128 bits of the vector being selected, or into nothing yet. */
function insertLane(m: Selector, { narrow }: Unit, into: Source | undefined, scalar: Node, lane: number): Reg {
  const { laneBits, isFloat } = m.node.type;
  if (into === undefined && lane === 0) return registerOf(m, inLowLane(m, narrow, scalar, laneBits));
  const vector = into ?? (isFloat ? m.reg(scalar) : narrow.zero(m));
  if (!isFloat) return narrow.emit(m, rows.pinsr[laneBits], vector, scalar, lane);
  if (lane === 0) return narrow.emit(m, rows.blendps, vector, scalar, laneBits === 32 ? 0b1 : 0b11);
  if (laneBits === 64) return narrow.emit(m, rows.unpackLow[64].float, vector, scalar);
  return narrow.emit(m, rows.insertpsScalar, vector, scalar, lane << 4);
}

function lowerInsert(unit: Unit): RuleBody {
  return (m, vector, scalar) => {
    const { type, immediate } = m.node;
    const { lanes } = halfTypeOf(type);
    if (type.lanes === 2 && immediate === 1 && isZero(scalar)) return unit.emit(m, keepLowQuadword, vector);
    const whole = vector.op === 'undefined' ? undefined : m.reg(vector);
    if (immediate < lanes) {
      const low = insertLane(m, unit, whole, scalar, immediate);
      if (!unit.isWide || whole === undefined) return low;
      return unit.emit(m, type.isFloat ? rows.blendps : rows.vpblendd, whole, low, 0x0f);
    }
    const old = whole === undefined ? undefined : lanesFrom(m, vector, lanes);
    const high = insertLane(m, unit, old, scalar, immediate - lanes);
    return unit.emit(m, twinFor(type, rows.vinsert128), whole ?? high, high, 1);
  };
}

const insertUnderMask: RuleBody = (m, vector, scalar) => {
  const { type, immediate } = m.node;
  if (vector.op === 'undefined') return m.lower('splat', type, [scalar]);
  const mask = m.constant(type.withLanes(type.lanes, 1), 1n << BigInt(immediate));
  return underMask(m, type, mask, m.lower('splat', type, [scalar]), vector);
};

/** 128 bits of the vector being selected, with `scalar` in the lowest lane and zero in the others. */
function aloneInLowLane(m: Selector, { narrow }: Unit, scalar: Node): Reg {
  const { laneBits, isFloat } = m.node.type;
  if (!isFloat) {
    const word = laneBits < 32 ? m.lower('zext', mt.i32, [scalar], { immediate: laneBits }) : scalar;
    return narrow.emit(m, rows.toVectorRegister[Math.max(laneBits, 32)], word);
  }
  const load = foldableLoad(m, scalar, laneBits / 8);
  if (load) return narrow.emit(m, lowAccess[laneBits / 8].load, addressOf(m, load.inputs[0]));
  if (laneBits === 64) return narrow.emit(m, keepLowQuadword, scalar);
  return narrow.emit(m, rows.blendps, narrow.emit(m, zeros.float), scalar, 0b1);
}

/** Zeros come for nothing with the first lane, and two or more constants as one. */
function buildHalf(m: Selector, unit: Unit, scalars: readonly Node[]): Reg {
  const type = halfTypeOf(m.node.type);
  const isVariable = ({ op }: Node): boolean => op !== 'constant' && op !== 'undefined';
  const constants = scalars.filter(({ op }) => op === 'constant');
  const startsAlone = isVariable(scalars[0]) && constants.length > 0 && constants.every(isZero);
  let built: Reg | undefined;
  if (startsAlone) built = aloneInLowLane(m, unit, scalars[0]);
  else if (constants.length > 1) {
    const lanes = scalars.map((scalar) => (scalar.op === 'constant' ? scalar.bits : 0n));
    built = m.constant(type, joinLanes(lanes, type.laneBits));
  }
  const hasConstants = built !== undefined;
  for (const [lane, scalar] of scalars.entries()) {
    const isDone = scalar.op === 'constant' ? hasConstants : scalar.op === 'undefined' || (lane === 0 && startsAlone);
    if (!isDone) built = insertLane(m, unit, built, scalar, lane);
  }
  return built ?? m.undefined(type);
}

function lowerBuild(unit: Unit): RuleBody {
  return (m, ...scalars) => {
    const { lanes } = halfTypeOf(m.node.type);
    const [low, high] = [buildHalf(m, unit, scalars.slice(0, lanes)), scalars.slice(lanes)];
    if (high.every(({ op }) => op === 'undefined')) return low;
    if (high.every(isZero)) return m.emit(keepLowBits.vex256(128), low);
    return unit.emit(m, twinFor(m.node.type, rows.vinsert128), low, buildHalf(m, unit, high), 1);
  };
}

function halfRules(unit: Unit): Rule[][] {
  const isWidest = unit.bits === 512;
  const moving = (type: MachineType, narrow: Twins, wide: typeof vinsert256): VectorFamily =>
    isWidest ? wide[domainOf(type)][Math.max(32, type.laneBits)] : twinFor(type, narrow);
  return [
    pattern('concat', unit.vectors, (m, low, high) =>
      isZero(high) ? m.emit(keepLowBits[isWidest ? 'evex512' : 'vex256'](unit.bits / 2), low) : undefined,
    ),
    rule('concat', unit.vectors, (m, low, high) =>
      high.op === 'undefined' ? low : unit.emit(m, moving(m.node.type, rows.vinsert128, vinsert256), low, high, 1),
    ),
    rule('half.high', unit.half.vectors, (m, a) => unit.emit(m, moving(a.type, rows.vextract128, vextract256), a, 1)),
  ];
}

function lowerWiden(unit: Unit, signed: boolean): RuleBody {
  return (m, a) => {
    const { immediate } = m.node;
    const [from, to] = [laneBitsOf(a), laneBitsOf(m.node)];
    const isUpperHalf = !unit.isWide && to === 2 * from && immediate * from === 64;
    if (isUpperHalf && !signed) return unit.emit(m, rows.unpackHigh[from].int, a, unit.zero(m));
    return unit.emit(m, (signed ? rows.pmovsx : rows.pmovzx)[from][to], lanesFrom(m, a, immediate, m.node.type.lanes));
  };
}

export function widensWithinHalf({ type, immediate, inputs }: Node): boolean {
  const lanesInHalf = Math.max(128 / laneBitsOf(inputs[0]), type.lanes);
  return (immediate % lanesInHalf) + type.lanes <= lanesInHalf;
}

export function laneRules(unit: Unit): Rule[] {
  const widened = unit.ints.slice(1);
  return [
    rule('constant', unit.ints.concat(unit.floatsAndScalars), lowerConstant(unit)),
    rule('splat', unit.vectors, lowerSplat(unit)),
    rule('extract', unit.vectors, lowerExtract(unit)),
    rule('insert', unit.vectors, unit.bits < 512 ? lowerInsert(unit) : insertUnderMask),
    unit.bits < 512 ? rule('build', unit.vectors, lowerBuild(unit)) : [],
    rule('widen.s', widened, lowerWiden(unit, true), widensWithinHalf),
    rule('widen.u', widened, lowerWiden(unit, false), widensWithinHalf),
    ...(unit.isWide ? halfRules(unit) : []),
  ].flat();
}
