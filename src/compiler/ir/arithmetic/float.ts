/**
 * IEEE 754 arithmetic on bit patterns, rounded to nearest with ties to even.
 *
 * A NaN result is the first NaN operand made quiet, or else the positive default NaN.
 */
import type { FloatPredicate } from '../opcodes';
import { bitLength, saturate } from './integer';

export type IeeeFormat = 'half' | 'bfloat' | 'float' | 'double';
export type RoundingMode = 'down' | 'up' | 'zero' | 'even' | 'away';

export interface FormatShape {
  readonly width: number;
  /** The stored bits of the significand. */
  readonly fractionBits: number;
  readonly bias: number;
  readonly signBit: bigint;
  readonly quietBit: bigint;
  readonly infinity: bigint;
  readonly defaultNaN: bigint;
}

function describeFormat(width: number, fractionBits: number): FormatShape {
  const signBit = 1n << BigInt(width - 1);
  const quietBit = 1n << BigInt(fractionBits - 1);
  const infinity = signBit - 2n * quietBit;
  const bias = 2 ** (width - fractionBits - 2) - 1;
  return { width, fractionBits, bias, signBit, quietBit, infinity, defaultNaN: infinity | quietBit };
}

export const formatShapes: Readonly<Record<IeeeFormat, FormatShape>> = {
  half: describeFormat(16, 10),
  bfloat: describeFormat(16, 7),
  float: describeFormat(32, 23),
  double: describeFormat(64, 52),
};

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
  return floatAbs(format, bits) > formatShapes[format].infinity;
}

export function floatIsSignalling(format: IeeeFormat, bits: bigint): boolean {
  return floatIsNaN(format, bits) && (bits & formatShapes[format].quietBit) === 0n;
}

export function floatIsInfinite(format: IeeeFormat, bits: bigint): boolean {
  return floatAbs(format, bits) === formatShapes[format].infinity;
}

/** A finite value is exactly `significand * 2 ** exponent`. The significand carries the sign. */
function unpack(format: IeeeFormat, bits: bigint): { significand: bigint; exponent: number } {
  const { fractionBits, bias, quietBit } = formatShapes[format];
  const biased = Number(floatAbs(format, bits) >> BigInt(fractionBits));
  const magnitude = BigInt.asUintN(fractionBits, bits) + (biased === 0 ? 0n : 2n * quietBit);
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
  const bits = (BigInt(leading + bias - 1) << BigInt(fractionBits)) + kept;
  return (bits < infinity ? bits : infinity) | (significand < 0n ? signBit : 0n);
}

const asDouble = new Float64Array(1);
const asDoubleBits = new BigUint64Array(asDouble.buffer);
const asSingle = new Float32Array(1);
const asSingleBits = new Uint32Array(asSingle.buffer);

/** Exact, since a double holds every value of every format. A NaN loses its payload. */
export function floatToNumber(format: IeeeFormat, bits: bigint): number {
  if (format === 'double') {
    asDoubleBits[0] = bits;
    return asDouble[0];
  }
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
  const { quietBit, defaultNaN } = formatShapes[format];
  return (operands.find((bits) => floatIsNaN(format, bits)) ?? defaultNaN) | quietBit;
}

export type FloatBinary = (format: IeeeFormat, a: bigint, b: bigint) => bigint;

/** A double has over twice the precision of the narrower formats, so rounding its result again is harmless. */
function inDoubles(compute: (a: number, b: number) => number): FloatBinary {
  return (format, a, b) => {
    const result = compute(floatToNumber(format, a), floatToNumber(format, b));
    return Number.isNaN(result) ? propagateNaN(format, [a, b]) : floatFromNumber(format, result);
  };
}

export const floatAdd = inDoubles((a, b) => a + b);
export const floatSub = inDoubles((a, b) => a - b);
export const floatMul = inDoubles((a, b) => a * b);
export const floatDiv = inDoubles((a, b) => a / b);
export const floatRem = inDoubles((a, b) => a % b);
/** A NaN wins, and -0.0 is below +0.0. */
export const floatMinimum = inDoubles(Math.min);
export const floatMaximum = inDoubles(Math.max);

