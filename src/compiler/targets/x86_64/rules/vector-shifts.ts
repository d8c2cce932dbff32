/** Vector shifts. x86 has none for bytes, no arithmetic one for 64-bit lanes, and before AVX2 none by lane. */

import type { Node } from '../../../codegen/generic/node';
import { joinLanes, splitLanes } from '../../../codegen/lanes';
import type { Reg } from '../../../codegen/registers';
import { type Rule, rule, type Selector } from '../../../codegen/rules';
import { signBit } from '../../../ir/arithmetic';
import { laneBitsOf } from '../../matching';
import { cvttps2dq } from '../rows/conversions';
import * as rows from '../rows/vector-integer';
import { packus, pshufd, toVectorRegister, unpackHigh, unpackLow } from '../rows/vector-shuffle';
import { blendBySign } from './masks';
import { lanesFit } from './ranges';
import { Blend, blendHalfwords, Order, type Unit } from './unit';

type Direction = 'shl' | 'lshr' | 'ashr';

const instructions: Readonly<Record<Direction, rows.VectorShift>> = {
  shl: rows.psll,
  lshr: rows.psrl,
  ashr: rows.psra,
};

const ONE_AS_FLOAT = 0x3f800000;

/** Mends a logical shift: `sign` is where the sign bit went, and `(x ^ sign) - sign` extends it from there. */
function extendFrom(m: Selector, unit: Unit, bits: number, shifted: Reg, sign: Reg): Reg {
  return unit.emit(m, rows.psub[bits], unit.emit(m, rows.bitXor.int, shifted, sign), sign);
}

function byImmediate(m: Selector, unit: Unit, direction: Direction, bits: number, value: Reg, amount: number): Reg {
  if (amount === 0) return value;
  if (direction === 'shl' && amount === 1) return unit.emit(m, rows.padd[bits], value, value);
  const native = instructions[direction].immediate[bits];
  if (unit.has(native)) return unit.emit(m, native, value, amount);
  if (direction !== 'ashr') {
    const kept = unit.splat(m, 8, direction === 'shl' ? 0xff << amount : 0xff >> amount);
    return unit.emit(m, rows.bitAnd.int, byImmediate(m, unit, direction, 16, value, amount), kept);
  }
  if (amount === bits - 1 && unit.has(rows.pcmpgt[bits])) return unit.emit(m, rows.pcmpgt[bits], unit.zero(m), value);
  const logical = byImmediate(m, unit, 'lshr', bits, value, amount);
  if (bits === 64 && amount <= 32) {
    return blendHalfwords(m, unit, logical, byImmediate(m, unit, 'ashr', 32, value, amount), Blend.oddWords);
  }
  return extendFrom(m, unit, bits, logical, unit.splat(m, bits, signBit(bits) >> BigInt(amount)));
}

/** `count` is in the low 64 bits of a vector register. */
function byUniform(m: Selector, unit: Unit, direction: Direction, bits: number, value: Reg, count: Reg): Reg {
  const native = instructions[direction].uniform[bits];
  if (unit.has(native)) return unit.emit(m, native, value, count);
  if (direction === 'ashr') {
    const sign = byUniform(m, unit, 'lshr', Math.max(bits, 16), unit.splat(m, bits, signBit(bits)), count);
    return extendFrom(m, unit, bits, byUniform(m, unit, 'lshr', bits, value, count), sign);
  }
  // The bits that stay within one byte of each pair, copied to the other byte.
  const isLeft = direction === 'shl';
  const one = byUniform(m, unit, direction, 16, unit.splat(m, 16, isLeft ? 0xff00 : 0x00ff), count);
  const kept = unit.emit(m, rows.bitOr.int, byImmediate(m, unit, isLeft ? 'lshr' : 'shl', 16, one, 8), one);
  return unit.emit(m, rows.bitAnd.int, byUniform(m, unit, direction, 16, value, count), kept);
}

/** Shifts by each power of two in turn, in the lanes whose count has that bit. */
function byLadder(m: Selector, unit: Unit, direction: Direction, bits: number, value: Reg, counts: Reg): Reg {
  let selector = unit.emit(m, rows.psll.immediate[16], counts, bits - Math.log2(bits));
  let result = value;
  for (let amount = bits / 2; amount >= 1; amount /= 2) {
    const mask = bits === 16 ? unit.emit(m, rows.psra.immediate[16], selector, 15) : selector;
    result = blendBySign(m, unit, bits, mask, byImmediate(m, unit, direction, bits, result, amount), result);
    if (amount > 1) selector = unit.emit(m, rows.padd[bits], selector, selector);
  }
  return result;
}

