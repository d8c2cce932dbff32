/**
 * What an integer's definition shows about its bits and its range. For a vector, the facts hold in every lane.
 * They hold whenever the value is not poison. Every walk is a few instructions deep.
 */

import { allOnes, bitLength, countTrailingZeros, fits, maxValue, minValue, toSigned, wrap } from '../ir/arithmetic';
import { hasAttribute } from '../ir/attributes';
import { signedValue, uniformInt } from '../ir/constants';
import { intrinsicName } from '../ir/intrinsics';
import { Flag, type Opcode, POISON_FLAGS } from '../ir/opcodes';
import { elementBits, elementOf } from '../ir/types';
import { asOpcode, type Instruction, type Value } from '../ir/values';

const MAX_DEPTH = 5;
const MAX_PHI_DEPTH = 3;

export interface KnownBits {
  readonly zeros: bigint;
  readonly ones: bigint;
}

const unknown: KnownBits = { zeros: 0n, ones: 0n };

const either = (a: KnownBits, b: KnownBits): KnownBits => ({ zeros: a.zeros & b.zeros, ones: a.ones & b.ones });

/** A constant shift amount that is in range. */
export function shiftAmount(shift: Instruction): number | undefined {
  const amount = uniformInt(shift.operands[1]);
  return amount && amount.bits < amount.type.bits ? Number(amount.bits) : undefined;
}

/** `value` is an integer or a vector of integers. */
export function knownBits(value: Value, depth = 0): KnownBits {
  const width = elementBits(value.type);
  const constant = uniformInt(value);
  if (constant) return { zeros: wrap(width, ~constant.bits), ones: constant.bits };
  if (value.kind === 'vector') return value.elements.map((lane) => knownBits(lane)).reduce(either);
  if (value.kind !== 'instruction' || depth > MAX_DEPTH) return unknown;

  const operand = (index: number) => knownBits(value.operands[index], depth + 1);
  const lowZeros = (index: number) => countTrailingZeros(width, wrap(width, ~operand(index).zeros));
  const mapped = (move: (bits: bigint) => bigint, newZeros = 0n): KnownBits => {
    const { zeros, ones } = operand(0);
    return { zeros: wrap(width, move(zeros) | newZeros), ones: wrap(width, move(ones)) };
  };
  switch (value.opcode) {
    case 'and':
    case 'or':
    case 'xor':
      return bitwise(value.opcode, operand(0), operand(1));
    case 'shl':
    case 'lshr':
    case 'ashr': {
      const amount = shiftAmount(value);
      if (amount === undefined) return unknown;
      const by = BigInt(amount);
      if (value.opcode === 'shl') return mapped((bits) => bits << by, allOnes(amount));
      if (value.opcode === 'lshr') return mapped((bits) => bits >> by, ~allOnes(width - amount));
      return mapped((bits) => toSigned(width, bits) >> by);
    }
    case 'trunc':
      return mapped((bits) => bits);
    case 'zext':
      return mapped((bits) => bits, ~allOnes(elementBits(value.operands[0].type)));
    case 'sext':
      return mapped((bits) => toSigned(elementBits(value.operands[0].type), bits));
    case 'select':
      return either(operand(1), operand(2));
    case 'add':
    case 'sub':
      return { zeros: allOnes(Math.min(lowZeros(0), lowZeros(1))) | highZeros(value, depth), ones: 0n };
    case 'mul':
      return { zeros: allOnes(Math.min(lowZeros(0) + lowZeros(1), width)) | highZeros(value, depth), ones: 0n };
    default:
      return { zeros: highZeros(value, depth), ones: 0n };
  }
}

function bitwise(opcode: Opcode, a: KnownBits, b: KnownBits): KnownBits {
  if (opcode === 'and') return { zeros: a.zeros | b.zeros, ones: a.ones & b.ones };
  if (opcode === 'or') return { zeros: a.zeros & b.zeros, ones: a.ones | b.ones };
  return { zeros: (a.zeros & b.zeros) | (a.ones & b.ones), ones: (a.zeros & b.ones) | (a.ones & b.zeros) };
}

function highZeros(value: Value, depth: number): bigint {
  const { min, max } = signedRange(value, depth);
  return min < 0n ? 0n : wrap(elementBits(value.type), ~allOnes(bitLength(max)));
}

/** Mathematical integers, both included. */
export interface Range {
  readonly min: bigint;
  readonly max: bigint;
}

