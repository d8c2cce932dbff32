/** The status flags, at their places in EFLAGS, and the conditions that read them. */
import type { Cpu } from '../../../codegen/row';
import { countOnes, fits, signBit, toSigned, wrap } from '../../../ir/arithmetic';

export const CARRY = 0x1;
export const PARITY = 0x4;
export const ZERO = 0x40;
export const SIGN = 0x80;
export const OVERFLOW = 0x800;
export const ALL_FLAGS = CARRY | PARITY | ZERO | SIGN | OVERFLOW;

/** Sets the flags as a logical operation does, and gives the result. */
export function logical(cpu: Cpu, width: number, exact: bigint): bigint {
  const result = wrap(width, exact);
  const parity = countOnes(result & 0xffn) % 2 === 0 ? PARITY : 0;
  cpu.flags = parity | (result === 0n ? ZERO : 0) | (result >= signBit(width) ? SIGN : 0);
  return result;
}

/** Sets the flags as an addition or subtraction does, and gives the result. */
export function arithmetic(
  cpu: Cpu,
  width: number,
  a: bigint,
  b: bigint,
  compute: (a: bigint, b: bigint) => bigint,
): bigint {
  const unsigned = compute(wrap(width, a), wrap(width, b));
  const signed = compute(toSigned(width, a), toSigned(width, b));
  const result = logical(cpu, width, unsigned);
  cpu.flags |= (fits(width, unsigned, false) ? 0 : CARRY) | (fits(width, signed, true) ? 0 : OVERFLOW);
  return result;
}

const anyOf = (mask: number) => (flags: number) => (flags & mask) !== 0;
const noneOf = (mask: number) => (flags: number) => (flags & mask) === 0;
const isLess = (flags: number): boolean => anyOf(SIGN)(flags) !== anyOf(OVERFLOW)(flags);

export type ConditionCode =
  'e' | 'ne' | 'b' | 'ae' | 'be' | 'a' | 'l' | 'ge' | 'le' | 'g' | 's' | 'ns' | 'p' | 'np' | 'o' | 'no';

interface ConditionFacts {
  readonly inverse: ConditionCode;
  /** Completes "if …". */
  readonly meaning: string;
  holds(flags: number): boolean;
}

export const conditions: Readonly<Record<ConditionCode, ConditionFacts>> = {
  e: { inverse: 'ne', meaning: 'equal, or zero', holds: anyOf(ZERO) },
  ne: { inverse: 'e', meaning: 'not equal, or not zero', holds: noneOf(ZERO) },
  b: { inverse: 'ae', meaning: 'below (unsigned), or on a carry', holds: anyOf(CARRY) },
  ae: { inverse: 'b', meaning: 'above or equal (unsigned)', holds: noneOf(CARRY) },
  be: { inverse: 'a', meaning: 'below or equal (unsigned)', holds: anyOf(CARRY | ZERO) },
  a: { inverse: 'be', meaning: 'above (unsigned)', holds: noneOf(CARRY | ZERO) },
  l: { inverse: 'ge', meaning: 'less (signed)', holds: isLess },
  ge: { inverse: 'l', meaning: 'greater or equal (signed)', holds: (flags) => !isLess(flags) },
  le: { inverse: 'g', meaning: 'less or equal (signed)', holds: (flags) => isLess(flags) || anyOf(ZERO)(flags) },
  g: { inverse: 'le', meaning: 'greater (signed)', holds: (flags) => !isLess(flags) && noneOf(ZERO)(flags) },
  s: { inverse: 'ns', meaning: 'the result was negative', holds: anyOf(SIGN) },
  ns: { inverse: 's', meaning: 'the result was not negative', holds: noneOf(SIGN) },
  o: { inverse: 'no', meaning: 'the overflow flag is set', holds: anyOf(OVERFLOW) },
  no: { inverse: 'o', meaning: 'the overflow flag is clear', holds: noneOf(OVERFLOW) },
  p: { inverse: 'np', meaning: 'the parity flag is set, as after comparing a NaN', holds: anyOf(PARITY) },
  np: { inverse: 'p', meaning: 'the parity flag is clear, as after comparing two numbers', holds: noneOf(PARITY) },
};

export const conditionCodes = Object.keys(conditions) as ConditionCode[];
