/** Float operations from simpler ones, or from the C library. */
import type { Node } from '../../generic/node';
import { type MachineType, mt } from '../../machine-types';
import type { GenericBuilder } from '../builder';
import { extend } from '../widths';
import type { Rewrite, Rewrites } from '.';

const signBit = (type: MachineType): bigint => 1n << BigInt(type.laneBits - 1);
const asInt = (g: GenericBuilder, a: Node): Node => g.bitcast(a, a.type.asInt);

export function powerOfTwoBits(laneBits: number, exponent: number): bigint {
  return laneBits === 32 ? BigInt(127 + exponent) << 23n : BigInt(1023 + exponent) << 52n;
}

function powerOfTwo(g: GenericBuilder, type: MachineType, exponent: number): Node {
  return g.constant(type, powerOfTwoBits(type.laneBits, exponent));
}

const library =
  (name: string): Rewrite =>
  (g, { type, inputs }) =>
    type.isVector ? undefined : g.callLibrary(type === mt.f32 ? `${name}f` : name, inputs);

/** A NaN loses to a number, and -0 is below +0. The first pick already gives `b` when `a` is NaN. */
const extreme =
  (predicate: 'olt' | 'ogt'): Rewrite =>
  (g, { type }, a, b) => {
    const merged = g.bitcast(g.binary(predicate === 'olt' ? 'or' : 'and', asInt(g, a), asInt(g, b)), type);
    const ordered = g.pick(g.compare('oeq', a, b), merged, g.pick(g.compare(predicate, a, b), a, b));
    return g.pick(g.compare('uno', b, b), a, ordered);
  };

export const floatRewrites: Rewrites = {
  fneg: (g, { type }, a) => g.bitcast(g.binary('xor', asInt(g, a), signBit(type)), type),
  fabs: (g, { type }, a) => g.bitcast(g.binary('and', asInt(g, a), signBit(type) - 1n), type),
  copysign: (g, { type }, a, b) => {
    const magnitude = g.binary('and', asInt(g, a), signBit(type) - 1n);
    return g.bitcast(g.binary('or', magnitude, g.binary('and', asInt(g, b), signBit(type))), type);
  },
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
    if (a.type === mt.i32) return convert(extend(g, a, 32, false, mt.i64));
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
    if (type === mt.i32) return g.low32(g.op('fptosi', mt.i64, [a]));
    const limit = powerOfTwo(g, a.type, type.laneBits - 1);
    const huge = g.binary('xor', g.op('fptosi', type, [g.binary('fsub', a, limit)]), signBit(type));
    return g.pick(g.compare('olt', a, limit), g.op('fptosi', type, [a]), huge);
  },
};
