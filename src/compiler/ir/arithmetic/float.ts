/**
 * IEEE 754 arithmetic on bit patterns, rounded to nearest with ties to even.
 *
 * A NaN result is the first NaN operand made quiet, or else the positive default NaN.
 */
import type { FloatPredicate } from '../opcodes';
import type { Dyadic, RoundingMode } from './dyadic';
import * as dyadic from './dyadic';
import { bitLength, saturate } from './integer';

export type IeeeFormat = 'half' | 'bfloat' | 'float' | 'double' | 'x86_fp80' | 'fp128';
export type { RoundingMode };

export interface FormatShape {
  readonly width: number;
  /** The bits of the significand after its leading one. */
  readonly fractionBits: number;
  /** Where the exponent starts: one bit higher in `x86_fp80`, which stores the leading bit. */
  readonly exponentShift: number;
  readonly bias: number;
  readonly signBit: bigint;
  readonly quietBit: bigint;
  readonly infinity: bigint;
  readonly defaultNaN: bigint;
}

function describeFormat(width: number, fractionBits: number, storesLeadingBit = false): FormatShape {
  const signBit = 1n << BigInt(width - 1);
  const quietBit = 1n << BigInt(fractionBits - 1);
  const infinity = signBit - 2n * quietBit;
  const exponentShift = fractionBits + Number(storesLeadingBit);
  const bias = 2 ** (width - exponentShift - 2) - 1;
  return { width, fractionBits, exponentShift, bias, signBit, quietBit, infinity, defaultNaN: infinity | quietBit };
}

export const formatShapes: Readonly<Record<IeeeFormat, FormatShape>> = {
  half: describeFormat(16, 10),
  bfloat: describeFormat(16, 7),
  float: describeFormat(32, 23),
  double: describeFormat(64, 52),
  x86_fp80: describeFormat(80, 63, true),
  fp128: describeFormat(128, 112),
};

/** Whether a JavaScript number holds each of its values. */
export const fitsDouble = (format: IeeeFormat): boolean => format !== 'x86_fp80' && format !== 'fp128';

export function isIeeeFormat(format: string): format is IeeeFormat {
  return Object.hasOwn(formatShapes, format);
}

function floatIsNegative(format: IeeeFormat, bits: bigint): boolean {
  return bits >= formatShapes[format].signBit;
}

export function floatAbs(format: IeeeFormat, bits: bigint): bigint {
  const { signBit } = formatShapes[format];
  return bits >= signBit ? bits - signBit : bits;
}

export function floatNeg(format: IeeeFormat, bits: bigint): bigint {
  return bits ^ formatShapes[format].signBit;
}

export function floatCopySign(format: IeeeFormat, magnitude: bigint, sign: bigint): bigint {
  return floatAbs(format, magnitude) | (sign & formatShapes[format].signBit);
}

export function floatIsNaN(format: IeeeFormat, bits: bigint): boolean {
  const magnitude = floatAbs(format, bits);
  // The x87 takes an exponent without the leading bit for a NaN too.
  if (format === 'x86_fp80' && magnitude >> 64n !== 0n && (magnitude & (1n << 63n)) === 0n) return true;
  return magnitude > formatShapes[format].infinity;
}

export function floatIsSignalling(format: IeeeFormat, bits: bigint): boolean {
  return floatIsNaN(format, bits) && (bits & formatShapes[format].quietBit) === 0n;
}

export function floatIsInfinite(format: IeeeFormat, bits: bigint): boolean {
  return floatAbs(format, bits) === formatShapes[format].infinity;
}

function unpack(format: IeeeFormat, bits: bigint): Dyadic {
  const { fractionBits, exponentShift, bias, quietBit } = formatShapes[format];
  const biased = Number(floatAbs(format, bits) >> BigInt(exponentShift));
  const magnitude = BigInt.asUintN(exponentShift, bits) | (biased === 0 ? 0n : 2n * quietBit);
  return {
    significand: floatIsNegative(format, bits) ? -magnitude : magnitude,
    exponent: Math.max(biased, 1) - bias - fractionBits,
  };
}

