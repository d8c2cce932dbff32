/**
 * Moving lanes: shuffles, splats, extracts, inserts and reductions.
 *
 * Scalars enter and leave a vector register at its upper half. An integer sits at the low end of that half, and a
 * float's bits at the top of it.
 */
import { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { address } from '../../../codegen/machine';
import {
  floatVectors128,
  intVectors128,
  type MachineType,
  mt,
  type TypeName,
  vectors128,
} from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { type Input, pattern, type Rule, rule, type Selector } from '../../../codegen/rules';
import { maskOf, splatLane } from '../../../codegen/select/shuffle-masks';
import { accessBytes } from '../../matching';
import {
  extractRows,
  mfvsrd,
  mfvsrld,
  mfvsrwz,
  mtvsrd,
  mtvsrdd,
  mtvsrws,
  mtvsrwz,
  xscvdpspn,
  xscvspdpn,
} from '../rows/conversions';
import { floatRows } from '../rows/float';
import { clrldi, rldicl, rldimi } from '../rows/integer';
import { lvsl, lvsr, lxsdx, lxsiwzx, lxvdsx, lxvwsx, stxsdx, stxsiwx } from '../rows/memory';
import {
  insertRows,
  mergeRows,
  vperm,
  vsldoi,
  vspltb,
  vsplth,
  xxsldwi,
  xxspltd,
  xxspltw,
  xxswapd,
} from '../rows/permute';
import { vsum4shs, vsum4ubs } from '../rows/sums';
import { vadd, vmax, vmin } from '../rows/vector';
import { convertLanes } from './float';
import { isFoldableLoad, loadWith, storeWith } from './memory';
import { shuffler } from './shuffle';

const splatRows: Readonly<Record<number, Row>> = { 8: vspltb, 16: vsplth, 32: xxspltw, 64: xxspltd };

/** Puts a scalar in a vector register, and says which lane of `type` it is in. */
function enter(m: Selector, type: MachineType, scalar: Node): { reg: Reg; lane: number } {
  const { lanes, laneBits } = type;
  const lane = lanes / 2;
  if (laneBits >= 32 && scalar.type !== mt.f64 && isFoldableLoad(m, scalar)) {
    return { reg: loadWith(m, laneBits === 32 ? lxsiwzx : lxsdx, scalar.inputs[0]), lane };
  }
  if (scalar.type === mt.f32) return { reg: m.emit(xscvdpspn, scalar), lane: 3 };
  return { reg: scalar.type === mt.f64 ? m.reg(scalar) : m.emit(laneBits === 64 ? mtvsrd : mtvsrwz, scalar), lane };
}

function splat(m: Selector, scalar: Node, isPower9: boolean): Reg {
  const { type } = m.node;
  const { lanes, laneBits } = type;
  const hasSplattingLoad = laneBits === 64 || (laneBits === 32 && isPower9);
  if (hasSplattingLoad && isFoldableLoad(m, scalar))
    return loadWith(m, laneBits === 64 ? lxvdsx : lxvwsx, scalar.inputs[0]);
  if (isPower9 && type === mt.v4i32) return m.emit(mtvsrws, scalar);
  if (isPower9 && type === mt.v2i64) return m.emit(mtvsrdd, scalar, scalar);
  const { reg, lane } = enter(m, type, scalar);
  return m.emit(splatRows[laneBits], reg, lanes - 1 - lane);
}

/** Where one lane of a loaded vector is in memory. */
function laneAddress({ type, inputs: [pointer], origin }: Node, lane: number): Node {
  const offset = new Node('constant', mt.i64, [], origin, { bits: BigInt((lane * type.laneBits) / 8) });
  return lane === 0 ? pointer : new Node('add', mt.i64, [pointer, offset], origin);
}

/** Moves each word up by some lanes, wrapping round. */
function rotateWords(m: Selector, vector: Input, by: number): Input {
  const words = by & 3;
  if (words === 0) return vector;
  return words === 2 ? m.emit(xxswapd, vector) : m.emit(xxsldwi, vector, vector, words);
}

const halfOnTop = (m: Selector, vector: Input, half: number): Input => rotateWords(m, vector, half === 0 ? 2 : 0);

function extract(m: Selector, type: MachineType, vector: Node | Reg, lane: number, isPower9: boolean): Reg | Node {
  const { lanes, laneBits } = type;
  if (type === mt.v2f64) return lane === 1 ? vector : m.emit(xxswapd, vector);
  if (type === mt.v4f32) return m.emit(xscvspdpn, rotateWords(m, vector, 3 - lane));
  if (type === mt.v4i32) return m.emit(mfvsrwz, rotateWords(m, vector, 2 - lane));

  const half = lane < lanes / 2 ? 0 : 1;
  const doubleword = isPower9 && half === 0 ? m.emit(mfvsrld, vector) : m.emit(mfvsrd, halfOnTop(m, vector, half));
  if (laneBits === 64) return doubleword;
  const shift = (lane * laneBits) % 64;
  return shift === 0
    ? m.emit(clrldi, doubleword, 64 - laneBits)
    : m.emit(rldicl, doubleword, 64 - shift, 64 - laneBits);
}

/** A word or doubleword lane goes to memory without leaving the vector unit. */
function storeLane(m: Selector, value: Node, pointer: Node): Reg | undefined {
  if (!m.isSole(value, 'extract')) return undefined;
  const [vector] = value.inputs;
  const { laneBits } = vector.type;
  if (laneBits < 32 || accessBytes(m.node) * 8 !== laneBits) return undefined;
  return laneBits === 32
    ? storeWith(m, stxsiwx, rotateWords(m, vector, 2 - value.immediate), pointer)
    : storeWith(m, stxsdx, halfOnTop(m, vector, value.immediate), pointer);
}

/** Joins integer lanes in a general register, the first lowest. Each insert overwrites what lies above the one before. */
function packInGeneral(m: Selector, lanes: readonly Node[], laneBits: number): Reg {
  const first = lanes.find(({ op }) => op !== 'undefined') ?? lanes[0];
  return lanes.reduce(
    (packed, lane, index) =>
      index === 0 || lane.op === 'undefined' ? packed : m.emit(rldimi, packed, lane, index * laneBits, 0),
    m.reg(first),
  );
}

function build(m: Selector, lanes: readonly Node[], isPower9: boolean): Reg {
  const { type } = m.node;
  const { laneBits, isFloat } = type;
  const halves = [lanes.slice(0, lanes.length / 2), lanes.slice(lanes.length / 2)].filter((half) =>
    half.some(({ op }) => op !== 'undefined'),
  );
  if (halves.length === 0) return m.undefined(type);
  if (isPower9 && !isFloat) {
    const [low, high = low] = halves.map((half) => packInGeneral(m, half, laneBits));
    return m.emit(mtvsrdd, high, low);
  }
  const [low, high] = halves.map((half) => {
    if (laneBits === 64) return enter(m, type, half[0]).reg;
    if (!isFloat) return m.emit(mtvsrd, packInGeneral(m, half, laneBits));
    return m.emit(mergeRows[32].high, m.emit(xscvdpspn, half[1]), m.emit(xscvdpspn, half[0]));
  });
  return high === undefined ? m.emit(xxspltd, low, 0) : m.emit(mergeRows[64].high, high, low);
}

/** Rotates the lane at an offset down to lane 0, and back again once it is replaced. */
function insertAt(m: Selector, vector: Node, scalar: Node, offset: Node): Reg {
  const rotated = (source: Input, control: Row): Reg =>
    m.emit(vperm, source, source, m.emit(control, address({ base: m.reg(offset) })));
  return rotated(m.lower('insert', vector.type, [rotated(vector, lvsr), scalar], { immediate: 0 }), lvsl);
}

const variableLaneRules = (): Rule[] => [
  ...rule('insert.at', vectors128, insertAt),
  ...rule('extract.at', 'i32', (m, vector, offset) => m.emit(extractRows[vector.type.laneBits], offset, vector)),
];

/** Combines a vector with itself, rotated by less each time, until every lane holds the answer. */
function reduce(m: Selector, type: MachineType, vector: Input, combine: Row, isPower9: boolean): Reg | Node {
  const { lanes, laneBits } = type;
  let all = m.emit(combine, vector, m.emit(xxswapd, vector));
  for (let bytes = 4; bytes * 8 >= laneBits; bytes /= 2) {
    all = m.emit(combine, all, bytes === 4 ? rotateWords(m, all, 1) : m.emit(vsldoi, all, all, bytes));
  }
  return laneBits < 32 ? m.emit(mfvsrwz, all) : extract(m, type, all, type === mt.v4f32 ? 3 : lanes / 2, isPower9);
}

export function laneRules(isPower9: boolean): Rule[] {
  const shuffle = shuffler(isPower9);
  const reduction = (
    op: Operation,
    types: readonly MachineType[],
    rows: Readonly<Partial<Record<TypeName, Row>>>,
  ): Rule[] => rule(op, types, (m, a) => reduce(m, a.type, a, rows[a.type.name] as Row, isPower9));

  return [
    pattern('shuffle', ['v2i64', 'v2f64'], (m, a) => {
      const lane = splatLane(m.node.mask);
      if (lane === undefined || lane > 1 || m.node.mask.includes(-1) || !isFoldableLoad(m, a)) return undefined;
      return loadWith(m, lxvdsx, laneAddress(a, lane));
    }),
    pattern('extract', vectors128, (m, vector) => {
      if (!isFoldableLoad(m, vector)) return undefined;
      const bytes = vector.type.laneBits / 8;
      return m.lower('load', m.node.type, [laneAddress(vector, m.node.immediate)], { bytes });
    }),
    rule('shuffle', vectors128, (m, ...inputs) => shuffle(m, m.node.mask, (source) => m.reg(inputs[source]))),
    rule('splat', vectors128, (m, scalar) => splat(m, scalar, isPower9)),
    pattern('build', vectors128, convertLanes),
    rule('build', vectors128, (m, ...lanes) => build(m, lanes, isPower9)),
    rule('extract', vectors128, (m, vector) => extract(m, vector.type, vector, m.node.immediate, isPower9)),
    pattern('store', ['i32', 'i64', 'f32'], storeLane),
    rule('insert', vectors128, (m, vector, scalar) => {
      if (vector.op === 'undefined') return splat(m, scalar, isPower9);
      const { type, immediate } = m.node;
      const { lanes, laneBits } = type;
      const { reg, lane } = enter(m, type, scalar);
      if (isPower9 && laneBits < 64) {
        const source = lane === lanes / 2 ? reg : rotateWords(m, reg, 3);
        return m.emit(insertRows[laneBits], vector, source, ((lanes - 1 - immediate) * laneBits) / 8);
      }
      const mask = maskOf(lanes, (index) => (index === immediate ? lanes + lane : index));
      return shuffle(m, mask, (source) => (source === 0 ? m.reg(vector) : reg));
    }),
    isPower9 ? variableLaneRules() : [],

    // Sums of a few narrow lanes cannot saturate a word.
    rule('reduce.add', ['v16i8', 'v8i16'], (m, a) => {
      const words = m.emit(a.type === mt.v16i8 ? vsum4ubs : vsum4shs, a, m.constant(mt.v4i32, 0n));
      return reduce(m, mt.v4i32, words, vadd.v4i32, isPower9);
    }),
    reduction('reduce.add', [mt.v4i32, mt.v2i64], vadd),
    reduction('reduce.smin', intVectors128, vmin.signed),
    reduction('reduce.smax', intVectors128, vmax.signed),
    reduction('reduce.umin', intVectors128, vmin.unsigned),
    reduction('reduce.umax', intVectors128, vmax.unsigned),
    reduction('reduce.fadd', floatVectors128, floatRows.fadd),
  ].flat();
}
