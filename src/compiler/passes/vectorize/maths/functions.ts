/** Elementary functions as straight-line vector code: a reduction of the argument, and then a Taylor series. */
import { floatTypes, withElement } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import { Floats } from './floats';

/** Times 2^128. */
const LN2 = 0xb17217f7d1cf79abc9e3b39803f2f6afn;
const HALF_PI = 0x1921fb54442d18469898cc51701b839a2n;

const factorial = (n: number): number => (n <= 1 ? 1 : n * factorial(n - 1));
const partsOfLn2 = (f: Floats): number[] => f.parts(LN2, f.bits === 32 ? 8 : 11, 2);
const subtractMultiple = (f: Floats, x: Value, count: Value, parts: readonly number[]): Value =>
  parts.reduce((rest, part) => f.mulAdd(count, -part, rest), x);

/** `e^r - 1`, for an `r` within half of ln 2. */
function smallExpm1(f: Floats, r: Value): Value {
  const reach = Math.LN2 / 2;
  return f.mulAdd(
    f.mul(r, r),
    f.series(r, reach, (power) => 1 / factorial(power + 2)),
    r,
  );
}

/** Past this many doublings or halvings, every result is infinite or zero. */
const mostDoublings = (f: Floats): number => f.bias + f.fractionBits + 2;

/** In two steps, so that a result may overflow or be subnormal. */
function timesPowerOfTwo(f: Floats, x: Value, exponent: Value): Value {
  const half = f.builder.binary('ashr', exponent, 1);
  return f.mul(f.mul(x, f.powerOfTwo(half)), f.powerOfTwo(f.builder.sub(exponent, half)));
}

export function exp(f: Floats, given: Value): Value {
  const x = f.clamp(given, -mostDoublings(f) * Math.LN2, mostDoublings(f) * Math.LN2);
  const { float, int } = f.nearest(x, Math.LOG2E);
  return timesPowerOfTwo(f, f.add(smallExpm1(f, subtractMultiple(f, x, float, partsOfLn2(f))), 1), int);
}

export function exp2(f: Floats, given: Value): Value {
  const x = f.clamp(given, -mostDoublings(f), mostDoublings(f));
  const { float, int } = f.nearest(x, 1);
  return timesPowerOfTwo(f, f.add(smallExpm1(f, f.mul(f.sub(x, float), Math.LN2)), 1), int);
}

export function tanh(f: Floats, x: Value): Value {
  // From here on it rounds to 1.
  const doubled = f.clamp(f.mul(f.call('fabs', x), 2), 0, f.fractionBits);
  const { float, int } = f.nearest(doubled, Math.LOG2E);
  const scale = f.powerOfTwo(int);
  const expm1 = f.mulAdd(scale, smallExpm1(f, subtractMultiple(f, doubled, float, partsOfLn2(f))), f.sub(scale, 1));
  return f.call('copysign', f.div(expm1, f.add(expm1, 2)), x);
}

/** `combine` is given `e` and `ln m`, where `x` is `2^e × m` and `m` is within a factor of √2 from 1. */
function logarithm(f: Floats, x: Value, combine: (exponent: Value, ofSignificand: Value) => Value): Value {
  const { builder, fractionBits } = f;
  const isSubnormal = f.is(x, 'olt', 2 ** (1 - f.bias));
  const bits = f.asBits(f.select(isSubnormal, f.mul(x, 2 ** fractionBits), x));
  // An offset keeps the exponent positive, since not every target shifts signed 64-bit lanes.
  const offset = builder.sub(f.asBits(1), f.asBits(Math.SQRT1_2));
  const raised = builder.add(bits, offset);
  const significand = f.fromBits(
    builder.add(builder.and(raised, (1n << BigInt(fractionBits)) - 1n), f.asBits(Math.SQRT1_2)),
  );
  const biased = f.fromBits(builder.add(builder.binary('lshr', raised, fractionBits), f.asBits(f.rounder)));
  const exponent = f.sub(biased, f.select(isSubnormal, f.rounder + f.bias + fractionBits, f.rounder + f.bias));

  // ln m = 2 atanh s = 2s + s × tail, and 2s = u - s × u, which keeps the rounding of s out of the leading term.
  const u = f.sub(significand, 1);
  const s = f.div(u, f.add(significand, 1));
  const square = f.mul(s, s);
  const reach = ((Math.SQRT2 - 1) / (Math.SQRT2 + 1)) ** 2;
  const tail = f.mulAdd(
    square,
    f.series(square, reach, (power) => 2 / (2 * power + 3)),
    builder.fneg(u),
  );
  const finite = combine(exponent, f.mulAdd(s, tail, u));
  const outside = f.select(f.is(x, 'oeq', 0), Number.NEGATIVE_INFINITY, Number.NaN);
  return f.select(f.is(x, 'ogt', 0), f.select(f.is(x, 'oeq', Number.POSITIVE_INFINITY), x, finite), outside);
}

