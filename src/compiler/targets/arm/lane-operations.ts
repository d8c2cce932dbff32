/** What arithmetic does to one lane. The scalar, NEON and SVE forms of an instruction share it. */
import { saturate } from '../../codegen/lanes';
import {
  countLeadingZeros,
  countOnes,
  type FloatBinary,
  floatAbs,
  floatAdd,
  floatCompare,
  floatDiv,
  floatFma,
  floatIsInfinite,
  floatIsNaN,
  floatIsSignalling,
  floatMaximum,
  floatMinimum,
  floatMul,
  floatNeg,
  floatRound,
  floatSqrt,
  floatSub,
  floatToIntSaturating,
  formatShapes,
  intToFloat,
  type RoundingMode,
  reversePieces,
} from '../../ir/arithmetic';
import type { FloatPredicate } from '../../ir/opcodes';
import { greatest, least } from '../semantics';
import { formatOf } from './encodings';
import type { Size } from './sizes';

export interface LaneOperation {
  /** A sentence without its full stop. */
  readonly doc: string;
  /** Bits of the inputs above `size` are ignored, and those of the result are for the caller to cut. */
  compute(size: Size, a: bigint, b: bigint): bigint;
}

type Compute = (a: bigint, b: bigint, size: Size) => bigint;

export const signed = (doc: string, compute: Compute): LaneOperation => ({
  doc,
  compute: (size, a, b = 0n) => compute(BigInt.asIntN(size, a), BigInt.asIntN(size, b), size),
});
export const unsigned = (doc: string, compute: Compute): LaneOperation => ({
  doc,
  compute: (size, a, b = 0n) => compute(BigInt.asUintN(size, a), BigInt.asUintN(size, b), size),
});

const distance: Compute = (a, b) => (a > b ? a - b : b - a);
const quotient: Compute = (a, b) => (b === 0n ? 0n : a / b);
const highProduct: Compute = (a, b, size) => (a * b) >> BigInt(size);
const shiftByByte: Compute = (a, b) => a << BigInt.asIntN(8, b);
const capped = (amount: bigint, size: Size): bigint => least(BigInt.asUintN(size, amount), BigInt(size));
export const clampSigned = (bits: Size, value: bigint): bigint => saturate({ bits, signed: true }, value);
export const clampUnsigned = (bits: Size, value: bigint): bigint => saturate({ bits, signed: false }, value);

export const intOperations = {
  add: unsigned('Adds', (a, b) => a + b),
  sub: unsigned('Subtracts', (a, b) => a - b),
  mul: unsigned('Multiplies, keeping the low half of the product', (a, b) => a * b),
  smulh: signed('Multiplies signed integers, keeping the high half of the product', highProduct),
  umulh: unsigned('Multiplies unsigned integers, keeping the high half of the product', highProduct),
  sdiv: signed('Divides signed integers, giving 0 for a divisor of 0', quotient),
  udiv: unsigned('Divides unsigned integers, giving 0 for a divisor of 0', quotient),
  and: unsigned('Keeps the bits that are set in both operands', (a, b) => a & b),
  orr: unsigned('Sets the bits that are set in either operand', (a, b) => a | b),
  eor: unsigned('Sets the bits in which the operands differ', (a, b) => a ^ b),
  bic: unsigned('Clears the bits that are set in the second operand', (a, b) => a & ~b),
  orn: unsigned('Sets the bits that are clear in the second operand', (a, b) => a | ~b),
  eon: unsigned('Sets the bits in which the operands agree', (a, b) => a ^ ~b),
  lsl: unsigned('Shifts left', (a, b, size) => a << capped(b, size)),
  lsr: unsigned('Shifts right, bringing in zeros', (a, b, size) => a >> capped(b, size)),
  asr: signed('Shifts right, bringing in copies of the sign', (a, b, size) => a >> capped(b, size)),
  ror: unsigned('Rotates right', (a, b, size) => (a | (a << BigInt(size))) >> (b % BigInt(size))),
  sshl: signed('Shifts signed integers left, or right for a negative amount', shiftByByte),
  ushl: unsigned('Shifts unsigned integers left, or right for a negative amount', shiftByByte),
  smin: signed('Takes the smaller signed integer', least),
  smax: signed('Takes the larger signed integer', greatest),
  umin: unsigned('Takes the smaller unsigned integer', least),
  umax: unsigned('Takes the larger unsigned integer', greatest),
  sabd: signed('Takes the absolute difference of signed integers', distance),
  uabd: unsigned('Takes the absolute difference of unsigned integers', distance),
  shadd: signed('Averages signed integers, rounding halves down', (a, b) => (a + b) >> 1n),
  uhadd: unsigned('Averages unsigned integers, rounding halves down', (a, b) => (a + b) >> 1n),
  srhadd: signed('Averages signed integers, rounding halves up', (a, b) => (a + b + 1n) >> 1n),
  urhadd: unsigned('Averages unsigned integers, rounding halves up', (a, b) => (a + b + 1n) >> 1n),
  sqadd: signed('Adds signed integers, saturating', (a, b, size) => clampSigned(size, a + b)),
  uqadd: unsigned('Adds unsigned integers, saturating', (a, b, size) => clampUnsigned(size, a + b)),
  sqsub: signed('Subtracts signed integers, saturating', (a, b, size) => clampSigned(size, a - b)),
  uqsub: unsigned('Subtracts unsigned integers, stopping at zero', (a, b, size) => clampUnsigned(size, a - b)),

  neg: unsigned('Negates', (a) => -a),
  abs: signed('Takes the absolute value', (a) => (a < 0n ? -a : a)),
  mvn: unsigned('Inverts every bit', (a) => ~a),
  clz: unsigned('Counts the leading zero bits', (a, _, size) => BigInt(countLeadingZeros(size, a))),
  cnt: unsigned('Counts the bits that are set', (a) => BigInt(countOnes(a))),
  rbit: unsigned('Reverses the order of the bits', (a, _, size) => reversePieces(size, a, 1)),
  rev: unsigned('Reverses the order of the bytes', (a, _, size) => reversePieces(size, a, 8)),
} as const;

