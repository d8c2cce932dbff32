/** The portable forms of NEON's float intrinsics. The manual defines its estimates exactly, and these give the same bits. */
import type { Builder } from '../../builder';
import { zero } from '../../constants';
import { elementBits, f32, floatTypes, laneCount, withElement } from '../../types';
import type { Value } from '../../values';
import { asBits, constantArgument, floatLike, shapeOf } from '../forms';
import { type PortableForm, UnsupportedCall, type ValueForm } from '../record';

const magnitude = (b: Builder, value: Value): Value => b.intrinsic('fabs', value.type, [value]);
const times = (b: Builder, value: Value, factor: number): Value =>
  b.binary('fmul', value, floatLike(value.type, factor));
const isBelow = (b: Builder, value: Value, bound: number): Value => b.fcmp('olt', value, floatLike(value.type, bound));

/** LLVM's name for `fmin`, `fmaxnm` and what is made of them. */
export const extremum = (name: string): string => `${name.slice(1, 4)}imum${name.includes('nm') ? 'num' : ''}`;

export const distance: ValueForm = (b, { args: [left, right] }) => magnitude(b, b.binary('fsub', left, right));

export const compareMagnitudes =
  (predicate: 'oge' | 'ogt'): PortableForm =>
  (b, { type, args: [left, right] }) =>
    b.cast('sext', b.fcmp(predicate, magnitude(b, left), magnitude(b, right)), type);

/** Two numbers give a NaN only as zero times infinity, for which these instructions give `instead`. */
function unlessInvalid(b: Builder, [left, right]: readonly Value[], result: Value, instead: Value): Value {
  return b.select(b.and(b.fcmp('uno', result, result), b.fcmp('ord', left, right)), instead, result);
}

export const extendedProduct: ValueForm = (b, { type, args }) => {
  const sign = b.cast('bitcast', b.xor(asBits(b, args[0]), asBits(b, args[1])), type);
  const two = b.intrinsic('copysign', type, [floatLike(type, 2), sign]);
  return unlessInvalid(b, args, b.binary('fmul', args[0], args[1]), two);
};

function newtonStep(b: Builder, left: Value, right: Value, from: number): Value {
  const start = floatLike(left.type, from);
  return unlessInvalid(b, [left, right], b.intrinsic('fma', left.type, [b.fneg(left), right, start]), start);
}

export const reciprocalStep: PortableForm = (b, { args: [left, right] }) => newtonStep(b, left, right, 2);

/** (3 - ab) / 2 is rounded once, so a factor is halved first: the larger, which loses no bit that could matter. */
export const rootStep: PortableForm = (b, { args: [left, right] }) => {
  const isLeftLess = b.fcmp('olt', magnitude(b, left), magnitude(b, right));
  return newtonStep(b, times(b, b.select(isLeftLess, right, left), 0.5), b.select(isLeftLess, left, right), 1.5);
};

/** The fraction bits that an estimate has. */
const ESTIMATE_BITS = 8;

/** The weight, in a float's pattern, of the first bit of the fraction after `kept` others. */
const bitAfter = (value: Value, kept: number): bigint => 1n << BigInt(shapeOf(value.type).fractionBits - kept - 1);

/** The middle of the interval that the first `kept` bits of a normal float's fraction leave open. */
function midpoint(b: Builder, value: Value, kept: number): Value {
  const half = bitAfter(value, kept);
  return b.cast('bitcast', b.or(b.and(asBits(b, value), -half), half), value.type);
}

function roundedToEstimate(b: Builder, value: Value): Value {
  const half = bitAfter(value, ESTIMATE_BITS);
  return b.cast('bitcast', b.and(b.add(asBits(b, value), half), -2n * half), value.type);
}

const reciprocal = (b: Builder, value: Value): Value => b.binary('fdiv', floatLike(value.type, 1), value);
const reciprocalRoot = (b: Builder, value: Value): Value => reciprocal(b, b.intrinsic('sqrt', value.type, [value]));

/** It works on a scaled input, so that neither that nor its reciprocal is subnormal. */
export const reciprocalEstimate: PortableForm = (b, { type, args: [value] }) => {
  const size = magnitude(b, value);
  const isOrdinary = isBelow(b, size, Infinity);
  const scale = b.select(isBelow(b, size, 1), floatLike(type, 16), floatLike(type, 1 / 16));
  const exact = reciprocal(b, b.select(isOrdinary, midpoint(b, b.binary('fmul', value, scale), ESTIMATE_BITS), value));
  return b.select(isOrdinary, b.binary('fmul', roundedToEstimate(b, exact), scale), exact);
};

