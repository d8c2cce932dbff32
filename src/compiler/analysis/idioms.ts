/**
 * Vector idioms in plain IR, so that LLVM can judge them. The vectoriser builds these spellings, and the code
 * generator finds them again, along with the widened ones that clang writes.
 */

import { maxValue, minValue } from '../ir/arithmetic';
import type { Builder } from '../ir/builder';
import { intOrSplat, signedValue, uniformInt } from '../ir/constants';
import { intrinsicName } from '../ir/intrinsics';
import type { Opcode } from '../ir/opcodes';
import { mergeOrigins, type Origin } from '../ir/origin';
import { elementBits, elementOf, type Type, withElement } from '../ir/types';
import { asOpcode, type Instruction, type Value } from '../ir/values';

/** Two narrow operands, both signed or both not. */
export interface Pair {
  readonly a: Value;
  readonly b: Value;
  readonly signed: boolean;
}

export interface Average extends Pair {
  readonly rounding: 'floor' | 'ceil';
}

/** An idiom has no more levels than this. */
const IDIOM_DEPTH = 6;

/** An idiom comes from the lines of all that it replaces: `root`, and what lies between it and its operands. */
export function idiomOrigin(root: Instruction, { a, b }: { a: Value; b: Value | undefined }): Origin {
  const reaches = (value: Value, depth: number): Instruction[] | undefined => {
    if (value === a || value === b) return [];
    if (value.kind !== 'instruction' || value.opcode === 'phi' || depth === 0) return undefined;
    const below = value.operands.map((operand) => reaches(operand, depth - 1)).filter((found) => found !== undefined);
    return below.length > 0 ? [value].concat(below.flat()) : undefined;
  };
  return (reaches(root, IDIOM_DEPTH) ?? []).reduce((all, { origin }) => mergeOrigins(all, origin), root.origin);
}

/** `(a|b) - ((a^b) >> 1)` rounds up, and `(a&b) + ((a^b) >> 1)` down. Neither overflows. */
export function buildAverage(builder: Builder, { a, b, signed, rounding }: Average): Value {
  const common = rounding === 'ceil' ? builder.or(a, b) : builder.and(a, b);
  const half = builder.binary(signed ? 'ashr' : 'lshr', builder.xor(a, b), 1);
  return builder.binary(rounding === 'ceil' ? 'sub' : 'add', common, half);
}

export function matchAverage(instruction: Instruction): Average | undefined {
  const [left, right] = instruction.operands;
  if (instruction.opcode === 'sub') return matchNarrowAverage(left, right, 'ceil');
  if (instruction.opcode === 'add')
    return matchNarrowAverage(left, right, 'floor') ?? matchNarrowAverage(right, left, 'floor');
  if (instruction.opcode !== 'trunc') return undefined;

  const sum = shiftedRight(left, 1)?.operands[0];
  const terms = sum ? addends(sum).flatMap((term) => (isExtension(term) ? [term] : addends(term))) : [];
  const wide = terms.filter((term) => uniformInt(term)?.bits !== 1n);
  if (wide.length !== 2 || terms.length > 3 || !sum) return undefined;
  // The top bit of the sum must be there to be shifted in.
  const pair = elementBits(sum.type) > elementBits(instruction.type) + 1 ? matchExtended(wide[0], wide[1]) : undefined;
  return pair?.a.type === instruction.type ? { ...pair, rounding: terms.length === 3 ? 'ceil' : 'floor' } : undefined;
}

function matchNarrowAverage(common: Value, half: Value, rounding: Average['rounding']): Average | undefined {
  const both = asOpcode(common, rounding === 'ceil' ? 'or' : 'and');
  const shift = shiftedRight(half, 1);
  const differ = shift && asOpcode(shift.operands[0], 'xor');
  if (!both || !shift || !differ || !haveSameOperands(both.operands, differ.operands)) return undefined;
  return { a: both.operands[0], b: both.operands[1], signed: shift.opcode === 'ashr', rounding };
}

/** `max(a, b) - min(a, b)`, which is |a - b| as an unsigned number. */
export function buildAbsoluteDifference(builder: Builder, { a, b, signed }: Pair): Value {
  const extreme = (name: string): Value => builder.intrinsic(`${signed ? 's' : 'u'}${name}`, a.type, [a, b]);
  return builder.sub(extreme('max'), extreme('min'));
}

/** Finds it in the narrow type, or zero-extended, or as `abs` of a wide difference. */
export function matchAbsoluteDifference(value: Value): Pair | undefined {
  if (value.kind !== 'instruction') return undefined;
  const [left, right] = value.operands;
  if (value.opcode === 'zext')
    return left.kind === 'instruction' && left.opcode !== 'zext' ? matchAbsoluteDifference(left) : undefined;
  if (intrinsicName(value) === 'abs') {
    const difference = asOpcode(left, 'sub');
    return difference && matchExtended(difference.operands[0], difference.operands[1]);
  }
  if (value.opcode !== 'sub' || left.kind !== 'instruction' || right.kind !== 'instruction') return undefined;
  const names = `${intrinsicName(left)} ${intrinsicName(right)}`;
  if ((names !== 'smax smin' && names !== 'umax umin') || !haveSameOperands(left.operands, right.operands))
    return undefined;
  return { a: left.operands[0], b: left.operands[1], signed: names[0] === 's' };
}

/** Adds all of `terms` into the fewer lanes of `sum`. Only the total of the result's lanes is defined. */
export function buildPartialSum(builder: Builder, sum: Value, terms: Value): Value {
  return builder.intrinsic('vector.partial.reduce.add', sum.type, [sum, terms]);
}