/** The float nearest to `significand * 2 ** exponent`, rounded once. Zero gives +0.0. */
function roundToFormat(format: IeeeFormat, significand: bigint, exponent: number): bigint {
  if (significand === 0n) return 0n;
  const { fractionBits, bias, signBit, infinity } = formatShapes[format];
  const magnitude = significand < 0n ? -significand : significand;
  const leading = Math.max(bitLength(magnitude) - 1 + exponent, 1 - bias);
  const dropped = BigInt(leading - fractionBits - exponent);
  let kept = magnitude >> dropped;
  if (dropped > 0n) {
    const rest = magnitude - (kept << dropped);
    const half = 1n << (dropped - 1n);
    if (rest > half || (rest === half && (kept & 1n) === 1n)) kept++;
  }
  // The hidden bit adds one to the exponent field, and so does a carry out of the rounding.
  let bits = (BigInt(leading + bias - 1) << BigInt(fractionBits)) + kept;
  if (format === 'x86_fp80' && bits >> 63n !== 0n)
    bits = ((bits >> 63n) << 64n) | (1n << 63n) | BigInt.asUintN(63, bits);
  return (bits < infinity ? bits : infinity) | (significand < 0n ? signBit : 0n);
}

const asDouble = new Float64Array(1);
const asDoubleBits = new BigUint64Array(asDouble.buffer);
const asSingle = new Float32Array(1);
const asSingleBits = new Uint32Array(asSingle.buffer);

/** Rounded, unless the format `fitsDouble`. A NaN loses its payload. */
export function floatToNumber(format: IeeeFormat, bits: bigint): number {
  if (format === 'double') {
    asDoubleBits[0] = bits;
    return asDouble[0];
  }
  if (!fitsDouble(format)) return floatToNumber('double', floatConvert(format, 'double', bits));
  if (format !== 'half') {
    asSingleBits[0] = format === 'float' ? Number(bits) : Number(bits) << 16;
    return asSingle[0];
  }
  if (floatIsNaN(format, bits)) return Number.NaN;
  const { significand, exponent } = unpack(format, floatAbs(format, bits));
  const magnitude = floatIsInfinite(format, bits) ? Infinity : Number(significand) * 2 ** exponent;
  return floatIsNegative(format, bits) ? -magnitude : magnitude;
}

export function floatFromNumber(format: IeeeFormat, value: number): bigint {
  if (Number.isNaN(value)) return formatShapes[format].defaultNaN;
  if (format === 'float') {
    asSingle[0] = value;
    return BigInt(asSingleBits[0]);
  }
  asDouble[0] = value;
  return format === 'double' ? asDoubleBits[0] : floatConvert('double', format, asDoubleBits[0]);
}

/** `fpext` and `fptrunc`. A NaN keeps its sign and the top of its payload, and becomes quiet. */
export function floatConvert(from: IeeeFormat, to: IeeeFormat, bits: bigint): bigint {
  const source = formatShapes[from];
  const target = formatShapes[to];
  const sign = floatIsNegative(from, bits) ? target.signBit : 0n;
  if (floatIsInfinite(from, bits)) return sign | target.infinity;
  if (floatIsNaN(from, bits)) {
    const payload = BigInt.asUintN(source.fractionBits, bits) << BigInt(target.fractionBits - source.fractionBits);
    return sign | target.defaultNaN | payload;
  }
  const { significand, exponent } = unpack(from, bits);
  return sign | roundToFormat(to, significand, exponent);
}

function propagateNaN(format: IeeeFormat, operands: readonly bigint[]): bigint {
  return (operands.find((bits) => floatIsNaN(format, bits)) ?? 0n) | formatShapes[format].defaultNaN;
}

export type FloatBinary = (format: IeeeFormat, a: bigint, b: bigint) => bigint;

/** A double has over twice the precision of the narrower formats, so rounding its result again is harmless. */
function inDoubles(compute: (a: number, b: number) => number): FloatBinary {
  return (format, a, b) => {
    const result = compute(floatToNumber(format, a), floatToNumber(format, b));
    return Number.isNaN(result) ? propagateNaN(format, [a, b]) : floatFromNumber(format, result);
  };
}

/** A finite number other than zero counts as 1 or -1. Where an operand is any other, these decide the result. */
function standIn(format: IeeeFormat, bits: bigint): number {
  if (floatIsNaN(format, bits)) return Number.NaN;
  const magnitude = floatIsInfinite(format, bits) ? Infinity : Number(floatAbs(format, bits) !== 0n);
  return floatIsNegative(format, bits) ? -magnitude : magnitude;
}

