/** Float operations from simpler ones, or from the C library. */

import { f32, f64 } from '../../../ir/types';
import type { Node } from '../../generic/node';
import { powerOfTwoBits } from '../../lanes';
import { type MachineType, mt } from '../../machine-types';
import type { GenericBuilder } from '../builder';
import { extractLane, splatLanes } from '../lanes';
import { extend } from '../widths';
import type { Rewrite, Rewrites } from './rewrite';

const signBit = (type: MachineType): bigint => 1n << BigInt(type.laneBits - 1);

/** Computes with the bits of floats. A scalar that no integer register could hold goes through a vector's low lane. */
export function onBits(g: GenericBuilder, floats: readonly Node[], compute: (...bits: Node[]) => Node): Node {
  const { type } = floats[0];
  if (!type.isVector && type.bits > g.word.bits) {
    const vectors = floats.map((float) => splatLanes(g, mt.v2f64, [float]));
    return extractLane(g, onBits(g, vectors, compute), 0);
  }
  return g.bitcast(compute(...floats.map((float) => g.bitcast(float, type.asInt))), type);
}

function powerOfTwo(g: GenericBuilder, type: MachineType, exponent: number): Node {
  return g.constant(type, powerOfTwoBits(type.laneBits, exponent));
}

const library =
  (name: string): Rewrite =>
  (g, { type, inputs }) => {
    if (type.isVector) return undefined;
    const [float, suffix] = type === mt.f32 ? [f32, 'f'] : [f64, ''];
    const args = inputs.map((input) => [input]);
    return g.callLibrary(name + suffix, float, float, args)[0];
  };

/** A NaN loses to a number, and -0 is below +0. The first pick already gives `b` when `a` is NaN. */
const extreme =
  (predicate: 'olt' | 'ogt'): Rewrite =>
  (g, _, a, b) => {
    const merged = onBits(g, [a, b], (x, y) => g.binary(predicate === 'olt' ? 'or' : 'and', x, y));
    const ordered = g.pick(g.compare('oeq', a, b), merged, g.pick(g.compare(predicate, a, b), a, b));
    return g.pick(g.compare('uno', b, b), a, ordered);
  };

export const floatRewrites: Rewrites = {
  fneg: (g, { type }, a) => onBits(g, [a], (x) => g.binary('xor', x, signBit(type))),
  fabs: (g, { type }, a) => onBits(g, [a], (x) => g.binary('and', x, signBit(type) - 1n)),
  copysign: (g, { type }, a, b) =>
    onBits(g, [a, b], (x, y) =>
      g.binary('or', g.binary('and', x, signBit(type) - 1n), g.binary('and', y, signBit(type))),
    ),
  minnum: extreme('olt'),
  maxnum: extreme('ogt'),

  fma: library('fma'),
  floor: library('floor'),
  ceil: library('ceil'),
  ftrunc: library('trunc'),
  rint: library('rint'),
  // Half of a tie is a quarter away from half of the even neighbour. No step depends on the rounding mode.
  roundeven: (g, { type }, a) => {
    const half = powerOfTwo(g, type, -1);
    const away = g.unary('round', a);
    const halfOfEven = g.unary('round', g.binary('fmul', a, half));
    const isTie = g.compare('oeq', g.unary('fabs', g.binary('fsub', away, a)), half);
    return g.pick(isTie, g.binary('fadd', halfOfEven, halfOfEven), away);
  },
  // Adding the float just below one half carries a tie over the next integer, and nothing smaller.
  round: (g, { type }, a) => {
    const almostHalf = g.constant(type, powerOfTwoBits(type.laneBits, -1) - 1n);
    return g.unary('ftrunc', g.binary('fadd', a, g.binary('copysign', almostHalf, a)));
  },

  uitofp: (g, { type }, a) => {
    const convert = (value: Node): Node => g.op('sitofp', type, [value]);
    if (a.type === mt.i32 && g.word === mt.i64) return convert(extend(g, a, 32, false, mt.i64));
    if (a.type.laneBits === 32) {
      // Both halves convert exactly, so only the sum rounds.
      const high = g.binary('fmul', convert(g.shift('lshr', a, 16)), powerOfTwo(g, type, 16));
      return g.binary('fadd', high, convert(g.binary('and', a, 0xffff)));
    }
    // Halving keeps the last bit sticky, so that the conversion rounds as it would have.
    const isHuge = g.compare('slt', a, 0);
    const halved = g.binary('or', g.shift('lshr', a, 1), g.binary('and', a, 1));
    const converted = convert(g.pick(isHuge, halved, a));
    return g.pick(isHuge, g.binary('fadd', converted, converted), converted);
  },
  fptoui: (g, { type }, a) => {
    if (type === mt.i32 && g.word === mt.i64) return g.low32(g.op('fptosi', mt.i64, [a]));
    const limit = powerOfTwo(g, a.type, type.laneBits - 1);
    const huge = g.binary('xor', g.op('fptosi', type, [g.binary('fsub', a, limit)]), signBit(type));
    return g.pick(g.compare('olt', a, limit), g.op('fptosi', type, [a]), huge);
  },
};