export function log(f: Floats, x: Value): Value {
  return logarithm(f, x, (exponent, rest) =>
    partsOfLn2(f).reduceRight((sum, part) => f.mulAdd(exponent, part, sum), rest),
  );
}

export function log2(f: Floats, x: Value): Value {
  return logarithm(f, x, (exponent, rest) => f.mulAdd(rest, Math.LOG2E, exponent));
}

export function log10(f: Floats, x: Value): Value {
  return f.mul(log(f, x), Math.LOG10E);
}

/** The largest angle that `sin` and `cos` take is two to this power. */
export const angleBits = (bits: number): number => (bits === 32 ? 13 : 20);

/** `sin(x - quarters × π/2)`, for a whole number of quarter turns that leaves at most one. Negated if `turns` is odd. */
function sineAfter(f: Floats, x: Value, quarters: Value, turns: Value): Value {
  const { builder } = f;
  const r = subtractMultiple(f, x, quarters, f.parts(HALF_PI, angleBits(f.bits), f.bits === 32 ? 5 : 3));
  const square = f.mul(r, r);
  const tail = f.series(square, (Math.PI / 2) ** 2, (power) => (power % 2 === 0 ? -1 : 1) / factorial(2 * power + 3));
  const sine = f.mul(r, f.mulAdd(square, tail, 1));
  return f.fromBits(builder.xor(f.asBits(sine), builder.binary('shl', turns, f.bits - 1)));
}

export function sin(f: Floats, x: Value): Value {
  const { float, int } = f.nearest(x, 1 / Math.PI);
  return sineAfter(f, x, f.add(float, float), int);
}

export function cos(f: Floats, x: Value): Value {
  const { float, int } = f.nearest(f.mulAdd(x, 1 / Math.PI, 0.5), 1);
  return sineAfter(f, x, f.mulAdd(float, 2, -1), int);
}

/** The error of the logarithm grows with the result's exponent, so a `float` takes it in doubles. */
function positivePower(f: Floats, x: Value, y: Value): Value {
  if (f.bits === 64) return exp(f, f.mul(y, log(f, x)));
  const wide = new Floats(f.builder, withElement(f.type, floatTypes.double), 2 ** -33);
  const [base, exponent] = [x, y].map((value) => f.builder.cast('fpext', value, wide.type));
  return f.builder.cast('fptrunc', positivePower(wide, base, exponent), f.type);
}

export function pow(f: Floats, x: Value, y: Value): Value {
  const { builder } = f;
  const base = f.call('fabs', x);
  const isOne = builder.or(f.is(base, 'oeq', 1), f.is(y, 'oeq', 0));
  const magnitude = f.select(
    builder.and(isOne, builder.or(f.is(y, 'ord', y), f.is(x, 'oeq', 1))),
    1,
    positivePower(f, base, y),
  );
  const isWhole = (value: Value): Value => f.is(f.call('trunc', value), 'oeq', value);
  const isOdd = builder.and(isWhole(y), builder.not(isWhole(f.mul(y, 0.5))));
  const isNegative = builder.and(f.is(x, 'olt', 0), f.is(x, 'one', Number.NEGATIVE_INFINITY));
  const signed = f.select(isOdd, f.call('copysign', magnitude, x), magnitude);
  return f.select(builder.and(isNegative, builder.not(isWhole(y))), Number.NaN, signed);
}