function ignoringNaN(choose: FloatBinary): FloatBinary {
  return (format, a, b) => choose(format, floatIsNaN(format, a) ? b : a, floatIsNaN(format, b) ? a : b);
}

/** A number wins over a NaN, and -0.0 is below +0.0. */
export const floatMinNum = ignoringNaN(floatMinimum);
export const floatMaxNum = ignoringNaN(floatMaximum);

const squareRoot = inDoubles(Math.sqrt);

export function floatSqrt(format: IeeeFormat, a: bigint): bigint {
  return squareRoot(format, a, a);
}

/** `a * b + c`, rounded once. */
export function floatFma(format: IeeeFormat, a: bigint, b: bigint, c: bigint): bigint {
  const x = floatToNumber(format, a);
  const y = floatToNumber(format, b);
  const z = floatToNumber(format, c);
  if (x === 0 || y === 0 || !Number.isFinite(x) || !Number.isFinite(y) || Number.isNaN(z)) {
    const result = x * y + z;
    return Number.isNaN(result) ? propagateNaN(format, [a, b, c]) : floatFromNumber(format, result);
  }
  if (!Number.isFinite(z)) return c;
  const left = unpack(format, a);
  const right = unpack(format, b);
  const addend = unpack(format, c);
  const productExponent = left.exponent + right.exponent;
  const exponent = Math.min(productExponent, addend.exponent);
  const product = (left.significand * right.significand) << BigInt(productExponent - exponent);
  return roundToFormat(format, product + (addend.significand << BigInt(addend.exponent - exponent)), exponent);
}

/** A scaling past this takes every finite value to zero or to infinity. */
const MAX_SCALING = 4096;

/** `bits * 2 ** power`, rounded once. */
export function floatScale(format: IeeeFormat, bits: bigint, power: number): bigint {
  if (floatIsNaN(format, bits)) return propagateNaN(format, [bits]);
  if (floatIsInfinite(format, bits) || floatAbs(format, bits) === 0n) return bits;
  const { significand, exponent } = unpack(format, bits);
  return roundToFormat(format, significand, exponent + Math.max(-MAX_SCALING, Math.min(power, MAX_SCALING)));
}

function roundNumber(value: number, mode: RoundingMode): number {
  if (mode === 'down') return Math.floor(value);
  if (mode === 'up') return Math.ceil(value);
  const whole = Math.trunc(value);
  const rest = Math.abs(value - whole);
  const outwards = mode !== 'zero' && (rest > 0.5 || (rest === 0.5 && (mode === 'away' || whole % 2 !== 0)));
  return outwards ? whole + Math.sign(value) : whole;
}

/** Rounds to a whole number of the same format. */
export function floatRound(format: IeeeFormat, bits: bigint, mode: RoundingMode): bigint {
  if (floatIsNaN(format, bits)) return propagateNaN(format, [bits]);
  return floatFromNumber(format, roundNumber(floatToNumber(format, bits), mode));
}

/** `value` is a mathematical integer, so it may be negative. */
export function intToFloat(format: IeeeFormat, value: bigint): bigint {
  const approximate = Number(value);
  return Number.isSafeInteger(approximate) ? floatFromNumber(format, approximate) : roundToFormat(format, value, 0);
}

/** The mathematical integer that the float rounds to. Undefined for a NaN or an infinity. */
export function floatToInt(format: IeeeFormat, bits: bigint, mode: RoundingMode = 'zero'): bigint | undefined {
  const value = floatToNumber(format, bits);
  return Number.isFinite(value) ? BigInt(roundNumber(value, mode)) : undefined;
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
  const x = floatToNumber(format, a);
  const y = floatToNumber(format, b);
  if (x === y) return FloatOutcome.equal;
  if (x > y) return FloatOutcome.greater;
  return x < y ? FloatOutcome.less : FloatOutcome.unordered;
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
