/** Integer arithmetic of any width. Bit patterns are unsigned bigints; `undefined` is poison. */
import { Flag, type IntBinaryOpcode, type IntPredicate } from '../opcodes';

export function toSigned(width: number, bits: bigint): bigint {
  return BigInt.asIntN(width, bits);
}

/** The bit pattern of a mathematical integer. */
export function wrap(width: number, value: bigint): bigint {
  return BigInt.asUintN(width, value);
}

/** The mathematical integer that a bit pattern stands for. */
export function interpret(width: number, bits: bigint, signed: boolean): bigint {
  return signed ? BigInt.asIntN(width, bits) : bits;
}

export function allOnes(width: number): bigint {
  return BigInt.asUintN(width, -1n);
}

export function signBit(width: number): bigint {
  return 1n << BigInt(width - 1);
}

export function minValue(width: number, signed: boolean): bigint {
  return signed ? -signBit(width) : 0n;
}

export function maxValue(width: number, signed: boolean): bigint {
  return allOnes(signed ? width - 1 : width);
}

/** Whether a mathematical integer is in the type's range. */
export function fits(width: number, value: bigint, signed: boolean): boolean {
  return value === (signed ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value));
}

/** The bit pattern of the value in range that is nearest to a mathematical integer. */
export function saturate(width: number, value: bigint, signed: boolean): bigint {
  if (fits(width, value, signed)) return wrap(width, value);
  return wrap(width, value < 0n ? minValue(width, signed) : maxValue(width, signed));
}

export function bitLength(bits: bigint): number {
  if (bits <= 0xffffffffn) return 32 - Math.clz32(Number(bits));
  const hex = bits.toString(16);
  return 4 * (hex.length - 1) + 32 - Math.clz32(Number.parseInt(hex[0], 16));
}

export function countLeadingZeros(width: number, bits: bigint): number {
  return width - bitLength(bits);
}

export function countTrailingZeros(width: number, bits: bigint): number {
  return bits === 0n ? width : bitLength(bits & -bits) - 1;
}

export function countOnes(bits: bigint): number {
  return bits.toString(2).replaceAll('0', '').length;
}

/** The exponent, if `value` is a power of two. */
export function exactLog2(value: bigint): number | undefined {
  return value > 0n && (value & (value - 1n)) === 0n ? bitLength(value) - 1 : undefined;
}

/** Reverses the order of the pieces of `pieceWidth` bits: 8 swaps bytes, and 1 reverses bits. */
export function reversePieces(width: number, bits: bigint, pieceWidth: number): bigint {
  let reversed = 0n;
  for (let done = 0; done < width; done += pieceWidth) {
    reversed = (reversed << BigInt(pieceWidth)) | wrap(pieceWidth, bits >> BigInt(done));
  }
  return reversed;
}

/** The high half of `high:low` shifted left. With equal halves, a rotation. */
export function funnelShiftLeft(width: number, high: bigint, low: bigint, amount: bigint): bigint {
  const size = BigInt(width);
  return wrap(width, (((high << size) | low) << (amount % size)) >> size);
}

export function funnelShiftRight(width: number, high: bigint, low: bigint, amount: bigint): bigint {
  const size = BigInt(width);
  return wrap(width, ((high << size) | low) >> (amount % size));
}

export type IntComparison = (width: number, a: bigint, b: bigint) => boolean;

export const intComparisons: Readonly<Record<IntPredicate, IntComparison>> = {
  eq: (_, a, b) => a === b,
  ne: (_, a, b) => a !== b,
  ugt: (_, a, b) => a > b,
  uge: (_, a, b) => a >= b,
  ult: (_, a, b) => a < b,
  ule: (_, a, b) => a <= b,
  sgt: (width, a, b) => toSigned(width, a) > toSigned(width, b),
  sge: (width, a, b) => toSigned(width, a) >= toSigned(width, b),
  slt: (width, a, b) => toSigned(width, a) < toSigned(width, b),
  sle: (width, a, b) => toSigned(width, a) <= toSigned(width, b),
};

export function intCompare(predicate: IntPredicate, width: number, a: bigint, b: bigint): boolean {
  return intComparisons[predicate](width, a, b);
}

/** Whether this division or remainder is undefined behaviour: by zero, or of the least integer by -1. */
export function divisionTraps(opcode: string, width: number, a: bigint, b: bigint): boolean {
  return b === 0n || (opcode[0] === 's' && b === allOnes(width) && a === signBit(width));
}

export type IntBinary = (width: number, a: bigint, b: bigint, flags: number) => bigint | undefined;

function wrapping(compute: (a: bigint, b: bigint) => bigint): IntBinary {
  return (width, a, b, flags) => {
    const exact = compute(a, b);
    if (flags & Flag.nuw && !fits(width, exact, false)) return undefined;
    if (flags & Flag.nsw && !fits(width, compute(toSigned(width, a), toSigned(width, b)), true)) return undefined;
    return wrap(width, exact);
  };
}

function dividing(opcode: IntBinaryOpcode): IntBinary {
  const signed = opcode[0] === 's';
  const wantsQuotient = opcode.endsWith('div');
  return (width, a, b, flags) => {
    if (divisionTraps(opcode, width, a, b)) return undefined;
    const dividend = interpret(width, a, signed);
    const divisor = interpret(width, b, signed);
    if (flags & Flag.exact && dividend % divisor !== 0n) return undefined;
    return wrap(width, wantsQuotient ? dividend / divisor : dividend % divisor);
  };
}

function shiftingRight(signed: boolean): IntBinary {
  return (width, a, b, flags) => {
    if (b >= width || (flags & Flag.exact && wrap(Number(b), a) !== 0n)) return undefined;
    return wrap(width, interpret(width, a, signed) >> b);
  };
}

export const intBinaries: Readonly<Record<IntBinaryOpcode, IntBinary>> = {
  add: wrapping((a, b) => a + b),
  sub: wrapping((a, b) => a - b),
  mul: wrapping((a, b) => a * b),
  udiv: dividing('udiv'),
  sdiv: dividing('sdiv'),
  urem: dividing('urem'),
  srem: dividing('srem'),
  shl: (width, a, b, flags) => {
    if (b >= width || (flags & Flag.nuw && !fits(width, a << b, false))) return undefined;
    return flags & Flag.nsw && !fits(width, toSigned(width, a) << b, true) ? undefined : wrap(width, a << b);
  },
  lshr: shiftingRight(false),
  ashr: shiftingRight(true),
  and: (_, a, b) => a & b,
  or: (_, a, b, flags) => (flags & Flag.disjoint && (a & b) !== 0n ? undefined : a | b),
  xor: (_, a, b) => a ^ b,
};

/** Undefined for poison, and for a division that traps. */
export function intBinary(opcode: IntBinaryOpcode, width: number, a: bigint, b: bigint, flags = 0): bigint | undefined {
  return intBinaries[opcode](width, a, b, flags);
}