const fullRanges: Range[] = [];

function fullRange(width: number): Range {
  fullRanges[width] ??= { min: minValue(width, true), max: maxValue(width, true) };
  return fullRanges[width];
}

function spanOf(values: readonly bigint[]): Range {
  let [min] = values;
  let max = min;
  for (const value of values) {
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { min, max };
}

const least = (a: bigint, b: bigint) => (a < b ? a : b);
const greatest = (a: bigint, b: bigint) => (a > b ? a : b);

/** For an operation that is monotonic in each operand while the other is fixed. */
function corners(a: Range, b: Range, compute: (x: bigint, y: bigint) => bigint): Range {
  return spanOf([compute(a.min, b.min), compute(a.min, b.max), compute(a.max, b.min), compute(a.max, b.max)]);
}

const pairwise = (a: Range, b: Range, pick: typeof least): Range => ({
  min: pick(a.min, b.min),
  max: pick(a.max, b.max),
});

/** `value` is an integer or a vector of integers, read as signed. */
export function signedRange(value: Value, depth = 0): Range {
  const width = elementBits(value.type);
  const full = fullRange(width);
  const constant = uniformInt(value);
  if (constant) return { min: constant.signed, max: constant.signed };
  if (value.kind === 'vector' && value.elements.every((lane) => lane.kind === 'int')) {
    return spanOf(value.elements.map(signedValue));
  }
  if (value.kind !== 'instruction' || depth > MAX_DEPTH) return full;
  const exact = unwrappedRange(value, width, depth + 1);
  if (!exact) return full;
  if (exact.min >= full.min && exact.max <= full.max) return exact;
  if (!value.has(Flag.nsw) || exact.min > full.max || exact.max < full.min) return full;
  return { min: greatest(exact.min, full.min), max: least(exact.max, full.max) };
}

export function unsignedRange(value: Value, depth = 0): Range {
  const range = signedRange(value, depth);
  const { min, max } = range;
  if (min >= 0n) return range;
  const width = elementBits(value.type);
  return max >= 0n ? { min: 0n, max: allOnes(width) } : { min: wrap(width, min), max: wrap(width, max) };
}

/** The range of the result before it wraps to `width` bits. */
function unwrappedRange(instruction: Instruction, width: number, depth: number): Range | undefined {
  const { opcode, operands } = instruction;
  const x = operands[0];
  const y = operands.length > 1 ? operands[1] : x;
  switch (opcode) {
    case 'sext':
    case 'trunc':
      return signedRange(x, depth);
    case 'zext':
      return unsignedRange(x, depth);
    case 'add':
    case 'sub': {
      const a = signedRange(x, depth);
      const b = signedRange(y, depth);
      return opcode === 'add' ? { min: a.min + b.min, max: a.max + b.max } : { min: a.min - b.max, max: a.max - b.min };
    }
    case 'mul':
      return corners(signedRange(x, depth), signedRange(y, depth), (a, b) => a * b);
    case 'shl':
      return corners(signedRange(x, depth), amountRange(y, width, depth), (a, b) => a << b);
    case 'lshr':
      return corners(unsignedRange(x, depth), amountRange(y, width, depth), (a, b) => a >> b);
    case 'ashr':
      return corners(signedRange(x, depth), amountRange(y, width, depth), (a, b) => a >> b);
    case 'udiv':
      return corners(unsignedRange(x, depth), unsignedRange(y, depth), (a, b) => a / greatest(b, 1n));
    case 'sdiv': {
      const divisor = signedRange(y, depth);
      return divisor.min > 0n ? corners(signedRange(x, depth), divisor, (a, b) => a / b) : undefined;
    }
    case 'urem':
      return { min: 0n, max: greatest(unsignedRange(y, depth).max - 1n, 0n) };
    case 'srem': {
      const { min, max } = signedRange(y, depth);
      return min > 0n ? { min: signedRange(x, depth).min < 0n ? 1n - max : 0n, max: max - 1n } : undefined;
    }
    case 'and':
    case 'or':
    case 'xor':
      return bitwiseRange(opcode, signedRange(x, depth), signedRange(y, depth));
    case 'select': {
      const a = signedRange(y, depth);
      const b = signedRange(operands[2], depth);
      return { min: least(a.min, b.min), max: greatest(a.max, b.max) };
    }
    case 'phi':
      return countsUpFromZero(instruction, depth) ? { min: 0n, max: fullRange(width).max } : undefined;
    default:
      return intrinsicRange(intrinsicName(instruction), x, y, width, depth);
  }
}

function amountRange(amount: Value, width: number, depth: number): Range {
  const last = BigInt(width - 1);
  return pairwise(unsignedRange(amount, depth), { min: last, max: last }, least);
}

function intrinsicRange(name: string | undefined, x: Value, y: Value, width: number, depth: number): Range | undefined {
  switch (name) {
    case 'smin':
    case 'smax':
      return pairwise(signedRange(x, depth), signedRange(y, depth), name === 'smin' ? least : greatest);
    case 'umin':
    case 'umax':
      return pairwise(unsignedRange(x, depth), unsignedRange(y, depth), name === 'umin' ? least : greatest);
    case 'abs': {
      const { min, max } = signedRange(x, depth);
      const limit = uniformInt(y)?.bits ? maxValue(width, true) : allOnes(width);
      return { min: 0n, max: least(greatest(-min, max), limit) };
    }
    case 'ctpop':
    case 'ctlz':
    case 'cttz':
      return { min: 0n, max: BigInt(width) };
    default:
      return undefined;
  }
}

function bitwiseRange(opcode: Opcode, a: Range, b: Range): Range {
  if (opcode === 'and' && (a.min >= 0n || b.min >= 0n)) {
    return { min: 0n, max: a.min < 0n ? b.max : b.min < 0n ? a.max : least(a.max, b.max) };
  }
  const max = allOnes(bitLength(spanOf([a.max, b.max, ~a.min, ~b.min]).max));
  return { min: a.min >= 0n && b.min >= 0n ? 0n : ~max, max };
}

/** Whether no incoming value is negative, taking the phi plus such a one without overflow to be none. */
function countsUpFromZero(phi: Instruction, depth: number): boolean {
  // A loop that is being built folds its body while the phi still lacks its back edge.
  if (phi.operands.length < 2) return false;
  // Only the two ways into a loop are worth a walk each.
  const walks = phi.operands.length === 2 && depth < MAX_PHI_DEPTH;
  for (const incoming of phi.operands) {
    const step = asOpcode(incoming, 'add');
    const place = step?.has(Flag.nsw) ? step.operands.indexOf(phi) : -1;
    const added = step && place >= 0 ? step.operands[1 - place] : incoming;
    if ((!walks && !uniformInt(added)) || signedRange(added, Math.max(depth, MAX_PHI_DEPTH)).min < 0n) return false;
  }
  return true;
}

export function isKnownNonNegative(value: Value): boolean {
  return signedRange(value).min >= 0n;
}

/** Whether truncating to `width` bits and extending again gives the value back. */
export function fitsInBits(value: Value, width: number, signed: boolean): boolean {
  if (width >= elementBits(value.type)) return true;
  const { min, max } = signedRange(value);
  return fits(width, min, signed) && fits(width, max, signed);
}

const shiftOpcodes = new Set<Opcode>(['shl', 'lshr', 'ashr']);
const totalOpcodes = new Set<Opcode>([
  'add',
  'sub',
  'mul',
  'and',
  'or',
  'xor',
  'icmp',
  'fcmp',
  'select',
  'trunc',
  'zext',
  'sext',
]);

/** Whether no lane can be poison or undef. */
export function isNeverPoison(value: Value, depth = 0): boolean {
  switch (value.kind) {
    case 'poison':
    case 'undef':
    case 'expression':
    case 'aggregate':
      return false;
    case 'splat':
      return isNeverPoison(value.element);
    case 'vector':
      return value.elements.every((lane) => isNeverPoison(lane));
    case 'argument':
      return hasAttribute(value.attributes, 'noundef');
    case 'instruction':
      if (value.opcode === 'freeze') return true;
      if (depth > MAX_DEPTH || value.has(POISON_FLAGS)) return false;
      if (!totalOpcodes.has(value.opcode) && !(shiftOpcodes.has(value.opcode) && shiftAmount(value) !== undefined))
        return false;
      return value.operands.every((operand) => isNeverPoison(operand, depth + 1));
    default:
      return true;
  }
}

/** Whether the functions of this file may be asked about `value`. */
export function isInteger({ type }: Value): boolean {
  return type.kind === 'int' || (type.kind === 'vector' && elementOf(type).kind === 'int');
}
