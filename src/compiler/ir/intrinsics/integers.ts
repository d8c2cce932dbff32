/** Intrinsics on integers. Their portable forms are plain arithmetic, which works alike on scalars and vectors. */
import * as int from '../arithmetic/integer';
import type { Builder } from '../builder';
import { intOrSplat } from '../constants';
import { nextPowerOfTwo } from '../data-layout';
import { Flag, type IntPredicate } from '../opcodes';
import { elementBits } from '../types';
import type { Value } from '../values';
import { integersLike, pair } from './forms';
import { family, type Intrinsic, type IntrinsicFields, type PortableForm } from './record';

type Fields = Partial<IntrinsicFields>;
type Checked = (b: Builder, left: Value, right: Value) => [result: Value, overflows: Value];

function withOverflow(opcode: 'add' | 'sub' | 'mul', flag: number, operation: Checked): Fields {
  return {
    overflow: { opcode, flag },
    portable: (b, { type, operands: [left, right] }) => pair(b, type, ...operation(b, left, right)),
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

function threeWayCompare(signed: boolean): Fields {
  const [less, greater] = signed ? (['slt', 'sgt'] as const) : (['ult', 'ugt'] as const);
  return {
    onIntegers: (width, a, b, _, resultWidth) =>
      int.intCompare(less, width, a, b) ? int.allOnes(resultWidth) : BigInt(a !== b),
    portable: (b, { type, operands: [left, right] }) => {
      const above = b.cast('zext', b.icmp(greater, left, right), type);
      return b.sub(above, b.cast('zext', b.icmp(less, left, right), type));
    },
  };
}

function saturatingShift(signed: boolean): Fields {
  return {
    onIntegers: (width, a, b) =>
      b >= width ? undefined : int.saturate(width, int.interpret(width, a, signed) << b, signed),
    portable: (b, { type, operands: [value, amount] }) => {
      const bits = elementBits(type);
      const shifted = b.binary('shl', value, amount);
      const isExact = b.icmp('eq', b.binary(signed ? 'ashr' : 'lshr', shifted, amount), value);
      const highest = int.maxValue(bits, signed);
      const limit = signed
        ? b.select(b.icmp('slt', value, 0), intOrSplat(type, int.minValue(bits, true)), highest)
        : highest;
      return b.select(isExact, shifted, limit);
    },
  };
}

/** Reverses the bytes, then the nibbles, pairs and bits within each. */
const reverseBits: PortableForm = (b, { type, operands: [value] }) => {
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

const choosing = (predicate: IntPredicate): Fields => ({
  onIntegers: (width, a, b) => (int.intCompare(predicate, width, a, b) ? a : b),
});

const saturating = (signed: boolean, sign: bigint): Fields => ({
  onIntegers: (width, a, b) =>
    int.saturate(width, int.interpret(width, a, signed) + sign * int.interpret(width, b, signed), signed),
});

const counting = (count: (width: number, a: bigint) => number): Fields => ({
  onIntegers: (width, a, zeroIsPoison) => (zeroIsPoison && !a ? undefined : BigInt(count(width, a))),
});

const legal = { isLegal: true, vectorises: true };

export const integerIntrinsics = (): Intrinsic[] => [
  ...family(
    { signature: 'T* T T: ints', ...legal, isCheap: true },
    {
      smin: choosing('slt'),
      smax: choosing('sgt'),
      umin: choosing('ult'),
      umax: choosing('ugt'),
      'sadd.sat': saturating(true, 1n),
      'uadd.sat': saturating(false, 1n),
      'ssub.sat': saturating(true, -1n),
      'usub.sat': saturating(false, -1n),
    },
  ),
  ...family(
    { signature: 'T* T i1: ints', ...legal },
    {
      abs: {
        isCheap: true,
        onIntegers(width, a, leastIsPoison) {
          if (leastIsPoison && a === int.signBit(width)) return undefined;
          return int.toSigned(width, a) < 0n ? int.wrap(width, -a) : a;
        },
      },
      ctlz: counting(int.countLeadingZeros),
      cttz: counting(int.countTrailingZeros),
    },
  ),
  ...family(
    { signature: 'T* T: ints', ...legal },
    {
      ctpop: { onIntegers: (_, a) => BigInt(int.countOnes(a)) },
      bswap: { isCheap: true, onIntegers: (width, a) => int.reversePieces(width, a, 8) },
      bitreverse: { isLegal: false, onIntegers: (width, a) => int.reversePieces(width, a, 1), portable: reverseBits },
    },
  ),
  ...family(
    { signature: 'T* T T T: ints', ...legal, isCheap: true },
    {
      fshl: { onIntegers: int.funnelShiftLeft },
      fshr: { onIntegers: int.funnelShiftRight },
    },
  ),
  ...family(
    { signature: 'T* T T: ints', vectorises: true },
    { 'sshl.sat': saturatingShift(true), 'ushl.sat': saturatingShift(false) },
  ),
  ...family(
    { signature: 'ints* T* T: ints', vectorises: true },
    { scmp: threeWayCompare(true), ucmp: threeWayCompare(false) },
  ),
  ...family(
    { signature: 'O T* T: ints' },
    {
      'uadd.with.overflow': withOverflow('add', Flag.nuw, (b, left, right) => {
        const sum = b.add(left, right);
        return [sum, b.icmp('ult', sum, left)];
      }),
      'usub.with.overflow': withOverflow('sub', Flag.nuw, (b, left, right) => [
        b.sub(left, right),
        b.icmp('ult', left, right),
      ]),
      'sadd.with.overflow': withOverflow('add', Flag.nsw, (b, left, right) => {
        const sum = b.add(left, right);
        return [sum, b.icmp('slt', b.and(b.xor(left, sum), b.xor(right, sum)), 0)];
      }),
      'ssub.with.overflow': withOverflow('sub', Flag.nsw, (b, left, right) => {
        const difference = b.sub(left, right);
        return [difference, b.icmp('slt', b.and(b.xor(left, right), b.xor(left, difference)), 0)];
      }),
      'umul.with.overflow': withOverflow('mul', Flag.nuw, checkedProduct(false)),
      'smul.with.overflow': withOverflow('mul', Flag.nsw, checkedProduct(true)),
    },
  ),
];