/** AVX2 shifts 16-bit lanes as the upper halves of 32-bit ones. */
function byWidening(m: Selector, unit: Unit, direction: Direction, value: Reg, counts: Reg): Reg {
  const zero = unit.zero(m);
  const [low, high] = [unpackLow, unpackHigh].map((unpack) => {
    const wide = unit.emit(m, unpack[16].int, zero, value);
    const shifted = unit.emit(
      m,
      instructions[direction].variable[32],
      wide,
      unit.emit(m, unpack[16].int, counts, zero),
    );
    return unit.emit(m, rows.psrl.immediate[32], shifted, 16);
  });
  return unit.emit(m, packus[32], low, high);
}

/** SSE shifts the whole vector by each lane's count, and keeps that lane of each result. */
function byEachCount(m: Selector, unit: Unit, direction: Direction, bits: number, value: Reg, counts: Reg): Reg {
  const byBothHalves = (wideCounts: Reg): Reg => {
    const first = byUniform(m, unit, direction, bits, value, wideCounts);
    const second = byUniform(m, unit, direction, bits, value, unit.emit(m, pshufd, wideCounts, Order.upperPair));
    return blendHalfwords(m, unit, first, second, Blend.upperDoubleword);
  };
  if (bits === 64) return byBothHalves(counts);
  const even = byBothHalves(blendHalfwords(m, unit, counts, unit.zero(m), Blend.oddWords));
  const odd = byBothHalves(unit.emit(m, rows.psrl.immediate[64], counts, 32));
  return blendHalfwords(m, unit, even, odd, Blend.oddWords);
}

/** 2 to the power of each lane: a constant, or the exponent field of a float. */
function powersOfTwo(m: Selector, unit: Unit, counts: Node): Reg {
  const { laneBits, lanes } = counts.type;
  if (counts.op === 'constant') {
    const powers = splitLanes(counts.bits, laneBits, lanes).map((count) => 1n << (count % BigInt(laneBits)));
    return m.constant(counts.type, joinLanes(powers, laneBits));
  }
  const exponents = unit.emit(m, rows.psll.immediate[32], counts, 23);
  return unit.emit(m, cvttps2dq, unit.emit(m, rows.padd[32], exponents, unit.splat(m, 32, ONE_AS_FLOAT)));
}

function byLane(m: Selector, unit: Unit, direction: Direction, a: Node, counts: Node): Reg {
  const bits = laneBitsOf(a);
  const native = instructions[direction].variable[bits];
  if (unit.has(native)) return unit.emit(m, native, a, counts);
  if (direction === 'shl' && (bits === 32 || (bits === 16 && counts.op === 'constant'))) {
    return unit.emit(m, bits === 32 ? rows.pmulld : rows.pmullw, powersOfTwo(m, unit, counts), a);
  }
  const [value, amounts] = [m.reg(a), m.reg(counts)];
  if (bits === 16 && unit.isAvx) return byWidening(m, unit, direction, value, amounts);
  if (bits <= 16) return byLadder(m, unit, direction, bits, value, amounts);
  if (!unit.isAvx) return byEachCount(m, unit, direction, bits, value, amounts);
  const logical = (source: Reg): Reg => unit.emit(m, rows.psrl.variable[64], source, amounts);
  return extendFrom(m, unit, 64, logical(value), logical(unit.splat(m, 64, signBit(64))));
}

export function vectorShiftRules(unit: Unit): Rule[] {
  return (['shl', 'lshr', 'ashr'] as const).flatMap((asked) => {
    // Without a sign to copy, the logical shift will do, and it exists for more widths.
    const directionFor = (a: Node): Direction =>
      asked === 'ashr' && !unit.has(rows.psra.immediate[laneBitsOf(a)]) && lanesFit(a, laneBitsOf(a) - 1, false)
        ? 'lshr'
        : asked;
    return [
      rule(`${asked}.immediate`, unit.ints, (m, a) =>
        byImmediate(m, unit, directionFor(a), laneBitsOf(a), m.reg(a), m.node.immediate % laneBitsOf(a)),
      ),
      rule(`${asked}.uniform`, unit.ints, (m, a, count) => {
        const inVector = unit.narrow.emit(m, toVectorRegister[32], count);
        return byUniform(m, unit, directionFor(a), laneBitsOf(a), m.reg(a), inVector);
      }),
      rule(asked, unit.ints, (m, a, counts) => byLane(m, unit, directionFor(a), a, counts)),
    ].flat();
  });
}