function fromResult(format: IeeeFormat, result: number, operands: readonly bigint[]): bigint {
  return Number.isNaN(result) ? propagateNaN(format, operands) : floatFromNumber(format, result);
}

function arithmetic(compute: (a: number, b: number) => number, exactly: (a: Dyadic, b: Dyadic) => Dyadic): FloatBinary {
  const narrow = inDoubles(compute);
  return (format, a, b) => {
    if (fitsDouble(format)) return narrow(format, a, b);
    const [x, y] = [standIn(format, a), standIn(format, b)];
    const rough = compute(x, y);
    if (Math.abs(x * y) !== 1) {
      if (Math.abs(rough) !== 1) return fromResult(format, rough, [a, b]);
      // The one ordinary operand comes through, as in `0 - b`.
      return floatCopySign(format, Math.abs(x) === 1 ? a : b, floatFromNumber(format, rough));
    }
    const { significand, exponent } = exactly(unpack(format, a), unpack(format, b));
    return significand === 0n ? floatFromNumber(format, rough) : roundToFormat(format, significand, exponent);
  };
}

export const floatAdd = arithmetic((a, b) => a + b, dyadic.sum);
export const floatSub = arithmetic((a, b) => a - b, dyadic.difference);
export const floatMul = arithmetic((a, b) => a * b, dyadic.product);
export const floatDiv = arithmetic((a, b) => a / b, dyadic.quotient);
export const floatRem = arithmetic((a, b) => a % b, dyadic.remainder);

/** An integer that is ordered as the float is, with both zeros at 0. */
function ordinal(format: IeeeFormat, bits: bigint): bigint {
  return floatIsNegative(format, bits) ? -floatAbs(format, bits) : bits;
}

/** A NaN wins, and -0.0 is below +0.0. */
function extremum(isMax: boolean): FloatBinary {
  return (format, a, b) => {
    const outcome = floatOutcome(format, a, b);
    if (outcome === FloatOutcome.unordered) return propagateNaN(format, [a, b]);
    if (outcome === FloatOutcome.equal) return isMax ? a & b : a | b;
    return (outcome === FloatOutcome.greater) === isMax ? a : b;
  };
}

export const floatMinimum = extremum(false);
export const floatMaximum = extremum(true);

function ignoringNaN(choose: FloatBinary): FloatBinary {
  return (format, a, b) => choose(format, floatIsNaN(format, a) ? b : a, floatIsNaN(format, b) ? a : b);
}

/** A number wins over a NaN, and -0.0 is below +0.0. */
export const floatMinNum = ignoringNaN(floatMinimum);
export const floatMaxNum = ignoringNaN(floatMaximum);

const squareRoot = inDoubles(Math.sqrt);

export function floatSqrt(format: IeeeFormat, a: bigint): bigint {
  if (fitsDouble(format)) return squareRoot(format, a, a);
  if (standIn(format, a) !== 1) return fromResult(format, Math.sqrt(standIn(format, a)), [a]);
  const { significand, exponent } = dyadic.squareRoot(unpack(format, a));
  return roundToFormat(format, significand, exponent);
}

/** `a * b + c`, rounded once. */
export function floatFma(format: IeeeFormat, a: bigint, b: bigint, c: bigint): bigint {
  const product = standIn(format, a) * standIn(format, b);
  const rough = product + standIn(format, c);
  if (!Number.isFinite(rough) || (product === 0 && rough === 0)) return fromResult(format, rough, [a, b, c]);
  const { significand, exponent } = dyadic.sum(dyadic.product(unpack(format, a), unpack(format, b)), unpack(format, c));
  return roundToFormat(format, significand, exponent);
}

/** A scaling past this takes every finite value to zero or to infinity. */
const MAX_SCALING = 2 ** 16;

/** `bits * 2 ** power`, rounded once. */
export function floatScale(format: IeeeFormat, bits: bigint, power: number): bigint {
  if (floatIsNaN(format, bits)) return propagateNaN(format, [bits]);
  if (floatIsInfinite(format, bits) || floatAbs(format, bits) === 0n) return bits;
  const { significand, exponent } = unpack(format, bits);
  return roundToFormat(format, significand, exponent + Math.max(-MAX_SCALING, Math.min(power, MAX_SCALING)));
}

