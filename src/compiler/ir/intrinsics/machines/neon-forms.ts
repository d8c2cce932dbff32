/** The portable forms of NEON's integer intrinsics. Each works alike on a scalar and on a vector. */
import { maxValue, minValue } from '../../arithmetic';
import type { Builder } from '../../builder';
import { booleanConstant, intOrSplat, zero } from '../../constants';
import { range } from '../../lists';
import { elementBits, elementOf, i8, laneCount, type Type } from '../../types';
import type { Value } from '../../values';
import { constantArgument, integersLike, pick } from '../forms';
import { lookUpBytes } from '../lookup';
import { type PortableForm, UnsupportedCall, type ValueForm } from '../record';
import { addNeighbours, evenAndOdd, saturated, widened } from '../widths';

export type Combine = (b: Builder, left: Value, right: Value) => Value;

export const withIntrinsic =
  (name: string): Combine =>
  (b, left, right) =>
    b.intrinsic(name, left.type, [left, right]);

const bounded = (b: Builder, name: string, value: Value, bound: bigint | number): Value =>
  withIntrinsic(name)(b, value, intOrSplat(value.type, bound));

const rightShift = (signed: boolean) => (signed ? 'ashr' : 'lshr');

export const distance =
  (signed: boolean): ValueForm =>
  (b, { type, args }) =>
    b.sub(b.intrinsic(signed ? 'smax' : 'umax', type, args), b.intrinsic(signed ? 'smin' : 'umin', type, args));

export const halvedSum =
  (signed: boolean): PortableForm =>
  (b, { args: [left, right] }) =>
    b.add(b.and(left, right), b.binary(rightShift(signed), b.xor(left, right), 1));

export const halvedDifference =
  (signed: boolean): PortableForm =>
  (b, { args: [left, right] }) =>
    b.sub(b.binary(rightShift(signed), b.xor(left, right), 1), b.and(b.not(left), right));

/** Flipping the top bit turns the first operand into a number of the second one's kind, and the sum back. */
export const mixedSum =
  (addsSigned: boolean): PortableForm =>
  (b, { type, args: [left, right] }) => {
    const top = minValue(elementBits(type), true);
    return b.xor(withIntrinsic(addsSigned ? 'sadd.sat' : 'uadd.sat')(b, b.xor(left, top), right), top);
  };

export const saturatedNegation: PortableForm = (b, { type, args: [value] }) =>
  withIntrinsic('ssub.sat')(b, zero(type), value);

export const saturatedAbs: PortableForm = (b, call) =>
  withIntrinsic('smax')(b, call.args[0], saturatedNegation(b, call) as Value);

export const wrappingAbs: PortableForm = (b, { type, args: [value] }) =>
  b.intrinsic('abs', type, [value, booleanConstant(false)]);

export const countSignBits: ValueForm = (b, { type, args: [value] }) => {
  const unlikeSign = b.xor(value, b.binary('ashr', value, elementBits(type) - 1));
  return b.sub(b.intrinsic('ctlz', type, [unlikeSign, booleanConstant(false)]), 1);
};

/** Of bytes, into lanes of the result's width. */
export const polynomialProduct: PortableForm = (b, { type, args }) => {
  const [left, right] = args.map((value) => b.resize(value, type, false));
  return range(8)
    .map((bit) => b.select(b.icmp('ne', b.and(right, 1 << bit), 0), b.binary('shl', left, bit), 0))
    .reduce((sum, term) => b.xor(sum, term));
};

function wideProduct(b: Builder, factors: readonly Value[], signed: boolean): Value {
  const [left, right] = widened(b, factors, signed);
  return b.mul(left, right);
}

export const longProduct =
  (signed: boolean): PortableForm =>
  (b, { args }) =>
    wideProduct(b, args, signed);

export const doubledLongProduct: PortableForm = (b, { args }) => {
  const product = wideProduct(b, args, true);
  return withIntrinsic('sadd.sat')(b, product, product);
};

/** With a third argument, the second factor is that lane of its vector. */
export const doubledHighProduct =
  (rounds: boolean): PortableForm =>
  (b, call) => {
    const { type, args } = call;
    const bits = elementBits(type);
    const lane = () => constantArgument(call, 2, 0, laneCount(args[1].type) - 1);
    const factor = args.length > 2 ? pick(b, args[1], undefined, laneCount(type), lane) : args[1];
    const product = wideProduct(b, [args[0], factor], true);
    const high = b.cast('trunc', b.binary('lshr', b.add(product, rounds ? 2 ** (bits - 2) : 0), bits - 1), type);
    // Only the least integer times itself overflows, and no other product gives the least integer.
    return b.add(high, b.cast('sext', b.icmp('eq', high, minValue(bits, true)), type));
  };

/** By an unsigned amount of any size. */
export function shifted(b: Builder, opcode: 'shl' | 'lshr' | 'ashr', value: Value, amount: Value): Value {
  const bits = elementBits(value.type);
  const within = b.binary(opcode, value, bounded(b, 'umin', amount, bits - 1));
  return opcode === 'ashr' ? within : b.select(b.icmp('ult', amount, bits), within, 0);
}

/** By one or more. Rounding adds the last bit that was shifted out, which cannot overflow. */
function shiftedRight(b: Builder, value: Value, amount: Value, signed: boolean, rounds: boolean): Value {
  if (!rounds) return shifted(b, rightShift(signed), value, amount);
  const twice = shifted(b, rightShift(signed), value, b.sub(amount, 1));
  return b.sub(twice, b.binary(rightShift(signed), twice, 1));
}

