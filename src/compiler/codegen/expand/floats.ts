/** Floating-point intrinsics that no machine has as one instruction: inline where that is short, else from libm. */

import { maxValue, minValue } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { intOrSplat, signedValue, uniformInt, zero } from '../../ir/constants';
import { denormalModes } from '../../ir/float-environment';
import { range } from '../../ir/lists';
import { Flag } from '../../ir/opcodes';
import { elementBits, elementOf, f32, floatTypes, i32, laneCount, type StructType, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import {
  asBits,
  callLibrary,
  type Expansion,
  type Expansions,
  floatLike,
  forEachName,
  laneOf,
  pair,
  scalarise,
  shapeOf,
  temporary,
} from './expansion';

function callMath(b: Builder, name: string, type: Type, args: readonly Value[]): Value {
  return callLibrary(b, type === f32 ? `${name}f` : name, type, args);
}

function mathCall(name: string): Expansion {
  return (b, instruction, target) => {
    if (instruction.type.kind === 'vector') return scalarise(b, instruction, target);
    const args = instruction.call ? instruction.args : instruction.operands;
    return callMath(
      b,
      name,
      instruction.type,
      args.map((value) => (value.type.kind === 'int' ? toCInt(b, value) : value)),
    );
  };
}

export const remainderCall = mathCall('fmod');

/** An exponent, clamped so that a wide one stays out of range. */
function toCInt(b: Builder, value: Value): Value {
  const { type } = value;
  if (elementBits(type) <= 32) return b.resize(value, i32, true);
  const capped = b.intrinsic('smin', type, [value, intOrSplat(type, maxValue(32, true))]);
  return b.cast('trunc', b.intrinsic('smax', type, [capped, intOrSplat(type, -(2n ** 31n))]), i32);
}

/** By squaring, if the exponent is a constant. The order of the multiplications is unspecified. */
const integerPower: Expansion = (b, call, target) => {
  const { type, operands } = call;
  const constant = uniformInt(operands[1]);
  if (!constant && type.kind === 'vector') return scalarise(b, call, target);
  if (!constant) {
    // A float could not hold the exponent, and so would lose whether it is odd.
    const { double } = floatTypes;
    const args = [b.cast('fpext', operands[0], double), b.cast('sitofp', operands[1], double)];
    return b.cast('fptrunc', callMath(b, 'pow', double, args), type);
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
function extremum(isMax: boolean, skipsNaN: boolean): Expansion {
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

function reduceWith(name: string): Expansion {
  return (b, { type, flags, operands: [vector] }) =>
    range(laneCount(vector.type))
      .map((lane) => laneOf(b, vector, lane))
      .reduce((best, lane) => b.intrinsic(name, type, [best, lane], flags));
}

/** The bounds are powers of two, so they are exact, or else infinite. */
function saturatingConversion(signed: boolean): Expansion {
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
const isInClass: Expansion = (b, { type, operands: [value, classes] }) => {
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

const splitExponent: Expansion = (b, call) => {
  const [value] = call.operands;
  const [, exponentType] = (call.type as StructType).fields;
  const slot = temporary(b, i32);
  let fractions: Value = value;
  let exponents: Value = zero(exponentType);
  for (const lane of range(laneCount(value.type))) {
    const fraction = callMath(b, 'frexp', elementOf(value.type), [laneOf(b, value, lane), slot]);
    const exponent = b.resize(b.load(i32, slot, 4), elementOf(exponentType), true);
    if (value.type.kind !== 'vector') return pair(b, call.type, fraction, exponent);
    fractions = b.insertElement(fractions, fraction, lane);
    exponents = b.insertElement(exponents, exponent, lane);
  }
  return pair(b, call.type, fractions, exponents);
};

const splitFraction: Expansion = (b, { type, operands: [value] }) => {
  const whole = b.intrinsic('trunc', value.type, [value]);
  // An infinity less itself would be NaN.
  const fraction = b.select(b.fcmp('oeq', value, whole), zero(value.type), b.binary('fsub', value, whole));
  return pair(b, type, b.intrinsic('copysign', value.type, [fraction, value]), whole);
};

/** A product quiets a NaN, and flushes if the machine is set to. A mode that the function states holds regardless. */
const canonicalize: Expansion = (b, { type, operands: [value] }) => {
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

export const floatIntrinsics: Expansions = {
  ...forEachName('sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow ldexp', mathCall),
  ...forEachName('lround llround lrint llrint', (name) => (b, { type, operands: [value] }) => {
    return b.cast('fptosi', b.intrinsic(name.replace(/^l+/, ''), value.type, [value]), type);
  }),
  sincos: (b, { type, operands: [angle] }) =>
    pair(b, type, b.intrinsic('sin', angle.type, [angle]), b.intrinsic('cos', angle.type, [angle])),
  frexp: splitExponent,
  modf: splitFraction,
  powi: integerPower,
  minimum: extremum(false, false),
  maximum: extremum(true, false),
  minimumnum: extremum(false, true),
  maximumnum: extremum(true, true),
  'vector.reduce.fminimum': reduceWith('minimum'),
  'vector.reduce.fmaximum': reduceWith('maximum'),
  'fptosi.sat': saturatingConversion(true),
  'fptoui.sat': saturatingConversion(false),
  'is.fpclass': isInClass,
  canonicalize,
  'convert.to.fp16': (b, { operands: [value] }) => asBits(b, b.cast('fptrunc', value, floatTypes.half)),
  'convert.from.fp16': (b, { type, operands: [bits] }) =>
    b.cast('fpext', b.cast('bitcast', bits, floatTypes.half), type),
};
