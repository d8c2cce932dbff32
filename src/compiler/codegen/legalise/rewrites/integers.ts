/** Integer operations from simpler ones. Each formula serves scalars and vectors alike, unless it says otherwise. */
import type { Node } from '../../generic/node';
import { joinLanes, repeatLane, splitLanes } from '../../lanes';
import { mt } from '../../machine-types';
import { maskOf } from '../../select/shuffle-masks';
import type { GenericBuilder } from '../builder';
import { narrowParts, widenPart } from '../resize';
import { extend } from '../widths';
import type { Rewrite, Rewrites } from './rewrite';

const widthOf = (node: Node): number => node.type.laneBits;
const signOf = (g: GenericBuilder, a: Node): Node => g.shift('ashr', a, widthOf(a) - 1);
const repeatByte = (a: Node, byte: number): bigint => repeatLane(BigInt(byte), 8, widthOf(a) / 8);

/** `overflow` is negative where `wrapped` has the wrong sign, and that sign says which limit was passed. */
function saturateSigned(g: GenericBuilder, wrapped: Node, overflow: Node): Node {
  const limit = g.binary('xor', signOf(g, wrapped), 1n << BigInt(widthOf(wrapped) - 1));
  return g.pick(g.compare('slt', overflow, 0), limit, wrapped);
}

const average =
  (rounding: 'floor' | 'ceil', shift: 'lshr' | 'ashr'): Rewrite =>
  (g, _, a, b) => {
    const half = g.shift(shift, g.binary('xor', a, b), 1);
    return rounding === 'ceil'
      ? g.binary('sub', g.binary('or', a, b), half)
      : g.binary('add', g.binary('and', a, b), half);
  };

/** Computes on the two halves of the inputs' lanes, extended to twice their width. `fits` is `narrow`'s promise. */
function inWiderLanes(
  g: GenericBuilder,
  inputs: readonly Node[],
  signed: boolean,
  fits: boolean,
  compute: (...wide: Node[]) => Node,
): Node {
  const { type } = inputs[0];
  const wide = type.viewedAs(2 * type.laneBits);
  const halves = [0, wide.lanes].map((first) =>
    compute(...inputs.map((input) => widenPart(g, input, first, wide, signed))),
  );
  return narrowParts(g, halves, type, fits);
}

const multiplyHigh =
  (signed: boolean): Rewrite =>
  (g, node, a, b) => {
    const { isVector, laneBits } = node.type;
    if (laneBits === (isVector ? 64 : g.word.bits)) return undefined;
    if (!isVector) {
      const product = g.binary('mul', extend(g, a, 32, signed, mt.i64), extend(g, b, 32, signed, mt.i64));
      return g.low32(g.shift('lshr', product, 32));
    }
    return inWiderLanes(g, [a, b], signed, false, (x, y) => g.shift('lshr', g.binary('mul', x, y), laneBits));
  };

/** Divides in lanes twice as wide, or wider again, if the target can divide any such. */
const divideWider =
  (signed: boolean): Rewrite =>
  (g, { op, type }, a, b) => {
    const isWorthIt = (bits: number): boolean => bits > type.laneBits && g.rules.knows(op, type.viewedAs(bits));
    if (!type.isVector || ![16, 32, 64].some(isWorthIt)) return undefined;
    return inWiderLanes(g, [a, b], signed, false, (x, y) => g.binary(op, x, y));
  };

const shiftByImmediate =
  (op: 'shl' | 'lshr' | 'ashr'): Rewrite =>
  (g, { type, immediate }, a) => {
    const { laneBits } = type;
    const native =
      g.native(op, type, [a, g.constant(type, immediate)]) ??
      g.native(`${op}.uniform`, type, [a, g.constant(mt.i32, immediate)]);
    if (native) return native;
    if (op === 'ashr') {
      if (immediate === laneBits - 1) return g.signs(a);
      const sign = 1n << BigInt(laneBits - 1 - immediate);
      return g.binary('sub', g.binary('xor', g.shift('lshr', a, immediate), sign), sign);
    }
    if (op === 'shl' && immediate === 1) return g.binary('add', a, a);
    if (laneBits !== 8) return undefined;
    const pairs = g.shift(op, g.bitcast(a, type.viewedAs(16)), immediate);
    return g.binary('and', g.bitcast(pairs, type), op === 'shl' ? 0xff << immediate : 0xff >> immediate);
  };

/** A vector shift with an amount for each lane: in lanes twice as wide, or one bit of the amount at a time. */
const shiftByLanes =
  (op: 'shl' | 'lshr' | 'ashr'): Rewrite =>
  (g, { type }, a, amounts) => {
    const { laneBits, lanes, isVector } = type;
    if (!isVector) return undefined;
    if (op === 'shl' && amounts.op === 'constant' && g.rules.has('mul', type)) {
      const powers = splitLanes(amounts.bits, laneBits, lanes).map((amount) => 1n << (amount % BigInt(laneBits)));
      return g.binary('mul', a, g.bits(type, joinLanes(powers, laneBits)));
    }
    if (laneBits === 64) {
      if (op !== 'ashr' || !g.rules.has('lshr', type)) return undefined;
      const sign = g.binary('lshr', g.constant(type, 1n << 63n), amounts);
      return g.binary('sub', g.binary('xor', g.binary('lshr', a, amounts), sign), sign);
    }
    if (g.rules.has(op, type.viewedAs(2 * laneBits)))
      return inWiderLanes(g, [a, amounts], op === 'ashr', op === 'ashr', (x, y) => g.binary(op, x, y));
    let result = a;
    for (let step = 1; step < laneBits; step *= 2) {
      result = g.pick(g.compare('eq', g.binary('and', amounts, step), 0), result, g.shift(op, result, step));
    }
    return result;
  };

