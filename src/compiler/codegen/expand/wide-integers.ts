/** What other compilers leave to libgcc for integers wider than 64 bits: division, and conversion to and from floats. */
import { LIKELY, setWeights, UNLIKELY } from '../../ir/branch-weights';
import type { Builder } from '../../ir/builder';
import { booleanConstant, intOrSplat, zero } from '../../ir/constants';
import { asBits, integersLike, scalarise, shapeOf } from '../../ir/intrinsics/forms';
import { isDivision } from '../../ir/opcodes';
import { elementBits, f64, i32, i64, withElement } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { type Expansion, openControlFlow, phiOf } from './expansion';

export function wideIntegerExpansion({ opcode, type, operands }: Instruction): Expansion | undefined {
  let expansion: Expansion | undefined;
  if (opcode === 'sitofp' || opcode === 'uitofp') {
    if (elementBits(operands[0].type) > 64) expansion = integerToFloat;
  } else if (opcode === 'fptosi' || opcode === 'fptoui' || isDivision(opcode)) {
    if (elementBits(type) > 64) expansion = isDivision(opcode) ? divide : floatToInteger;
  }
  return expansion && type.kind === 'vector' ? scalarise : expansion;
}

/** All ones if the value is negative, else zero. */
function signOf(b: Builder, value: Value): Value {
  return b.binary('ashr', value, elementBits(value.type) - 1);
}

function negateIf(b: Builder, value: Value, sign: Value): Value {
  return b.sub(b.xor(value, sign), sign);
}

function leadingZeros(b: Builder, value: Value): Value {
  return b.intrinsic('ctlz', value.type, [value, booleanConstant(false)]);
}

const divide: Expansion = (b, division) => {
  const { opcode, operands } = division;
  const wantsQuotient = opcode === 'udiv' || opcode === 'sdiv';
  if (opcode === 'udiv' || opcode === 'urem') return divideUnsigned(b, division, wantsQuotient);
  const signs = operands.map((operand) => signOf(b, operand));
  const [dividend, divisor] = operands.map((operand, index) => negateIf(b, operand, signs[index]));
  const magnitude = b.binary(wantsQuotient ? 'udiv' : 'urem', dividend, divisor);
  return negateIf(b, magnitude, wantsQuotient ? b.xor(signs[0], signs[1]) : signs[0]);
};

/** Long division of two words by one that is greater than the high one, in digits of 32 bits. After Knuth's algorithm D. */
function divideWords(b: Builder, high: Value, low: Value, divisor: Value): { quotient: Value; remainder: Value } {
  const shift = leadingZeros(b, divisor);
  const normal = b.binary('shl', divisor, shift);
  const halves = (word: Value) => [b.binary('lshr', word, 32), b.and(word, 0xffffffffn)];
  const [upper, lower] = halves(normal);
  let rest = b.intrinsic('fshl', i64, [high, low, shift]);
  let quotient: Value = zero(i64);
  for (const next of halves(b.binary('shl', low, shift))) {
    const extended = (word: Value) => b.or(b.binary('shl', word, 32), next);
    // The guess from the divisor's upper half is at most two too high.
    const guess = b.binary('udiv', rest, upper);
    const [needed, left] = [b.mul(guess, lower), extended(b.sub(rest, b.mul(guess, upper)))];
    const error = b.add(b.cast('zext', b.icmp('ugt', b.sub(needed, left), normal), i64), 1);
    const digit = b.sub(guess, b.select(b.icmp('ugt', needed, left), error, 0));
    rest = b.sub(extended(rest), b.mul(digit, normal));
    quotient = b.or(b.binary('shl', quotient, 32), digit);
  }
  return { quotient, remainder: b.binary('lshr', rest, shift) };
}

/** Of at most two words, by one. */
function divideByWord(b: Builder, dividend: Value, divisor: Value, wantsQuotient: boolean): Value {
  const { type } = dividend;
  const [high, low, word] = [b.binary('lshr', dividend, 64), dividend, divisor].map((value) =>
    b.cast('trunc', value, i64),
  );
  const first = b.binary('udiv', high, word);
  const { quotient, remainder } = divideWords(b, b.sub(high, b.mul(first, word)), low, word);
  if (!wantsQuotient) return b.cast('zext', remainder, type);
  return b.or(b.binary('shl', b.cast('zext', first, type), 64), b.cast('zext', quotient, type));
}