export function buildSumOfDifferences(builder: Builder, sum: Value, pair: Pair): Value {
  const wide = withElement(pair.a.type, elementOf(sum.type));
  return buildPartialSum(builder, sum, builder.cast('zext', buildAbsoluteDifference(builder, pair), wide));
}

export function buildDotProduct(builder: Builder, sum: Value, { a, b, signed }: Pair): Value {
  const wide = withElement(a.type, elementOf(sum.type));
  return buildPartialSum(builder, sum, builder.mul(builder.resize(a, wide, signed), builder.resize(b, wide, signed)));
}

/** A product of two extended values. A lone extended value counts as times one. */
export function matchWideProduct(value: Value): Pair | undefined {
  if (isExtension(value)) return matchExtended(value, intOrSplat(value.type, 1));
  const product = asOpcode(value, 'mul');
  return product && matchExtended(product.operands[0], product.operands[1]);
}

/** `sext a * zext b`, in either order. */
export function matchMixedProduct(value: Value): Pair | undefined {
  const factors = asOpcode(value, 'mul')?.operands ?? [];
  const [a, b] = (['sext', 'zext'] as const).map((opcode) =>
    factors.map((factor) => asOpcode(factor, opcode)?.operands[0]).find((source) => source),
  );
  return a && a.type === b?.type && elementBits(a.type) > 1 ? { a, b, signed: true } : undefined;
}

/** `trunc((sext a * sext b + half) >> (width - 1))`: the rounded product of two fractions in fixed point. */
export function matchFractionProduct({ opcode, type, operands: [shifted] }: Instruction): Pair | undefined {
  if (opcode !== 'trunc') return undefined;
  const width = elementBits(type);
  const sum = shiftedRight(shifted, width - 1)?.operands[0];
  const [product, half] = sum && elementBits(sum.type) >= 2 * width ? addends(sum) : [];
  const pair = half && uniformInt(half)?.bits === 1n << BigInt(width - 2) ? matchWideProduct(product) : undefined;
  return pair?.signed && pair.a.type === type ? pair : undefined;
}

/** `trunc((ext a * ext b) >> width)`. */
export function matchHighProduct(instruction: Instruction): Pair | undefined {
  if (instruction.opcode !== 'trunc') return undefined;
  const width = elementBits(instruction.type);
  const product = shiftedRight(instruction.operands[0], width)?.operands[0];
  const pair = product && elementBits(product.type) >= 2 * width ? matchWideProduct(product) : undefined;
  return pair?.a.type === instruction.type ? pair : undefined;
}

export interface Saturation {
  readonly source: Value;
  /** Whether the source and the result are signed. */
  readonly signs: 'ss' | 'su' | 'uu';
}

/** `trunc` of a value that is clamped to the range of the result. */
export function matchSaturation({ opcode, type, operands: [clamped] }: Instruction): Saturation | undefined {
  if (opcode !== 'trunc') return undefined;
  const within = (value: Value | undefined, name: string, limit: bigint): Value | undefined => {
    const bound = value?.kind === 'instruction' && intrinsicName(value) === name && uniformInt(value.operands[1]);
    return bound && signedValue(bound) === limit ? value.operands[0] : undefined;
  };
  const between = (lowest: bigint, highest: bigint): Value | undefined =>
    within(within(clamped, 'smin', highest), 'smax', lowest) ??
    within(within(clamped, 'smax', lowest), 'smin', highest);
  const bits = elementBits(type);
  const signed = between(minValue(bits, true), maxValue(bits, true));
  if (signed) return { source: signed, signs: 'ss' };
  const capped = within(clamped, 'umin', maxValue(bits, false));
  const positive = between(0n, maxValue(bits, false)) ?? within(capped, 'smax', 0n);
  return positive ? { source: positive, signs: 'su' } : capped && { source: capped, signs: 'uu' };
}

function isExtension(value: Value): boolean {
  return value.kind === 'instruction' && (value.opcode === 'sext' || value.opcode === 'zext');
}

/** Both extended in the same way from one type, or the second a constant that fits it. */
function matchExtended(left: Value, right: Value): Pair | undefined {
  if (left.kind !== 'instruction' || !isExtension(left)) return undefined;
  const [a] = left.operands;
  const b = narrowed(right, left.opcode, a.type);
  return b && elementBits(a.type) > 1 ? { a, b, signed: left.opcode === 'sext' } : undefined;
}

function narrowed(value: Value, extension: Opcode, type: Type): Value | undefined {
  const constant = uniformInt(value);
  if (!constant) {
    const source = asOpcode(value, extension)?.operands[0];
    return source?.type === type ? source : undefined;
  }
  const wide = signedValue(constant);
  const fits = (extension === 'sext' ? BigInt.asIntN : BigInt.asUintN)(elementBits(type), wide) === wide;
  return fits ? intOrSplat(type, wide) : undefined;
}

function shiftedRight(value: Value, amount: number): Instruction | undefined {
  const shift = asOpcode(value, 'lshr') ?? asOpcode(value, 'ashr');
  return shift && uniformInt(shift.operands[1])?.bits === BigInt(amount) ? shift : undefined;
}

function addends(value: Value): readonly Value[] {
  return asOpcode(value, 'add')?.operands ?? [value];
}

function haveSameOperands([a, b]: readonly Value[], [c, d]: readonly Value[]): boolean {
  return (a === c && b === d) || (a === d && b === c);
}
