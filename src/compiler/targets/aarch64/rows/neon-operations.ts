/** What the instructions that only intrinsics reach do to one lane. */
import {
  countLeadingZeros,
  floatAbs,
  floatFma,
  floatFromNumber,
  floatIsInfinite,
  floatMul,
  floatNeg,
  floatScale,
  floatToNumber,
  formatShapes,
} from '../../../ir/arithmetic';
import { range } from '../../../ir/lists';
import { formatOf } from '../../arm/encodings';
import {
  type Conversion,
  clampSigned,
  clampUnsigned,
  conversions,
  floatTests,
  inputNaN,
  type LaneOperation,
  signed,
  toInteger,
  unsigned,
} from '../../arm/lane-operations';
import type { Size } from '../../arm/sizes';

/** To the left, or for a negative amount to the right with the last bit that is lost added back. */
export const roundedShift = (a: bigint, amount: bigint): bigint => ((a << (amount + 1n)) + 1n) >> 1n;

function shift(isSigned: boolean, saturates: boolean, rounds: boolean): LaneOperation {
  const left = `Shifts ${isSigned ? 'signed' : 'unsigned'} integers left${saturates ? ', saturating' : ''}`;
  return (isSigned ? signed : unsigned)(
    `${left}, or right${rounds ? ' with rounding' : ''} for a negative amount`,
    (a, b, size) => {
      const exact = rounds ? roundedShift(a, BigInt.asIntN(8, b)) : a << BigInt.asIntN(8, b);
      return saturates ? (isSigned ? clampSigned : clampUnsigned)(size, exact) : exact;
    },
  );
}

const doubledHigh = (rounds: boolean): LaneOperation =>
  signed(`Multiplies signed fractions, ${rounds ? 'rounding' : 'truncating'} and saturating`, (a, b, size) =>
    clampSigned(size, (2n * a * b + (rounds ? 1n << BigInt(size - 1) : 0n)) >> BigInt(size)),
  );

export const carrylessProduct = (a: bigint, b: bigint): bigint =>
  range(8).reduce((sum, bit) => sum ^ (a * (b & (1n << BigInt(bit)))), 0n);

/** The manual's tables, which go by the first nine bits of a fraction and give nine. */
const reciprocalOf = (top: number): number => Math.round(2 ** 18 / (2 * top + 1));
const reciprocalRootOf = (top: number): number =>
  Math.round(2 ** 13 / Math.sqrt(top < 256 ? 2 * top + 1 : 2 * (top | 1)));

const fixedPointEstimate = (what: string, least: number, table: (top: number) => number): LaneOperation =>
  unsigned(`Estimates the ${what} of an unsigned fraction to eight bits`, (a) =>
    a >> 23n < least ? -1n : BigInt(table(Number(a >> 23n))) << 23n,
  );

export const moreIntOperations = {
  shsub: signed('Halves the difference of signed integers', (a, b) => (a - b) >> 1n),
  uhsub: unsigned('Halves the difference of unsigned integers', (a, b) => (a - b) >> 1n),
  srshl: shift(true, false, true),
  urshl: shift(false, false, true),
  sqshl: shift(true, true, false),
  uqshl: shift(false, true, false),
  sqrshl: shift(true, true, true),
  uqrshl: shift(false, true, true),
  sqdmulh: doubledHigh(false),
  sqrdmulh: doubledHigh(true),
  pmul: unsigned('Multiplies polynomials over two elements, without carries', carrylessProduct),
  suqadd: signed('Adds an unsigned integer to the signed destination, saturating', (a, b, size) =>
    clampSigned(size, a + BigInt.asUintN(size, b)),
  ),
  usqadd: unsigned('Adds a signed integer to the unsigned destination, saturating', (a, b, size) =>
    clampUnsigned(size, a + BigInt.asIntN(size, b)),
  ),
  sqabs: signed('Takes the absolute value, saturating', (a, _, size) => clampSigned(size, a < 0n ? -a : a)),
  sqneg: signed('Negates, saturating', (a, _, size) => clampSigned(size, -a)),
  cls: signed('Counts the bits after the sign that are equal to it', (a, _, size) =>
    BigInt(countLeadingZeros(size, a < 0n ? ~a : a) - 1),
  ),
  urecpe: fixedPointEstimate('reciprocal', 256, reciprocalOf),
  ursqrte: fixedPointEstimate('reciprocal square root', 128, reciprocalRootOf),
};

