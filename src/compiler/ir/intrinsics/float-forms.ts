/** The portable forms of the floating-point intrinsics that no machine has as one instruction. */
import { maxValue, minValue } from '../arithmetic';
import { intOrSplat, signedValue, uniformInt, zero } from '../constants';
import { denormalModes } from '../float-environment';
import { Flag } from '../opcodes';
import { elementBits, floatTypes } from '../types';
import type { Value } from '../values';
import { asBits, floatLike, pair, scalarise, shapeOf } from './forms';
import type { PortableForm } from './record';

/** By squaring, if the exponent is a constant. The order of the multiplications is unspecified. */
export const integerPower: PortableForm = (b, call) => {
  const { type, operands } = call;
  const constant = uniformInt(operands[1]);
  if (!constant && type.kind === 'vector') return scalarise(b, call);
  if (!constant) {
    // A float could not hold the exponent, and so would lose whether it is odd.
    const wide = elementBits(type) > 64 ? type : floatTypes.double;
    const args = [b.cast('fpext', operands[0], wide), b.cast('sitofp', operands[1], wide)];
    return b.cast('fptrunc', b.intrinsic('pow', wide, args), type);
  }
  const exponent = signedValue(constant);
  let product: Value | undefined;
  let square = operands[0];
  for (let rest = exponent < 0n ? -exponent : exponent; rest > 0n; rest >>= 1n) {
    if (rest & 1n) product = product ? b.binary('fmul', product, square) : square;
    if (rest > 1n) square = b.binary('fmul', square, square);
  }
  const one = floatLike(type, 1);
  return product && exponent < 0n ? b.binary('fdiv', one, product) : (product ?? one);
};

/** Orders -0 below +0. A NaN wins, or with `skipsNaN` loses. */
export function extremum(isMax: boolean, skipsNaN: boolean): PortableForm {
  return (b, call) => {
    const [left, right] = call.operands;
    let result = b.select(b.fcmp(isMax ? 'ogt' : 'olt', left, right), left, right);
    if (!call.has(Flag.nsz)) {
      const merged = b.binary(isMax ? 'and' : 'or', asBits(b, left), asBits(b, right));
      result = b.select(b.fcmp('oeq', left, right), b.cast('bitcast', merged, call.type), result);
    }
    if (call.has(Flag.nnan)) return result;
    if (skipsNaN) return b.select(b.fcmp('uno', right, right), left, result);
    return b.select(b.fcmp('uno', left, right), b.binary('fadd', left, right), result);
  };
}

/** The bounds are powers of two, so they are exact, or else infinite. */
export function saturatingConversion(signed: boolean): PortableForm {
  return (b, { type, operands: [value] }) => {
    const bits = elementBits(type);
    const bound = 2 ** (signed ? bits - 1 : bits);
    const nothing = floatLike(value.type, 0);
    // No NaN reaches the conversion: on POWER, qemu 7.2 lets one spoil the other lanes.
    const number = b.select(signed ? b.fcmp('ord', value, value) : b.fcmp('ogt', value, nothing), value, nothing);
    const converted = b.cast(signed ? 'fptosi' : 'fptoui', number, type);
    const isHigh = b.fcmp('oge', value, floatLike(value.type, bound));
    const result = b.select(isHigh, intOrSplat(type, maxValue(bits, signed)), converted);
    if (!signed) return result;
    return b.select(
      b.fcmp('ole', value, floatLike(value.type, -bound)),
      intOrSplat(type, minValue(bits, signed)),
      result,
    );
  };
}

/** Each class is a range of bit patterns. The mask lists the NaNs, the negative classes inwards, and the positive outwards. */
export const isInClass: PortableForm = (b, { type, operands: [value, classes] }) => {
  const mask = Number(uniformInt(classes)?.bits ?? 0n);
  const bits = asBits(b, value);
  const { signBit: sign, quietBit, infinity, defaultNaN: quiet } = shapeOf(value.type);
  const leastNormal = 2n * quietBit;
  const magnitude = b.and(bits, sign - 1n);
  const magnitudes: readonly [negative: number, positive: number, low: bigint, end: bigint][] = [
    [0, 0, infinity + 1n, quiet],
    [1, 1, quiet, sign],
    [2, 9, infinity, infinity + 1n],
    [3, 8, leastNormal, infinity],
    [4, 7, 1n, leastNormal],
    [5, 6, 0n, 1n],
  ];
  let result: Value | undefined;
  for (const [negative, positive, low, end] of magnitudes) {
    const [wantsNegative, wantsPositive] = [negative, positive].map((bit) => (mask >> bit) & 1);
    if (!wantsNegative && !wantsPositive) continue;
    const subject = wantsNegative && wantsPositive ? magnitude : bits;
    const start = wantsPositive ? low : low + sign;
    const test = end - low === 1n ? b.icmp('eq', subject, start) : b.icmp('ult', b.sub(subject, start), end - low);
    result = result ? b.or(result, test) : test;
  }
  return result ?? zero(type);
};

export const splitFraction: PortableForm = (b, { type, operands: [value] }) => {
  const whole = b.intrinsic('trunc', value.type, [value]);
  // An infinity less itself would be NaN.
  const fraction = b.select(b.fcmp('oeq', value, whole), zero(value.type), b.binary('fsub', value, whole));
  return pair(b, type, b.intrinsic('copysign', value.type, [fraction, value]), whole);
};

/** A product quiets a NaN, and flushes if the machine is set to. A mode that the function states holds regardless. */
export const canonicalize: PortableForm = (b, { type, operands: [value] }) => {
  const product = b.binary('fmul', value, floatLike(type, 1));
  const { input, output } = denormalModes(b.fn, type);
  const mode = [input, output].find((each) => each === 'preserve-sign' || each === 'positive-zero');
  if (!mode) return product;
  const bits = asBits(b, value);
  const sign = 1n << BigInt(elementBits(type) - 1);
  // A zero keeps its sign in either mode, so it must not count.
  const isDenormal = b.icmp('ult', b.sub(b.and(bits, sign - 1n), 1), (1n << BigInt(shapeOf(type).fractionBits)) - 1n);
  const flushed = mode === 'preserve-sign' ? b.cast('bitcast', b.and(bits, sign), type) : zero(type);
  return b.select(isDenormal, flushed, product);
};
