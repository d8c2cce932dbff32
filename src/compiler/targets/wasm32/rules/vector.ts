/** SIMD128. */

import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { joinLanes } from '../../../codegen/lanes';
import {
  floatVectors128,
  intVectors128,
  type MachineType,
  mt,
  narrowVectors,
  vectors128,
} from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { from, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { allOnes } from '../../../ir/arithmetic';
import { range } from '../../../ir/lists';
import { accessBytes, inverted, startsAtHalf } from '../../matching';
import { opcodes } from '../opcodes';
import { op, vectorConstant } from '../rows/values';
import { addressOf } from './memory';
import { compareName, directRules, emitOn, floatNames, number, shapeName } from './scalar';

type Source = Node | Reg;

const integerNames = {
  add: 'add',
  sub: 'sub',
  mul: 'mul',
  abs: 'abs',
  ctpop: 'popcnt',
  smin: 'min_s',
  umin: 'min_u',
  smax: 'max_s',
  umax: 'max_u',
  'sadd.sat': 'add_sat_s',
  'uadd.sat': 'add_sat_u',
  'ssub.sat': 'sub_sat_s',
  'usub.sat': 'sub_sat_u',
  'avg.ceil.u': 'avgr_u',
  'shl.uniform': 'shl',
  'lshr.uniform': 'shr_u',
  'ashr.uniform': 'shr_s',
} as const;

const signOf = (isSigned: boolean): string => (isSigned ? 's' : 'u');
const doubled = (type: MachineType): MachineType => type.viewedAs(2 * type.laneBits);

/** Engines match whole patterns of bytes, so a lane that may be any stays where it is. */
function shuffle(m: Selector, mask: readonly number[], a: Source, b: Source = a): Reg {
  const size = 16 / mask.length;
  const bytes = mask.flatMap((source, lane) =>
    range(size).map((byte) => BigInt((source < 0 ? lane : source) * size + byte)),
  );
  return m.emit(op('i8x16.shuffle'), a, b, joinLanes(bytes, 8));
}

const orElse = (node: Node | undefined, other: Source): Source => (node && node.op !== 'undefined' ? node : other);
const isLoadOf = (m: Selector, node: Node, bits: number): boolean =>
  m.canFoldLoad(node) && 8 * accessBytes(node) === bits;

function widening(isSigned: boolean): RuleBody {
  return (m, a) => {
    const { type, immediate } = m.node;
    if (immediate === 0 && a.op === 'load.low' && isLoadOf(m, a, 64))
      return emitOn(m, type, `load${a.type.laneBits}x${type.lanes}_${signOf(isSigned)}`, addressOf(m, a.inputs[0]));
    return emitOn(m, type, `extend_${immediate ? 'high' : 'low'}_${shapeName(a.type)}_${signOf(isSigned)}`, a);
  };
}

const wideningProduct: RuleBody = (m, a, b) => {
  const isPair = /^widen/.test(a.op) && a.op === b.op && a.immediate === b.immediate;
  if (!isPair) return undefined;
  const [[x], [y]] = [a.inputs, b.inputs];
  return emitOn(m, m.node.type, `extmul_${a.immediate ? 'high' : 'low'}_${shapeName(x.type)}_${a.op.at(-1)}`, x, y);
};

const narrow: RuleBody = (m, low, high) => {
  const { type, signed } = m.node;
  const second = orElse(high, low);
  const name = `narrow_${shapeName(low.type)}`;
  if (type.laneBits === 32) return shuffle(m, [0, 2, 4, 6], low, second);
  if (signed) return emitOn(m, type, `${name}_s`, low, second);
  const kept = m.splat(low.type, allOnes(type.laneBits));
  const [first, last] = [low, second].map((half) => m.emit(op('v128.and'), half, kept));
  return emitOn(m, type, `${name}_u`, first, last);
};

/** The instruction fills the lower half of its result from two doubles. */
function fromDoubles(name: string): RuleBody {
  return (m, low, high) => {
    const first = m.emit(op(name), low);
    return high.op === 'undefined' ? first : shuffle(m, [0, 2], first, m.emit(op(name), high));
  };
}

const toDoubles =
  (name: string): RuleBody =>
  (m, a) =>
    m.emit(op(name), m.node.immediate === 0 ? a : shuffle(m, [1, 1], a));

/** `a < b ? a : b` and its mirror images, which are exactly `pmin` and `pmax`. */
const pseudoExtreme: RuleBody = (m, mask, on, off) => {
  const { type } = m.node;
  const [x, y] = mask.predicate === 'ogt' ? mask.inputs.toReversed() : mask.inputs;
  if (mask.op !== 'fcmp' || (mask.predicate !== 'olt' && mask.predicate !== 'ogt')) return undefined;
  if (on === x && off === y) return emitOn(m, type, 'pmin', y, x);
  return on === y && off === x ? emitOn(m, type, 'pmax', x, y) : undefined;
};

const splat: RuleBody = (m, a) => {
  const { type } = m.node;
  return isLoadOf(m, a, type.laneBits)
    ? m.emit(op(`v128.load${type.laneBits}_splat`), addressOf(m, a.inputs[0]))
    : emitOn(m, type, 'splat', a);
};

function insert(m: Selector, vector: Source, scalar: Node, lane: number): Reg {
  const { type } = m.node;
  return isLoadOf(m, scalar, type.laneBits)
    ? m.emit(op(`v128.load${type.laneBits}_lane`), addressOf(m, scalar.inputs[0]), vector, lane)
    : emitOn(m, type, 'replace_lane', vector, scalar, lane);
}

const build: RuleBody = (m) => {
  const [first, ...others] = [...m.node.inputs.entries()].filter(([, { op }]) => op !== 'undefined');
  if (!first) return m.undefined(m.node.type);
  return others.reduce(
    (vector, [lane, scalar]) => (scalar === first[1] ? vector : insert(m, vector, scalar, lane)),
    splat(m, first[1]) as Reg,
  );
};

function sumRules(): Rule[][] {
  const add = (m: Selector, sum: Source, terms: Reg): Reg => m.emit(op('i32x4.add'), sum, terms);
  const pairs = (m: Selector, type: MachineType, lanes: Source): Reg =>
    emitOn(m, doubled(type), `extadd_pairwise_${shapeName(type)}_u`, lanes);
  const dot = (m: Selector, a: Source, b: Source): Reg => m.emit(op('i32x4.dot_i16x8_s'), a, b);
  return [true, false].flatMap((isSigned) => {
    const sign = signOf(isSigned) as 's' | 'u';
    const differences: RuleBody = (m, sum, a, b) => {
      const { type } = a;
      const distance =
        b.constant === 0n && !isSigned
          ? a
          : emitOn(m, type, 'sub', emitOn(m, type, `max_${sign}`, a, b), emitOn(m, type, `min_${sign}`, a, b));
      return add(m, sum, pairs(m, mt.v8i16, type === mt.v8i16 ? distance : pairs(m, type, distance)));
    };
    const productsOfBytes: RuleBody = (m, sum, a, b) =>
      ['low', 'high'].reduce((total, half) => {
        const [x, y] = [a, b].map((side) => m.emit(op(`i16x8.extend_${half}_i8x16_${sign}`), side));
        return add(m, total, dot(m, x, y));
      }, m.reg(sum));
    return [
      rule(`sad.${sign}`, 'v4i32', differences, from('v16i8', 'v8i16')),
      rule(`dot.${sign}`, 'v4i32', productsOfBytes, from('v16i8')),
      isSigned ? rule('dot.s', 'v4i32', (m, sum, a, b) => add(m, sum, dot(m, a, b)), from('v8i16')) : [],
    ];
  });
}

export function vectorRules(): Rule[] {
  const wide = intVectors128.slice(1);
  const packed = intVectors128.slice(0, 2);
  const compareOf = ({ predicate, inputs: [{ type }] }: Node): string =>
    `${shapeName(type)}.${compareName(predicate, type.isFloat)}`;
  const compare: RuleBody = (m, a, b) => m.emit(op(compareOf(m.node)), a, b);
  const hasCompare = (node: Node): boolean => opcodes.has(compareOf(node));
  const andNot = (m: Selector, a: Node, b: Node): Reg | undefined =>
    inverted(b) && m.emit(op('v128.andnot'), a, inverted(b) as Node);
  const one = (operation: Operation, type: MachineType, name: string): Rule[] =>
    rule(operation, type, (m, a) => emitOn(m, type, name, a));
  const atHalf = ({ immediate }: Node): boolean => immediate % 2 === 0;
  const lookUp: RuleBody = (m, table, indices) => m.emit(op('i8x16.swizzle'), table, indices);
  return [
    rule('constant', vectors128, (m) => m.emit(vectorConstant(m.node.type.laneBits as 8), m.node.bits)),
    pattern('sub', intVectors128, (m, a, b) => (a.constant === 0n ? emitOn(m, a.type, 'neg', b) : undefined)),
    pattern('mul', wide, wideningProduct),
    directRules(integerNames, intVectors128),
    directRules(floatNames, floatVectors128),
    ...(['shl', 'lshr', 'ashr'] as const).map((name) =>
      rule(`${name}.immediate`, intVectors128, (m, a) =>
        emitOn(m, a.type, integerNames[`${name}.uniform`], a, number(m, m.node.immediate)),
      ),
    ),
    pattern('and', vectors128, (m, a, b) => andNot(m, a, b) ?? andNot(m, b, a)),
    pattern('xor', vectors128, (m, a, b) => (b.constant === -1n ? m.emit(op('v128.not'), a) : undefined)),
    ...(['and', 'or', 'xor'] as const).map((name) =>
      rule(name, vectors128, (m, a, b) => m.emit(op(`v128.${name}`), a, b)),
    ),
    rule('icmp', intVectors128, compare, hasCompare),
    rule('fcmp', floatVectors128, compare, hasCompare),
    pattern('blend', floatVectors128, pseudoExtreme),
    rule('blend', vectors128, (m, mask, on, off) => m.emit(op('v128.bitselect'), on, off, mask)),
    rule('mask.bits', intVectors128, (m, a) => emitOn(m, a.type, 'bitmask', a)),
    rule('mask.any', intVectors128, (m, a) => m.emit(op('v128.any_true'), a)),
    rule('mask.all', intVectors128, (m, a) => emitOn(m, a.type, 'all_true', a)),
    rule('splat', vectors128, splat),
    rule('extract', vectors128, (m, a) =>
      emitOn(m, a.type, a.type.laneBits < 32 ? 'extract_lane_u' : 'extract_lane', a, m.node.immediate),
    ),
    rule('insert', vectors128, (m, vector, scalar) => insert(m, vector, scalar, m.node.immediate)),
    rule('build', vectors128, build),
    rule('shuffle', vectors128, (m, a, b) => shuffle(m, m.node.mask, a, orElse(b, a))),
    rule('widen.s', wide, widening(true), startsAtHalf),
    rule('widen.u', wide, widening(false), startsAtHalf),
    rule('narrow', narrowVectors, narrow),
    ...(['s', 'u'] as const).map((sign) =>
      rule(`narrow.sat.s${sign}`, packed, (m, low, high) =>
        emitOn(m, m.node.type, `narrow_${shapeName(low.type)}_${sign}`, low, orElse(high, low)),
      ),
    ),
    one('sitofp', mt.v4f32, 'convert_i32x4_s'),
    one('uitofp', mt.v4f32, 'convert_i32x4_u'),
    one('fptosi', mt.v4i32, 'trunc_sat_f32x4_s'),
    one('fptoui', mt.v4i32, 'trunc_sat_f32x4_u'),
    rule('fpext', 'v2f64', toDoubles('f64x2.promote_low_f32x4'), atHalf),
    rule('sitofp.widen', 'v2f64', toDoubles('f64x2.convert_low_i32x4_s'), atHalf),
    rule('fptrunc', 'v4f32', fromDoubles('f32x4.demote_f64x2_zero')),
    rule('fptosi.narrow', 'v4i32', fromDoubles('i32x4.trunc_sat_f64x2_s_zero')),
    rule('intrinsic.lanewise.lookup1', 'v16i8', lookUp),
    rule('intrinsic.lanewise.lookup1.inbounds', 'v16i8', lookUp),
    ...sumRules(),
  ].flat();
}