/** The NaN that an operation gives for these inputs: a signalling one wins, then the first. */
export function inputNaN(size: Size, inputs: readonly bigint[]): bigint | undefined {
  const format = formatOf(size);
  const nan = inputs.find((bits) => floatIsSignalling(format, bits)) ?? inputs.find((bits) => floatIsNaN(format, bits));
  return nan === undefined ? undefined : nan | formatShapes[format].quietBit;
}

const isQuietNaN = (size: Size, bits: bigint): boolean =>
  floatIsNaN(formatOf(size), bits) && !floatIsSignalling(formatOf(size), bits);

const arithmetic = (doc: string, compute: FloatBinary): LaneOperation =>
  unsigned(doc, (a, b, size) => inputNaN(size, [a, b]) ?? compute(formatOf(size), a, b));

const preferringNumbers = (doc: string, compute: FloatBinary): LaneOperation =>
  unsigned(doc, (a, b, size) => {
    if (isQuietNaN(size, a) && !floatIsNaN(formatOf(size), b)) return b;
    if (isQuietNaN(size, b) && !floatIsNaN(formatOf(size), a)) return a;
    return inputNaN(size, [a, b]) ?? compute(formatOf(size), a, b);
  });

const roundingWords: Readonly<Record<RoundingMode, string>> = {
  down: 'downwards',
  up: 'upwards',
  zero: 'towards zero',
  away: 'with ties away from zero',
  even: 'with ties to even',
};

const rounding = (mode: RoundingMode, how = roundingWords[mode]): LaneOperation =>
  unsigned(`Rounds to a whole number, ${how}`, (a, _, size) => floatRound(formatOf(size), a, mode));

export const floatBinaries = {
  fadd: arithmetic('Adds floats', floatAdd),
  fsub: arithmetic('Subtracts floats', floatSub),
  fmul: arithmetic('Multiplies floats', floatMul),
  fdiv: arithmetic('Divides floats', floatDiv),
  fabd: unsigned('Takes the absolute difference of floats', (a, b, size) =>
    floatAbs(formatOf(size), inputNaN(size, [a, b]) ?? floatSub(formatOf(size), a, b)),
  ),
  fminnm: preferringNumbers('Takes the smaller float, preferring a number to a quiet NaN', floatMinimum),
  fmaxnm: preferringNumbers('Takes the larger float, preferring a number to a quiet NaN', floatMaximum),
  fmin: arithmetic('Takes the smaller float, or NaN if either is one', floatMinimum),
  fmax: arithmetic('Takes the larger float, or NaN if either is one', floatMaximum),
} as const;