function saturatedShift(b: Builder, value: Value, amount: Value, signed: boolean): Value {
  const bits = elementBits(value.type);
  const result = shifted(b, 'shl', value, amount);
  const isExact = b.icmp('eq', shifted(b, rightShift(signed), result, amount), value);
  return b.select(isExact, result, signed ? b.xor(b.binary('ashr', value, bits - 1), maxValue(bits, true)) : -1);
}

/** `sshl` to `uqrshl`. The low byte of each amount counts, and a negative one shifts right. */
export function shiftEitherWay(name: string): PortableForm {
  const [signed, saturates, rounds] = [name[0] === 's', name.includes('q'), name.includes('r')];
  return (b, { type, args: [value, given] }) => {
    const amount = b.resize(b.resize(given, integersLike(type, i8.bits), true), type, true);
    const left = saturates ? saturatedShift(b, value, amount, signed) : shifted(b, 'shl', value, amount);
    return b.select(b.icmp('slt', amount, 0), shiftedRight(b, value, b.sub(zero(type), amount), signed, rounds), left);
  };
}

export const shiftToUnsigned: PortableForm = (b, { args: [value, amount] }) =>
  saturatedShift(b, bounded(b, 'smax', value, 0), amount, false);

/** A name such as `sqrshrun` says whether it saturates, whether the input is signed, and whether the result is too. */
function narrowed(b: Builder, name: string, value: Value, type: Type): Value {
  if (!name.includes('q')) return b.cast('trunc', value, type);
  return saturated(b, value, type, name[0] === 's', name[0] === 's' && !name.endsWith('un'));
}

export const narrow =
  (name: string): PortableForm =>
  (b, { type, args: [value] }) =>
    narrowed(b, name, value, type);

export const shiftAndNarrow =
  (name: string): PortableForm =>
  (b, call) => {
    const [value] = call.args;
    const amount = intOrSplat(value.type, constantArgument(call, 1, 1, elementBits(call.type)));
    return narrowed(b, name, shiftedRight(b, value, amount, name.startsWith('sq'), name.includes('rshr')), call.type);
  };

export const roundedHighHalf =
  (opcode: 'add' | 'sub'): PortableForm =>
  (b, { type, args: [left, right] }) => {
    const bits = elementBits(type);
    return b.cast('trunc', b.binary('lshr', b.add(b.binary(opcode, left, right), 2 ** (bits - 1)), bits), type);
  };

export const shiftAndInsert =
  (opcode: 'shl' | 'lshr'): PortableForm =>
  (b, call) => {
    const { type, args } = call;
    const bits = elementBits(type);
    const least = Number(opcode === 'lshr');
    const amount = constantArgument(call, 2, least, bits - 1 + least);
    if (amount === bits) return args[0];
    const written = b.binary(opcode, intOrSplat(type, -1), amount);
    return b.or(b.and(args[0], b.not(written)), b.binary(opcode, args[1], amount));
  };

/** Combines each two neighbouring lanes of one vector, or of two laid end to end. */
function inPairs(b: Builder, combine: Combine, left: Value, right?: Value): Value {
  const lanes = laneCount(left.type) / (right ? 1 : 2);
  const [even, odd] = [0, 1].map((first) => pick(b, left, right, lanes, (lane) => 2 * lane + first));
  return combine(b, even, odd);
}

export const pairwise =
  (combine: Combine): PortableForm =>
  (b, { args: [left, right] }) =>
    inPairs(b, combine, left, right);

/** As a tree of neighbours, which fixes how floats are rounded. */
export const acrossPairs =
  (combine: Combine): PortableForm =>
  (b, { args: [vector] }) => {
    let left = vector;
    while (laneCount(left.type) > 1) left = inPairs(b, combine, left);
    return b.extractElement(left, 0);
  };

export const longPairSums =
  (signed: boolean): PortableForm =>
  (b, { args: [vector] }) => {
    const [even, odd] = widened(b, evenAndOdd(b, vector), signed);
    return b.add(even, odd);
  };

export const longSum =
  (signed: boolean): PortableForm =>
  (b, { type, args: [vector] }) => {
    const [wide] = widened(b, [vector], signed);
    return b.resize(b.intrinsic('vector.reduce.add', integersLike(type, elementBits(wide.type)), [wide]), type, signed);
  };

export const reduction =
  (step: string, signed: boolean): PortableForm =>
  (b, { type, args: [vector] }) =>
    b.resize(b.intrinsic(`vector.reduce.${step}`, elementOf(vector.type), [vector]), type, signed);

/** Adds each four neighbouring products to a lane. */
export const dotProduct =
  (isLeftSigned: boolean, isRightSigned: boolean): PortableForm =>
  (b, { type, args: [sum, left, right] }) => {
    if (left.type !== right.type || laneCount(left.type) !== 4 * laneCount(type))
      throw new UnsupportedCall('Both factors must have four lanes for each of the sum.');
    const wide = integersLike(left.type, elementBits(type));
    const products = b.mul(b.resize(left, wide, isLeftSigned), b.resize(right, wide, isRightSigned));
    return b.add(sum, addNeighbours(b, products, type));
  };

export const lookUp: PortableForm = (b, { args }) => lookUpBytes(b, args.slice(0, -1), args[args.length - 1]);

export const lookUpOrKeep: PortableForm = (b, { args: [old, ...rest] }) => {
  const [tables, indices] = [rest.slice(0, -1), rest[rest.length - 1]];
  return b.select(b.icmp('ult', indices, 16 * tables.length), lookUpBytes(b, tables, indices), old);
};