/** A positive finite float is at least `top` × 2 to the power of `exponent`, where `top` has nine bits. */
function leadingBits(size: Size, magnitude: bigint): { top: number; exponent: number } {
  const { fractionBits, bias, quietBit } = formatShapes[formatOf(size)];
  const biased = Number(magnitude >> BigInt(fractionBits));
  const significand = BigInt.asUintN(fractionBits, magnitude) + (biased > 0 ? 2n * quietBit : 0n);
  const dropped = size - countLeadingZeros(size, significand) - 9;
  return { top: Number(significand >> BigInt(dropped)), exponent: Math.max(biased, 1) - bias - fractionBits + dropped };
}

/** `exact` serves for what is special, and `table` gives the estimate's nine bits and their power of two. */
function estimate(
  what: string,
  exact: (value: number) => number,
  table: (top: number, exponent: number) => readonly [number, number],
): LaneOperation {
  return unsigned(`Estimates the ${what} of a float to eight bits`, (a, _, size) => {
    const format = formatOf(size);
    const value = floatToNumber(format, a);
    if (value === 0 || !Number.isFinite(value) || Number.isNaN(exact(value)))
      return inputNaN(size, [a]) ?? floatFromNumber(format, exact(value));
    const { top, exponent } = leadingBits(size, floatAbs(format, a));
    const [digits, power] = table(top, exponent);
    return floatScale(format, floatFromNumber(format, Math.sign(value) * digits), power);
  });
}

function isZeroTimesInfinity(size: Size, a: bigint, b: bigint): boolean {
  const format = formatOf(size);
  return [a, b].some((bits) => floatIsInfinite(format, bits)) && floatAbs(format, a) * floatAbs(format, b) === 0n;
}

/** (`from` - ab) / 2 to the power of `halvings`, rounded once. The larger factor can be halved without loss. */
const newtonStep = (doc: string, from: number, halvings: number): LaneOperation =>
  unsigned(doc, (given, b, size) => {
    const format = formatOf(size);
    const a = floatNeg(format, given);
    const start = floatFromNumber(format, from / 2 ** halvings);
    const [small, large] = floatAbs(format, a) < floatAbs(format, b) ? [a, b] : [b, a];
    const step = () => floatFma(format, floatScale(format, large, -halvings), small, start);
    return inputNaN(size, [a, b]) ?? (isZeroTimesInfinity(size, a, b) ? start : step());
  });

const magnitudeTest = (name: 'ge' | 'gt', relation: string): LaneOperation =>
  unsigned(`Sets all bits if the first float's magnitude is ${relation} the second's, and else none`, (a, b, size) =>
    floatTests[name].compute(size, floatAbs(formatOf(size), a), floatAbs(formatOf(size), b)),
  );

export const moreFloatOperations = {
  fmulx: unsigned('Multiplies floats, where zero times infinity gives 2', (a, b, size) => {
    const format = formatOf(size);
    const two = floatFromNumber(format, 2) | ((a ^ b) & formatShapes[format].signBit);
    return inputNaN(size, [a, b]) ?? (isZeroTimesInfinity(size, a, b) ? two : floatMul(format, a, b));
  }),
  frecps: newtonStep("Computes 2 - a × b, the factor in Newton's step towards a reciprocal", 2, 0),
  frsqrts: newtonStep("Computes (3 - a × b) / 2, the factor in Newton's step towards a reciprocal square root", 3, 1),
  facge: magnitudeTest('ge', 'at least'),
  facgt: magnitudeTest('gt', 'greater than'),
  frecpe: estimate(
    'reciprocal',
    (value) => 1 / value,
    (top, exponent) => [reciprocalOf(top), -exponent - 17],
  ),
  frsqrte: estimate(
    'reciprocal square root',
    (value) => 1 / Math.sqrt(value),
    (top, exponent) => [reciprocalRootOf(exponent % 2 === 0 ? top >> 1 : top), -Math.floor(exponent / 2) - 13],
  ),
  frecpx: unsigned('Inverts the exponent of a float, and clears its fraction', (a, _, size) => {
    const { infinity, signBit, quietBit } = formatShapes[formatOf(size)];
    return inputNaN(size, [a]) ?? (a & signBit) | (a & infinity ? ~a & infinity : infinity - 2n * quietBit);
  }),
};

export const allConversions = {
  ...conversions,
  fcvtas: toInteger(true, 'away'),
  fcvtau: toInteger(false, 'away'),
  fcvtms: toInteger(true, 'down'),
  fcvtmu: toInteger(false, 'down'),
  fcvtns: toInteger(true, 'even'),
  fcvtnu: toInteger(false, 'even'),
  fcvtps: toInteger(true, 'up'),
  fcvtpu: toInteger(false, 'up'),
} satisfies Record<string, Conversion>;