export const floatUnaries = {
  fneg: unsigned('Flips the sign of a float', (a, _, size) => floatNeg(formatOf(size), a)),
  fabs: unsigned('Clears the sign of a float', (a, _, size) => floatAbs(formatOf(size), a)),
  fsqrt: unsigned('Takes the square root', (a, _, size) => floatSqrt(formatOf(size), a)),
  frintm: rounding('down'),
  frintp: rounding('up'),
  frintz: rounding('zero'),
  frinta: rounding('away'),
  frintn: rounding('even'),
  frinti: rounding('even', 'by the current rounding mode, which at first takes ties to even'),
} as const;

export interface Conversion {
  readonly doc: string;
  convert(from: Size, to: Size, a: bigint): bigint;
}

export const toInteger = (isSigned: boolean, mode: RoundingMode = 'zero'): Conversion => ({
  doc: `Converts a float to ${isSigned ? 'a signed' : 'an unsigned'} integer, rounding ${roundingWords[mode]} and saturating`,
  convert: (from, to, a) => floatToIntSaturating(formatOf(from), BigInt.asUintN(from, a), to, isSigned, mode),
});

export const conversions = {
  scvtf: {
    doc: 'Converts a signed integer to a float',
    convert: (from, to, a) => intToFloat(formatOf(to), BigInt.asIntN(from, a)),
  },
  ucvtf: {
    doc: 'Converts an unsigned integer to a float',
    convert: (from, to, a) => intToFloat(formatOf(to), BigInt.asUintN(from, a)),
  },
  fcvtzs: toInteger(true),
  fcvtzu: toInteger(false),
} as const satisfies Record<string, Conversion>;

/** `addend + a * b`, rounded once. Any negation happens first, so it shows in a NaN's sign. */
export function fusedMultiplyAdd(
  size: Size,
  inputs: readonly [addend: bigint, a: bigint, b: bigint],
  negate: { readonly addend?: boolean; readonly product?: boolean },
): bigint {
  const format = formatOf(size);
  const negations = [negate.addend, negate.product, false];
  const [addend, a, b] = inputs.map((input, index) => {
    const bits = BigInt.asUintN(size, input);
    return negations[index] ? floatNeg(format, bits) : bits;
  });
  const isInvalid =
    [a, b].some((bits) => floatIsInfinite(format, bits)) && floatAbs(format, a) * floatAbs(format, b) === 0n;
  if (isInvalid && isQuietNaN(size, addend)) return formatShapes[format].defaultNaN;
  return inputNaN(size, [addend, a, b]) ?? floatFma(format, a, b, addend);
}

const test = (holds: boolean): bigint => (holds ? -1n : 0n);

/** By condition. Each gives all ones or zero. `doc` finishes "where the first operand is …". */
export const intTests = {
  eq: unsigned('equal to the second', (a, b) => test(a === b)),
  ne: unsigned('not equal to the second', (a, b) => test(a !== b)),
  gt: signed('greater than the second, as signed integers', (a, b) => test(a > b)),
  ge: signed('at least the second, as signed integers', (a, b) => test(a >= b)),
  lt: signed('less than the second, as signed integers', (a, b) => test(a < b)),
  le: signed('at most the second, as signed integers', (a, b) => test(a <= b)),
  hi: unsigned('greater than the second, as unsigned integers', (a, b) => test(a > b)),
  hs: unsigned('at least the second, as unsigned integers', (a, b) => test(a >= b)),
  lo: unsigned('less than the second, as unsigned integers', (a, b) => test(a < b)),
  ls: unsigned('at most the second, as unsigned integers', (a, b) => test(a <= b)),
  tst: unsigned('sharing a set bit with the second', (a, b) => test((a & b) !== 0n)),
} as const;

export const floatTest = (doc: string, predicate: FloatPredicate): LaneOperation =>
  unsigned(`${doc}, as floats`, (a, b, size) => test(floatCompare(predicate, formatOf(size), a, b)));

export const floatTests = {
  eq: floatTest('equal to the second', 'oeq'),
  ne: floatTest('not equal to the second', 'une'),
  gt: floatTest('greater than the second', 'ogt'),
  ge: floatTest('at least the second', 'oge'),
  lt: floatTest('less than the second', 'olt'),
  le: floatTest('at most the second', 'ole'),
  uo: floatTest('unordered with the second', 'uno'),
} as const;
