/** What each operation computes, on one value or in each lane. Its name is the one after the dot. */

import {
  countLeadingZeros,
  countOnes,
  countTrailingZeros,
  floatAbs,
  floatAdd,
  floatCompare,
  floatConvert,
  floatCopySign,
  floatDiv,
  floatMaximum,
  floatMinimum,
  floatMul,
  floatNeg,
  floatRound,
  floatSqrt,
  floatSub,
  floatToIntSaturating,
  funnelShiftLeft,
  funnelShiftRight,
  type IeeeFormat,
  intCompare,
  interpret,
  intToFloat,
  minValue,
  type RoundingMode,
  saturate,
  toSigned,
} from '../../../ir/arithmetic';
import type { FloatPredicate, IntPredicate } from '../../../ir/opcodes';
import { greatest, least } from '../../semantics';

export interface Meaning {
  /** Goes before a noun for the operands. */
  readonly verb: string;
  readonly arity: 1 | 2;
  /** A compare gives 1, or a lane of ones. */
  readonly isTest?: boolean;
  /** Undefined if it traps. */
  compute(bits: number, a: bigint, b: bigint): bigint | undefined;
}

type Compute = Meaning['compute'];
export const formatOf = (bits: number): IeeeFormat => (bits === 32 ? 'float' : 'double');
const unary = (verb: string, compute: Compute): Meaning => ({ verb, arity: 1, compute });
const binary = (verb: string, compute: Compute): Meaning => ({ verb, arity: 2, compute });
const distance = (bits: number, b: bigint): bigint => b & BigInt(bits - 1);

/** Each is given signed numbers if its name ends in `_s`. */
const onIntegers: Readonly<Record<string, Meaning>> = {
  add: binary('Adds', (_, a, b) => a + b),
  sub: binary('Subtracts', (_, a, b) => a - b),
  mul: binary('Multiplies', (_, a, b) => a * b),
  div: binary('Divides', (bits, a, b) => (b === 0n || (b === -1n && a === minValue(bits, true)) ? undefined : a / b)),
  rem: binary('Gives the remainder of', (_, a, b) => (b === 0n ? undefined : a % b)),
  and: binary('Keeps the common bits of', (_, a, b) => a & b),
  andnot: binary('Clears the bits of the second in the first, of two', (_, a, b) => a & ~b),
  or: binary('Merges the bits of', (_, a, b) => a | b),
  xor: binary('Keeps the differing bits of', (_, a, b) => a ^ b),
  not: unary('Inverts the bits of', (_, a) => ~a),
  shl: binary('Shifts left', (bits, a, b) => a << distance(bits, b)),
  shr: binary('Shifts right', (bits, a, b) => a >> distance(bits, b)),
  rotl: binary('Rotates left', (bits, a, b) => funnelShiftLeft(bits, a, a, b)),
  rotr: binary('Rotates right', (bits, a, b) => funnelShiftRight(bits, a, a, b)),
  clz: unary('Counts the leading zeros of', (bits, a) => BigInt(countLeadingZeros(bits, a))),
  ctz: unary('Counts the trailing zeros of', (bits, a) => BigInt(countTrailingZeros(bits, a))),
  popcnt: unary('Counts the ones in', (_, a) => BigInt(countOnes(a))),
  neg: unary('Negates', (_, a) => -a),
  abs: unary('Takes the magnitude of', (bits, a) => greatest(toSigned(bits, a), -toSigned(bits, a))),
  min: binary('Keeps the lesser of', (_, a, b) => least(a, b)),
  max: binary('Keeps the greater of', (_, a, b) => greatest(a, b)),
  avgr: binary('Averages, rounding halves up,', (_, a, b) => (a + b + 1n) >> 1n),
  add_sat: binary('Adds, saturating,', (_, a, b) => a + b),
  sub_sat: binary('Subtracts, saturating,', (_, a, b) => a - b),
  q15mulr_sat: binary('Multiplies as fractions, rounding and saturating,', (_, a, b) => (a * b + 0x4000n) >> 15n),
  eqz: { ...unary('Tests for zero in', (_, a) => BigInt(a === 0n)), isTest: true },
  extend8: unary('Extends the low byte of', (_, a) => BigInt.asIntN(8, a)),
  extend16: unary('Extends the low 16 bits of', (_, a) => BigInt.asIntN(16, a)),
  extend32: unary('Extends the low 32 bits of', (_, a) => BigInt.asIntN(32, a)),
};