export const integerRewrites: Rewrites = {
  srem: (g, _, a, b) => g.binary('sub', a, g.binary('mul', g.binary('sdiv', a, b), b)),
  urem: (g, _, a, b) => g.binary('sub', a, g.binary('mul', g.binary('udiv', a, b), b)),
  sdiv: divideWider(true),
  udiv: divideWider(false),
  'mulh.s': multiplyHigh(true),
  'mulh.u': multiplyHigh(false),

  // Bytes are multiplied as the even and the odd ones of 16-bit lanes.
  mul: (g, { type }, a, b) => {
    const { laneBits } = type;
    if (laneBits !== 8) return undefined;
    const [x, y] = [a, b].map((input) => g.bitcast(input, type.viewedAs(16)));
    const even = g.binary('and', g.binary('mul', x, y), 0xff);
    const odd = g.binary('mul', g.shift('lshr', x, 8), g.binary('and', y, 0xff00));
    return g.bitcast(g.binary('or', even, odd), type);
  },

  smin: (g, _, a, b) => g.pick(g.compare('slt', a, b), a, b),
  smax: (g, _, a, b) => g.pick(g.compare('sgt', a, b), a, b),
  umin: (g, _, a, b) => g.pick(g.compare('ult', a, b), a, b),
  umax: (g, _, a, b) => g.pick(g.compare('ugt', a, b), a, b),
  abs: (g, { type }, a) =>
    g.native('smax', type, [a, g.negate(a)]) ?? g.binary('sub', g.binary('xor', a, signOf(g, a)), signOf(g, a)),
  'abd.s': (g, _, a, b) => g.binary('sub', g.binary('smax', a, b), g.binary('smin', a, b)),
  'abd.u': (g, _, a, b) => g.binary('sub', g.binary('umax', a, b), g.binary('umin', a, b)),

  'uadd.sat': (g, _, a, b) => g.binary('add', g.binary('umin', a, g.not(b)), b),
  'usub.sat': (g, _, a, b) => g.binary('sub', g.binary('umax', a, b), b),
  'sadd.sat': (g, _, a, b) => {
    const sum = g.binary('add', a, b);
    return saturateSigned(g, sum, g.binary('and', g.binary('xor', sum, a), g.binary('xor', sum, b)));
  },
  'ssub.sat': (g, _, a, b) => {
    const difference = g.binary('sub', a, b);
    return saturateSigned(g, difference, g.binary('and', g.binary('xor', a, b), g.binary('xor', a, difference)));
  },

  'avg.floor.s': average('floor', 'ashr'),
  'avg.floor.u': average('floor', 'lshr'),
  'avg.ceil.s': average('ceil', 'ashr'),
  'avg.ceil.u': average('ceil', 'lshr'),

  shl: shiftByLanes('shl'),
  lshr: shiftByLanes('lshr'),
  ashr: shiftByLanes('ashr'),
  'shl.immediate': shiftByImmediate('shl'),
  'lshr.immediate': shiftByImmediate('lshr'),
  'ashr.immediate': shiftByImmediate('ashr'),
  rotl: (g, _, a, amount) => {
    const modulo = (count: Node): Node => g.binary('and', count, widthOf(a) - 1);
    return g.binary('or', g.shift('shl', a, modulo(amount)), g.shift('lshr', a, modulo(g.negate(amount))));
  },

  // Sums of pairs of bits, then of nibbles, then of bytes.
  ctpop: (g, _, a) => {
    const field = (value: Node, shift: number, byte: number): Node =>
      g.binary('and', g.shift('lshr', value, shift), repeatByte(a, byte));
    const pairs = g.binary('sub', a, field(a, 1, 0x55));
    const nibbles = g.binary('add', field(pairs, 0, 0x33), field(pairs, 2, 0x33));
    let count = field(g.binary('add', nibbles, g.shift('lshr', nibbles, 4)), 0, 0x0f);
    for (let step = 8; step < widthOf(a); step *= 2) count = g.binary('add', count, g.shift('shl', count, step));
    return g.shift('lshr', count, widthOf(a) - 8);
  },
  ctlz: (g, _, a) => {
    let smeared = a;
    for (let step = 1; step < widthOf(a); step *= 2) smeared = g.binary('or', smeared, g.shift('lshr', smeared, step));
    return g.unary('ctpop', g.not(smeared));
  },
  cttz: (g, { type }, a) => {
    const below = g.binary('and', g.not(a), g.binary('add', a, -1));
    const leading = g.rules.has('ctpop', type) ? undefined : g.native('ctlz', type, [below]);
    return leading ? g.binary('sub', g.constant(type, widthOf(a)), leading) : g.unary('ctpop', below);
  },
  bswap: (g, { type }, a) => {
    const { bits, laneBits, isVector } = type;
    if (isVector) {
      const mask = maskOf(bits / 8, (byte) => byte ^ (laneBits / 8 - 1));
      return g.bitcast(g.shuffle(g.bitcast(a, type.viewedAs(8)), undefined, mask), type);
    }
    let swapped = a;
    for (let step = 8; step < bits; step *= 2) {
      const low = repeatLane((1n << BigInt(step)) - 1n, 2 * step, bits / step / 2);
      const up = g.shift('shl', g.binary('and', swapped, low), step);
      swapped = g.binary('or', up, g.binary('and', g.shift('lshr', swapped, step), low));
    }
    return swapped;
  },
};
