/** Integer intrinsics, as plain arithmetic that works alike on scalars and vectors. */
import { maxValue, minValue } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { intOrSplat } from '../../ir/constants';
import { nextPowerOfTwo } from '../../ir/data-layout';
import { elementBits, voidType } from '../../ir/types';
import type { Instruction, Use, Value } from '../../ir/values';
import { type Expansion, type Expansions, forEachName, integersLike, pair } from './expansion';

type Checked = (b: Builder, left: Value, right: Value) => [result: Value, overflows: Value];

function withOverflow(operation: Checked): Expansion {
  return (b, { type, operands: [left, right] }) => {
    const [result, overflows] = operation(b, left, right);
    return pair(b, type, result, overflows);
  };
}

function checkedProduct(signed: boolean): Checked {
  return (b, left, right) => {
    const bits = elementBits(left.type);
    const wide = integersLike(left.type, 2 * bits);
    const product = b.mul(b.resize(left, wide, signed), b.resize(right, wide, signed));
    const low = b.cast('trunc', product, left.type);
    const high = b.cast('trunc', b.binary('lshr', product, bits), left.type);
    return [low, b.icmp('ne', high, signed ? b.binary('ashr', low, bits - 1) : 0)];
  };
}

function threeWayCompare(signed: boolean): Expansion {
  return (b, { type, operands: [left, right] }) => {
    const above = b.cast('zext', b.icmp(signed ? 'sgt' : 'ugt', left, right), type);
    return b.sub(above, b.cast('zext', b.icmp(signed ? 'slt' : 'ult', left, right), type));
  };
}

function saturatingShift(signed: boolean): Expansion {
  return (b, { type, operands: [value, amount] }) => {
    const bits = elementBits(type);
    const shifted = b.binary('shl', value, amount);
    const isExact = b.icmp('eq', b.binary(signed ? 'ashr' : 'lshr', shifted, amount), value);
    const highest = maxValue(bits, signed);
    if (!signed) return b.select(isExact, shifted, highest);
    return b.select(
      isExact,
      shifted,
      b.select(b.icmp('slt', value, 0), intOrSplat(type, minValue(bits, true)), highest),
    );
  };
}

/** Reverses the bytes, then the nibbles, pairs and bits within each. */
const reverseBits: Expansion = (b, { type, operands: [value] }) => {
  const bits = elementBits(type);
  const width = Math.max(8, nextPowerOfTwo(bits));
  let reversed = b.resize(value, integersLike(type, width), false);
  if (width > 8) reversed = b.intrinsic('bswap', reversed.type, [reversed]);
  for (const [distance, byte] of [
    [4, '0f'],
    [2, '33'],
    [1, '55'],
  ] as const) {
    const mask = BigInt(`0x${byte.repeat(width / 8)}`);
    const down = b.and(b.binary('lshr', reversed, distance), mask);
    reversed = b.or(down, b.binary('shl', b.and(reversed, mask), distance));
  }
  return width === bits ? reversed : b.cast('trunc', b.binary('lshr', reversed, width - bits), type);
};

export const integerIntrinsics: Expansions = {
  'uadd.with.overflow': withOverflow((b, left, right) => {
    const sum = b.add(left, right);
    return [sum, b.icmp('ult', sum, left)];
  }),
  'usub.with.overflow': withOverflow((b, left, right) => [b.sub(left, right), b.icmp('ult', left, right)]),
  'sadd.with.overflow': withOverflow((b, left, right) => {
    const sum = b.add(left, right);
    return [sum, b.icmp('slt', b.and(b.xor(left, sum), b.xor(right, sum)), 0)];
  }),
  'ssub.with.overflow': withOverflow((b, left, right) => {
    const difference = b.sub(left, right);
    return [difference, b.icmp('slt', b.and(b.xor(left, right), b.xor(left, difference)), 0)];
  }),
  'umul.with.overflow': withOverflow(checkedProduct(false)),
  'smul.with.overflow': withOverflow(checkedProduct(true)),
  ucmp: threeWayCompare(false),
  scmp: threeWayCompare(true),
  'ushl.sat': saturatingShift(false),
  'sshl.sat': saturatingShift(true),
  bitreverse: reverseBits,
  ...forEachName('debugtrap ubsantrap', () => (b) => b.intrinsic('trap', voidType, [])),
};

/** A remainder beside the quotient of the same operands comes from that, which saves a division. */
export function pairedRemainder({ opcode, type, operands, parent }: Instruction): Expansion | undefined {
  if ((opcode !== 'srem' && opcode !== 'urem') || type.kind !== 'int') return undefined;
  const [dividend, divisor] = operands;
  const division = opcode === 'srem' ? 'sdiv' : 'udiv';
  if (divisor.kind !== 'instruction' && divisor.kind !== 'argument') return undefined;
  const isQuotient = ({ user }: Use) =>
    user.opcode === division && user.parent === parent && user.operands[0] === dividend && user.operands[1] === divisor;
  // The quotient is in both lists of uses, so the shorter one ends the search.
  const start = dividend.kind === 'instruction' || dividend.kind === 'argument' ? dividend : divisor;
  for (let a = start.firstUse, b = divisor.firstUse; a && b; a = a.next, b = b.next) {
    if (isQuotient(a) || isQuotient(b)) return remainderFromQuotient;
  }
  return undefined;
}

const remainderFromQuotient: Expansion = (b, { opcode, operands: [dividend, divisor] }) =>
  b.sub(dividend, b.mul(b.binary(opcode === 'srem' ? 'sdiv' : 'udiv', dividend, divisor), divisor));