/** Rounds to a whole number of the same format. */
export function floatRound(format: IeeeFormat, bits: bigint, mode: RoundingMode): bigint {
  if (floatIsNaN(format, bits)) return propagateNaN(format, [bits]);
  const whole = floatToInt(format, bits, mode);
  return whole === undefined ? bits : floatCopySign(format, intToFloat(format, whole), bits);
}

/** `value` is a mathematical integer, so it may be negative. */
export function intToFloat(format: IeeeFormat, value: bigint): bigint {
  const approximate = Number(value);
  return Number.isSafeInteger(approximate) ? floatFromNumber(format, approximate) : roundToFormat(format, value, 0);
}

/** The mathematical integer that the float rounds to. Undefined for a NaN or an infinity. */
export function floatToInt(format: IeeeFormat, bits: bigint, mode: RoundingMode = 'zero'): bigint | undefined {
  return Number.isFinite(standIn(format, bits)) ? dyadic.toInteger(unpack(format, bits), mode) : undefined;
}

/** The bits of the nearest integer of `width` bits. A NaN gives 0. */
export function floatToIntSaturating(
  format: IeeeFormat,
  bits: bigint,
  width: number,
  signed: boolean,
  mode: RoundingMode = 'zero',
): bigint {
  if (floatIsNaN(format, bits)) return 0n;
  const beyond = (floatIsNegative(format, bits) ? -1n : 1n) << BigInt(width);
  return saturate(width, floatToInt(format, bits, mode) ?? beyond, signed);
}

export const FloatOutcome = { equal: 1, greater: 2, less: 4, unordered: 8 } as const;

/** The outcomes for which each predicate holds. */
export const floatPredicateOutcomes: Readonly<Record<FloatPredicate, number>> = {
  false: 0,
  oeq: 1,
  ogt: 2,
  oge: 3,
  olt: 4,
  ole: 5,
  one: 6,
  ord: 7,
  uno: 8,
  ueq: 9,
  ugt: 10,
  uge: 11,
  ult: 12,
  ule: 13,
  une: 14,
  true: 15,
};

export function floatOutcome(format: IeeeFormat, a: bigint, b: bigint): number {
  if (floatIsNaN(format, a) || floatIsNaN(format, b)) return FloatOutcome.unordered;
  const [x, y] = [ordinal(format, a), ordinal(format, b)];
  return x === y ? FloatOutcome.equal : x > y ? FloatOutcome.greater : FloatOutcome.less;
}

export function floatCompare(predicate: FloatPredicate, format: IeeeFormat, a: bigint, b: bigint): boolean {
  return (floatPredicateOutcomes[predicate] & floatOutcome(format, a, b)) !== 0;
}

/** The one bit that `llvm.is.fpclass` tests for this value. */
export function floatClass(format: IeeeFormat, bits: bigint): number {
  if (floatIsNaN(format, bits)) return floatIsSignalling(format, bits) ? 1 : 2;
  const { infinity, quietBit } = formatShapes[format];
  const magnitude = floatAbs(format, bits);
  // Zero, subnormal, normal and infinite fan out from the middle of the mask.
  const rank = [0n, 2n * quietBit - 1n, infinity - 1n, infinity].findIndex((limit) => magnitude <= limit);
  return 1 << (floatIsNegative(format, bits) ? 5 - rank : 6 + rank);
}

/**
 * A result in another rounding mode than the default. `nearest` is what that gives, and `exactly` computes the true
 * result from `inputs`, which have the format `from`.
 */
export function floatRoundedBy(
  mode: RoundingMode,
  format: IeeeFormat,
  nearest: bigint,
  exactly: (...inputs: Dyadic[]) => Dyadic | undefined,
  inputs: readonly bigint[] = [],
  from = format,
): bigint {
  const isNumber = (bits: bigint): boolean => !floatIsNaN(from, bits) && !floatIsInfinite(from, bits);
  if (mode === 'even' || floatIsNaN(format, nearest) || !inputs.every(isNumber)) return nearest;
  const exact = exactly(...inputs.map((bits) => unpack(from, bits)));
  if (!exact) return nearest;
  const isNegative = exact.significand < 0n;
  const excess = floatIsInfinite(format, nearest)
    ? exact.significand
    : dyadic.difference(unpack(format, nearest), exact).significand;
  const isOutwards = mode === (isNegative ? 'down' : 'up');
  return excess === 0n || isOutwards === (excess < 0n === isNegative) ? nearest : nearest + (isOutwards ? 1n : -1n);
}