export const rootEstimate: PortableForm = (b, { type, args: [value] }) => {
  const isOrdinary = b.and(b.fcmp('ogt', value, zero(type)), isBelow(b, value, Infinity));
  const scale = b.select(isBelow(b, value, 1), floatLike(type, 2 ** 32), floatLike(type, 1));
  const normal = b.binary('fmul', value, b.binary('fmul', scale, scale));
  const exact = reciprocalRoot(b, b.select(isOrdinary, midpoint(b, normal, ESTIMATE_BITS - 1), value));
  return b.select(isOrdinary, b.binary('fmul', roundedToEstimate(b, exact), scale), exact);
};

/** Of a fraction of 32 bits, by its first nine. One that is too small gives all ones. */
export const fixedPointEstimate =
  (takesRoot: boolean): PortableForm =>
  (b, { type, args: [value] }) => {
    if (elementBits(type) !== 32) throw new UnsupportedCall('It takes lanes of 32 bits.');
    const top = b.binary('lshr', value, 32 - ESTIMATE_BITS - 1);
    const fraction = times(b, b.cast('sitofp', top, withElement(type, f32)), 2 ** -9);
    const exact = takesRoot
      ? reciprocalRoot(b, midpoint(b, fraction, ESTIMATE_BITS - 1))
      : reciprocal(b, midpoint(b, fraction, ESTIMATE_BITS));
    // It lies from 1 to 2, so its fraction follows a leading one.
    const estimate = b.or(b.binary('shl', asBits(b, roundedToEstimate(b, exact)), 8), 2 ** 31);
    return b.select(b.icmp('uge', top, takesRoot ? 128 : 256), estimate, -1);
  };

/** Inverts the exponent and clears the fraction. That of zero would be infinity's, and is one less. */
export const reciprocalExponent: ValueForm = (b, { type, args: [value] }) => {
  const { infinity, signBit, quietBit } = shapeOf(type);
  const bits = asBits(b, value);
  const inverse = b.and(b.not(bits), infinity);
  const exponent = b.select(b.icmp('ne', inverse, infinity), inverse, infinity - 2n * quietBit);
  const result = b.cast('bitcast', b.or(exponent, b.and(bits, signBit)), type);
  return b.select(b.fcmp('uno', value, value), b.binary('fadd', value, value), result);
};

/** Truncates, and sets the last bit if that lost anything. */
export const narrowToOdd: PortableForm = (b, { type, args: [value] }) => {
  const nearest = b.cast('fptrunc', value, type);
  const back = b.cast('fpext', nearest, value.type);
  const bits = asBits(b, nearest);
  const truncated = b.add(bits, b.cast('sext', b.fcmp('ogt', magnitude(b, back), magnitude(b, value)), bits.type));
  return b.cast('bitcast', b.or(truncated, b.cast('zext', b.fcmp('one', back, value), bits.type)), type);
};

const saturating = (signed: boolean): string => (signed ? 'fptosi.sat' : 'fptoui.sat');

export const toIntegers =
  (rounding: string | undefined, signed: boolean): PortableForm =>
  (b, { type, args: [value] }) => {
    if (laneCount(type) !== laneCount(value.type)) throw new UnsupportedCall('It must give as many lanes as it takes.');
    return b.intrinsic(saturating(signed), type, [rounding ? b.intrinsic(rounding, value.type, [value]) : value]);
  };

export const toFixedPoint =
  (signed: boolean): PortableForm =>
  (b, call) => {
    const scale = 2 ** constantArgument(call, 1, 1, elementBits(call.type));
    return b.intrinsic(saturating(signed), call.type, [times(b, call.args[0], scale)]);
  };

export const fromFixedPoint =
  (signed: boolean): PortableForm =>
  (b, call) => {
    const scale = 2 ** -constantArgument(call, 1, 1, elementBits(call.args[0].type));
    return times(b, b.cast(signed ? 'sitofp' : 'uitofp', call.args[0], call.type), scale);
  };

export const toHalves: PortableForm = (b, { type, args: [value] }) =>
  asBits(b, b.cast('fptrunc', value, withElement(type, floatTypes.half)));

export const fromHalves: PortableForm = (b, { type, args: [bits] }) =>
  b.cast('fpext', b.cast('bitcast', bits, withElement(type, floatTypes.half)), type);