/** Machine divisions if the operands are small enough, and else a bit of the quotient in each trip of a loop. */
function divideUnsigned(b: Builder, division: Instruction, wantsQuotient: boolean): Value {
  const { type } = division;
  // A branch on poison would be undefined, where dividing it is not.
  const [dividend, divisor] = [b.freeze(division.operands[0]), division.operands[1]];
  const end = openControlFlow(b, division, 'divide');
  const [small, large, byWord, setUp, loop] = ['small', 'large', 'word', 'wide', 'loop'].map((name) =>
    b.fn.addBlock(`divide.${name}`, end),
  );
  b.branch(b.icmp('eq', b.binary('lshr', b.or(dividend, divisor), 64), 0), small, large);

  b.moveTo(large);
  const excess = elementBits(type) > 128 ? b.binary('lshr', dividend, 128) : zero(type);
  const isByWord = b.icmp('eq', b.or(b.binary('lshr', divisor, 64), excess), 0);
  setWeights(b.branch(isByWord, byWord, setUp), [LIKELY, UNLIKELY]);
  const wordResult = divideByWord(b.moveTo(byWord), dividend, divisor, wantsQuotient);
  b.jump(end);

  b.moveTo(small);
  const narrow = b.binary(
    wantsQuotient ? 'udiv' : 'urem',
    b.cast('trunc', dividend, i64),
    b.cast('trunc', divisor, i64),
  );
  const smallResult = b.cast('zext', narrow, type);
  b.jump(end);

  b.moveTo(setUp);
  const [divisorZeros, dividendZeros] = [divisor, dividend].map((value) =>
    b.cast('trunc', leadingZeros(b, value), i32),
  );
  const distance = b.intrinsic('smax', i32, [b.sub(divisorZeros, dividendZeros), zero(i32)]);
  const aligned = b.binary('shl', divisor, b.cast('zext', distance, type));
  b.jump(loop);

  b.moveTo(loop);
  const [rest, step, quotient, count] = [dividend, aligned, zero(type), distance].map((start) =>
    phiOf(b, [[start, setUp]]),
  );
  const fits = b.icmp('uge', rest, step);
  const nextRest = b.select(fits, b.sub(rest, step), rest);
  const nextQuotient = wantsQuotient ? b.or(b.binary('shl', quotient, 1), b.cast('zext', fits, type)) : undefined;
  rest.addIncoming(nextRest, loop);
  step.addIncoming(b.binary('lshr', step, 1), loop);
  count.addIncoming(b.sub(count, 1), loop);
  if (nextQuotient) quotient.addIncoming(nextQuotient, loop);
  else quotient.erase();
  b.branch(b.icmp('eq', count, 0), end, loop);

  return phiOf(b.moveTo(end), [
    [smallResult, small],
    [wordResult, byWord],
    [nextQuotient ?? nextRest, loop],
  ]);
}

/** From any width to any format, to nearest with ties to even, in integer arithmetic alone. */
export const integerToFloat: Expansion = (b, { opcode, type, operands: [source] }) => {
  const signed = opcode === 'sitofp';
  const width = Math.max(64, elementBits(source.type));
  const words = integersLike(type, 64);
  const value = b.resize(source, integersLike(type, width), signed);
  const magnitude = signed ? negateIf(b, value, signOf(b, value)) : value;

  // The top 64 bits, with a last bit that says whether any below them was set.
  const zeros = leadingZeros(b, b.or(magnitude, 1));
  const normal = b.binary('shl', magnitude, zeros);
  let top = normal;
  if (width > 64) {
    const sticky = b.cast('zext', b.icmp('ne', b.binary('shl', normal, 64), 0), words);
    top = b.or(b.cast('trunc', b.binary('lshr', normal, width - 64), words), sticky);
  }

  const fraction = shapeOf(type).fractionBits;
  const bias = shapeOf(type).bias;
  const significand = b.binary('lshr', top, 63 - fraction);
  const below = b.or(b.binary('shl', top, fraction + 1), b.and(significand, 1));
  const roundsUp = b.cast('zext', b.icmp('ugt', below, 1n << 63n), words);
  // The significand's leading bit, and any carry out of rounding, add themselves to the exponent.
  const exponent = b.sub(intOrSplat(words, width - 2 + bias), b.resize(zeros, words, false));
  let bits = b.add(b.add(b.binary('shl', exponent, fraction), significand), roundsUp);
  if (width > bias + 1) {
    bits = b.select(
      b.icmp('uge', exponent, 2 * bias),
      intOrSplat(words, BigInt(2 * bias + 1) << BigInt(fraction)),
      bits,
    );
  }
  bits = b.select(b.icmp('eq', top, 0), zero(words), bits);
  if (signed) {
    const isNegative = b.cast('zext', b.icmp('slt', value, 0), words);
    bits = b.or(bits, b.binary('shl', isNegative, elementBits(type) - 1));
  }
  return b.cast('bitcast', b.resize(bits, integersLike(type), false), type);
};

const floatToInteger: Expansion = (b, { opcode, type, operands: [value] }) => {
  const bits = asBits(b, b.cast('fpext', value, withElement(value.type, f64)));
  const significand = b.or(b.and(bits, (1n << 52n) - 1n), 1n << 52n);
  const exponent = b.sub(b.and(b.binary('lshr', bits, 52), 0x7ff), 1075);
  const clamp = (amount: Value, most: number): Value => {
    const positive = b.intrinsic('smax', bits.type, [amount, zero(bits.type)]);
    return b.intrinsic('smin', bits.type, [positive, intOrSplat(bits.type, most)]);
  };
  const whole = b.binary('lshr', significand, clamp(b.sub(zero(bits.type), exponent), 63));
  const magnitude = b.binary(
    'shl',
    b.cast('zext', whole, type),
    b.cast('zext', clamp(exponent, elementBits(type) - 1), type),
  );
  return opcode === 'fptoui' ? magnitude : negateIf(b, magnitude, b.cast('sext', signOf(b, bits), type));
};
