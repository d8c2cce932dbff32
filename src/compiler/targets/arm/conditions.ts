/** The NZCV flags, and the conditions on them. */
import { immediate } from '../../codegen/row';
import type { FloatPredicate, IntPredicate } from '../../ir/opcodes';
import type { Width } from './sizes';

export const N = 8;
export const Z = 4;
export const C = 2;
export const V = 1;

/** In the order of their encoding, where each is beside its opposite. */
export const conditions = ['eq', 'ne', 'hs', 'lo', 'mi', 'pl', 'vs', 'vc', 'hi', 'ls', 'ge', 'lt', 'gt', 'le'] as const;
export type Condition = (typeof conditions)[number];

export const conditionMeanings: Readonly<Record<Condition, string>> = {
  eq: 'equal, or no lane is active',
  ne: 'not equal, or some lane is active',
  hs: 'unsigned higher or the same',
  lo: 'unsigned lower',
  mi: 'negative, a float is less, or the first lane is active',
  pl: 'not negative, a float is not less, or the first lane is inactive',
  vs: 'overflow, or unordered',
  vc: 'no overflow, or ordered',
  hi: 'unsigned higher',
  ls: 'unsigned lower or the same',
  ge: 'signed greater or equal',
  lt: 'signed less',
  gt: 'signed greater',
  le: 'signed less or equal',
};

export const codeOf = (condition: Condition): number => conditions.indexOf(condition);
export const opposite = (condition: Condition): Condition => conditions[codeOf(condition) ^ 1];

export const conditionOperand = immediate(conditions.map(codeOf), (code) => conditions[Number(code)]);

export function holds(code: bigint | number, flags: number): boolean {
  const [negative, zero, carry, overflow] = [N, Z, C, V].map((flag) => (flags & flag) !== 0);
  const atLeast = negative === overflow;
  const tests = [zero, carry, negative, overflow, carry && !zero, atLeast, atLeast && !zero];
  return tests[Number(code) >> 1] !== ((Number(code) & 1) === 1);
}

export function flagsSatisfying(condition: Condition): number {
  let flags = 0;
  while (!holds(codeOf(condition), flags)) flags++;
  return flags;
}

export function resultFlags(width: Width, result: bigint): number {
  const signed = BigInt.asIntN(width, result);
  return signed < 0n ? N : signed === 0n ? Z : 0;
}

export function additionFlags(width: Width, a: bigint, b: bigint, carry = 0n): number {
  const unsigned = BigInt.asUintN(width, a) + BigInt.asUintN(width, b) + carry;
  const signed = BigInt.asIntN(width, a) + BigInt.asIntN(width, b) + carry;
  const carries = unsigned !== BigInt.asUintN(width, unsigned);
  const overflows = signed !== BigInt.asIntN(width, signed);
  return resultFlags(width, unsigned) | (carries ? C : 0) | (overflows ? V : 0);
}

export const subtractionFlags = (width: Width, a: bigint, b: bigint): number => additionFlags(width, a, ~b, 1n);

export const intConditions: Readonly<Record<IntPredicate, Condition>> = {
  eq: 'eq',
  ne: 'ne',
  ugt: 'hi',
  uge: 'hs',
  ult: 'lo',
  ule: 'ls',
  sgt: 'gt',
  sge: 'ge',
  slt: 'lt',
  sle: 'le',
};

/** After `fcmp`. No one condition means `one` or `ueq`. */
export const floatConditions: Readonly<Partial<Record<FloatPredicate, Condition>>> = {
  oeq: 'eq',
  ogt: 'gt',
  oge: 'ge',
  olt: 'mi',
  ole: 'ls',
  ord: 'vc',
  uno: 'vs',
  ugt: 'hi',
  uge: 'pl',
  ult: 'lt',
  ule: 'le',
  une: 'ne',
};