const ofFloat = (verb: string, compute: (format: IeeeFormat, a: bigint) => bigint): Meaning =>
  unary(verb, (bits, a) => compute(formatOf(bits), a));
const ofFloats = (verb: string, compute: (format: IeeeFormat, a: bigint, b: bigint) => bigint): Meaning =>
  binary(verb, (bits, a, b) => compute(formatOf(bits), a, b));
const rounding = (how: string, mode: RoundingMode): Meaning =>
  ofFloat(`Rounds ${how}`, (format, a) => floatRound(format, a, mode));

const onFloats: Readonly<Record<string, Meaning>> = {
  add: ofFloats('Adds', floatAdd),
  sub: ofFloats('Subtracts', floatSub),
  mul: ofFloats('Multiplies', floatMul),
  div: ofFloats('Divides', floatDiv),
  min: ofFloats('Keeps the lesser, or a NaN, of', floatMinimum),
  max: ofFloats('Keeps the greater, or a NaN, of', floatMaximum),
  pmin: ofFloats('Computes b < a ? b : a, of', (format, a, b) => (floatCompare('olt', format, b, a) ? b : a)),
  pmax: ofFloats('Computes a < b ? b : a, of', (format, a, b) => (floatCompare('olt', format, a, b) ? b : a)),
  copysign: ofFloats('Gives the first the sign of the second, of two', floatCopySign),
  abs: ofFloat('Clears the sign of', floatAbs),
  neg: ofFloat('Negates', floatNeg),
  sqrt: ofFloat('Takes the square root of', floatSqrt),
  ceil: rounding('up', 'up'),
  floor: rounding('down', 'down'),
  trunc: rounding('towards zero', 'zero'),
  nearest: rounding('to the nearest whole number', 'even'),
};

const relations: Readonly<Record<string, string>> = {
  eq: 'equal to',
  ne: 'unlike',
  lt: 'less than',
  le: 'at most',
  gt: 'greater than',
  ge: 'at least',
};

function test(relation: string, isFloat: boolean, sign: string): Meaning {
  const holds = (bits: number, a: bigint, b: bigint): boolean =>
    isFloat
      ? floatCompare(`${relation === 'ne' ? 'u' : 'o'}${relation}` as FloatPredicate, formatOf(bits), a, b)
      : intCompare((sign + relation) as IntPredicate, bits, a, b);
  return {
    ...binary(`Tests whether the first is ${relations[relation]} the second, of two`, (bits, a, b) =>
      BigInt(holds(bits, a, b)),
    ),
    isTest: true,
  };
}

/** Its `compute` takes unsigned bits. Undefined for a name that is no such operation. */
export function meaningOf(name: string, isFloat: boolean): Meaning | undefined {
  const [, stem, sign = ''] = /^(.*?)(?:_([su]))?$/.exec(name) as string[];
  if (stem in relations) return test(stem, isFloat, sign);
  const own = (isFloat ? onFloats : onIntegers)[stem];
  if (!own || !sign) return own;
  const isSigned = sign === 's';
  return {
    ...own,
    verb: `${own.verb} ${isSigned ? 'signed' : 'unsigned'}`,
    compute(bits, a, b) {
      const result = own.compute(bits, interpret(bits, a, isSigned), interpret(bits, b, isSigned));
      return stem.endsWith('_sat') ? saturate(bits, result as bigint, isSigned) : result;
    },
  };
}

/** A conversion of one value or lane, by the first word of its name. */
export function convert(how: string, value: bigint, from: number, to: number, isSigned: boolean): bigint {
  if (how === 'convert') return intToFloat(formatOf(to), interpret(from, value, isSigned));
  if (how === 'demote' || how === 'promote') return floatConvert(formatOf(from), formatOf(to), value);
  if (how !== 'trunc') return interpret(from, value, isSigned);
  return floatToIntSaturating(formatOf(from), value, to, isSigned);
}
