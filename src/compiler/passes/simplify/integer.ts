/** Rules for integer arithmetic, shifts and bitwise logic. Constants go on the right. */

import { fitsInBits, isKnownNonNegative, knownBits, shiftAmount, unsignedRange } from '../../analysis/known-bits';
import { allOnes, exactLog2, intBinary, signBit, wrap } from '../../ir/arithmetic';
import { intOrSplat, isAllOnes, isConstant, zero } from '../../ir/constants';
import { intrinsicName, intrinsicOf } from '../../ir/intrinsics';
import { Flag, type IntBinaryOpcode } from '../../ir/opcodes';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { invertedCompare } from './compare';
import {
  castSource,
  eitherOrder,
  extensionOf,
  hasOneUse,
  isBoolean,
  negatedOperand,
  notOperand,
  otherOperand,
  type Rule,
  type RuleSet,
  swapOperands,
  unsignedOf,
  widthOf,
  withConstant,
} from './match';

export const constantToRight: Rule = (instruction) => {
  const [left, right] = instruction.operands;
  return isConstant(left) && !isConstant(right) ? swapOperands(instruction) : undefined;
};

/** `(x op 1) op 2`. A no-wrap flag survives if both had it and the constants do not wrap between themselves. */
const gatherConstants: Rule = (outer, b) => {
  const opcode = outer.opcode as IntBinaryOpcode;
  const inner = withConstant(outer.operands[0], opcode);
  const constant = unsignedOf(outer.operands[1]);
  if (!inner || constant === undefined) return undefined;
  const combine = (flag: number) => intBinary(opcode, widthOf(outer), inner.constant, constant, flag);
  let flags = 0;
  for (const flag of [Flag.nsw, Flag.nuw]) {
    if (outer.has(flag) && inner.instruction.has(flag) && combine(flag) !== undefined) flags |= flag;
  }
  return b.binary(opcode, inner.operand, combine(0) as bigint, flags);
};

const addOfNegation: Rule = (add, b) =>
  eitherOrder(add, (x, y) => {
    const negated = negatedOperand(y);
    const flags = add.flags & (y as Instruction).flags & Flag.nsw;
    return negated && (isConstant(x) || hasOneUse(y)) ? b.sub(x, negated, flags) : undefined;
  });

/** `(1 - x) + 2`, and `~x + 2`, where `~x` is `-1 - x`. */
const addToConstantMinus: Rule = ({ operands: [left, right] }, b) => {
  if (unsignedOf(right) === undefined) return undefined;
  const inverted = notOperand(left);
  if (inverted) return b.sub(b.sub(right, 1), inverted);
  const difference = asOpcode(left, 'sub');
  if (!difference || unsignedOf(difference.operands[0]) === undefined) return undefined;
  return b.sub(b.add(difference.operands[0], right), difference.operands[1]);
};

const subtractConstant: Rule = (sub, b) => {
  const constant = unsignedOf(sub.operands[1]);
  if (constant === undefined) return undefined;
  return b.add(sub.operands[0], -constant, constant === signBit(widthOf(sub)) ? 0 : sub.flags & Flag.nsw);
};

const cancelInDifference: Rule = ({ operands: [x, y], type }, b) => {
  const negated = negatedOperand(y);
  if (negated) return b.add(x, negated);
  if (isAllOnes(x)) return b.not(y);
  const excess = otherOperand(y, 'add', x);
  if (excess) return b.sub(zero(type), excess);
  const lowBits = withConstant(y, 'and');
  if (lowBits?.operand === x) return b.and(x, ~lowBits.constant);
  const [left, right] = [withConstant(x, 'add'), withConstant(y, 'add')];
  if (left && left.operand === right?.operand) return intOrSplat(type, left.constant - right.constant);
  const flag = unsignedOf(x) === 0n ? extensionOf(y) : undefined;
  return flag && isBoolean(flag.source.type) ? b.resize(flag.source, type, !flag.signed) : undefined;
};

const multiplyToShift: Rule = (mul, b) => {
  const [x, factor] = mul.operands;
  if (isAllOnes(factor)) return b.sub(zero(mul.type), x, mul.flags & Flag.nsw);
  const shift = exactLog2(unsignedOf(factor) ?? 0n);
  if (shift === undefined) return undefined;
  return b.binary('shl', x, shift, shift === widthOf(mul) - 1 ? mul.flags & Flag.nuw : mul.flags);
};

const unsignedDivision: Rule = (division, b) => {
  const [x, y] = division.operands;
  const isQuotient = division.opcode === 'udiv';
  const shift = exactLog2(unsignedOf(y) ?? 0n);
  if (shift !== undefined) return isQuotient ? b.binary('lshr', x, shift, division.flags) : b.and(x, allOnes(shift));
  if (unsignedRange(x).max >= unsignedRange(y).min) return undefined;
  return isQuotient ? zero(division.type) : x;
};

const signedDivision: Rule = (division, b) => {
  const [x, y] = division.operands;
  const isQuotient = division.opcode === 'sdiv';
  if (isAllOnes(y)) return isQuotient ? b.sub(zero(x.type), x, Flag.nsw) : zero(x.type);
  if (!isKnownNonNegative(y)) return undefined;
  if (isKnownNonNegative(x)) return b.binary(isQuotient ? 'udiv' : 'urem', x, y, division.flags);
  const shift = exactLog2(unsignedOf(y) ?? 0n);
  return shift !== undefined && division.has(Flag.exact) ? b.binary('ashr', x, shift, Flag.exact) : undefined;
};

const shiftOfShift: Rule = (outer, b) => {
  const opcode = outer.opcode as IntBinaryOpcode;
  const amount = shiftAmount(outer);
  const [inner] = outer.operands;
  if (amount === undefined || inner.kind !== 'instruction') return undefined;
  if (inner.opcode !== 'shl' && inner.opcode !== 'lshr' && inner.opcode !== 'ashr') return undefined;
  const first = shiftAmount(inner);
  if (first === undefined) return undefined;
  const [x] = inner.operands;
  const width = widthOf(outer);
  if (inner.opcode === opcode) {
    if (first + amount < width) return b.binary(opcode, x, first + amount, outer.flags & inner.flags);
    return opcode === 'ashr' ? b.binary(opcode, x, width - 1) : zero(outer.type);
  }
  if (first !== amount) return undefined;
  if (opcode === 'shl') return inner.has(Flag.exact) ? x : b.and(x, ~allOnes(amount));
  if (inner.opcode !== 'shl') return undefined;
  if (opcode === 'lshr') return inner.has(Flag.nuw) ? x : b.and(x, allOnes(width - amount));
  return inner.has(Flag.nsw) || fitsInBits(x, width - amount, true) ? x : undefined;
};

const shiftOfNonNegative: Rule = ({ operands: [x, amount], flags }, b) =>
  isKnownNonNegative(x) ? b.binary('lshr', x, amount, flags) : undefined;

const shiftOutEverything: Rule = (lshr) => (unsignedRange(lshr).max === 0n ? zero(lshr.type) : undefined);

/** An `and` or `or` with a constant that changes no bit, or that decides every bit. */
const redundantMask: Rule = (instruction) => {
  const [x, right] = instruction.operands;
  const constant = unsignedOf(right);
  if (constant === undefined || x.kind !== 'instruction') return undefined;
  const { zeros, ones } = knownBits(x);
  if (instruction.opcode === 'or') return (constant & ~ones) === 0n ? x : undefined;
  if ((constant | zeros) === allOnes(widthOf(x))) return x;
  return (constant & ~(zeros | ones)) === 0n ? intOrSplat(x.type, constant & ones) : undefined;
};

/** `and (sext x), 255` and `and (xor x, 256), 255`: the mask hides what the inner instruction did. */
const maskHidesWork: Rule = ({ operands: [inner, right], type }, b) => {
  const mask = unsignedOf(right);
  if (mask === undefined) return undefined;
  const narrow = castSource(inner, 'sext');
  if (narrow && hasOneUse(inner) && mask <= allOnes(widthOf(narrow))) {
    return b.and(b.cast('zext', narrow, type), right);
  }
  const toggled = withConstant(inner, 'xor');
  return toggled && (toggled.constant & mask) === 0n ? b.and(toggled.operand, right) : undefined;
};

/** Takes one field out of an integer that was put together from several, as a small struct is for a call. */
const skipUnusedField: Rule = (instruction) => {
  const { opcode, operands } = instruction;
  const joined = asOpcode(operands[0], 'or') ?? (opcode === 'trunc' ? asOpcode(operands[0], 'and') : undefined);
  if (!joined) return undefined;
  const width = widthOf(joined);
  const amount = opcode === 'lshr' ? shiftAmount(instruction) : undefined;
  let used =
    opcode === 'trunc' ? allOnes(widthOf(instruction)) : opcode === 'and' ? unsignedOf(operands[1]) : undefined;
  if (amount !== undefined) used = wrap(width, ~allOnes(amount));
  if (used === undefined) return undefined;
  const isNeutral = (value: Value) => (used & ~knownBits(value)[joined.opcode === 'or' ? 'zeros' : 'ones']) === 0n;
  const field = eitherOrder(joined, (x, y) => (isNeutral(y) ? x : undefined));
  if (!field) return undefined;
  instruction.setOperand(0, field);
  instruction.flags = 0;
  return instruction;
};

/** A flag that is cut from a wider value, whose lowest bit is known. */
const knownFlag: Rule = (trunc) => {
  if (!isBoolean(trunc.type)) return undefined;
  const { zeros, ones } = knownBits(trunc);
  return zeros === ones ? undefined : intOrSplat(trunc.type, ones);
};

const invertOperand: Rule = (xor, b) => {
  const inner = notOperand(xor);
  if (inner?.kind !== 'instruction' || !inner.hasOneUse) return undefined;
  if (inner.opcode === 'icmp' || inner.opcode === 'fcmp') return invertedCompare(inner, b);
  const sum = withConstant(inner, 'add');
  return sum && b.sub(intOrSplat(xor.type, ~sum.constant), sum.operand);
};

const deMorgan: Rule = ({ opcode, operands: [left, right] }, b) => {
  const [x, y] = [notOperand(left), notOperand(right)];
  if (!x || !y || !hasOneUse(left) || !hasOneUse(right)) return undefined;
  return b.not(opcode === 'and' ? b.or(x, y) : b.and(x, y));
};

/** Whether shifting left by `left` and right by `right` moves the same bits as rotating left by `left`. */
function areComplementary(left: Value, right: Value): boolean {
  const width = BigInt(widthOf(left));
  const [a, c] = [unsignedOf(left), unsignedOf(right)];
  if (a !== undefined && c !== undefined) return a + c === width;
  const masked = withConstant(right, 'and');
  const isModular = masked?.constant === width - 1n && exactLog2(width) !== undefined;
  const difference = asOpcode(isModular ? masked.operand : right, 'sub');
  const total = difference && unsignedOf(difference.operands[0]);
  if (!difference || total === undefined || (isModular ? total % width !== 0n : total !== width)) return false;
  const leftMasked = withConstant(left, 'and');
  const amount = difference.operands[1];
  return amount === left || (isModular && leftMasked?.constant === width - 1n && leftMasked.operand === amount);
}

const rotation: Rule = (or, b) =>
  eitherOrder(or, (first, second) => {
    const [shl, lshr] = [asOpcode(first, 'shl'), asOpcode(second, 'lshr')];
    if (!shl || !lshr || shl.operands[0] !== lshr.operands[0] || !shl.hasOneUse || !lshr.hasOneUse) return undefined;
    const [x, left] = shl.operands;
    const right = lshr.operands[1];
    if (areComplementary(left, right)) return b.intrinsic('fshl', x.type, [x, x, left]);
    return areComplementary(right, left) ? b.intrinsic('fshr', x.type, [x, x, right]) : undefined;
  });

/** A funnel shift takes its amount modulo the width anyway. */
const unmaskFunnelAmount: Rule = (call, b) => {
  const masked = withConstant(call.operands[2], 'and');
  const width = BigInt(widthOf(call));
  if (exactLog2(width) === undefined || masked?.constant !== wrap(widthOf(call), width - 1n)) return undefined;
  // A new call, because an attribute of this one may bound the amount.
  return b.intrinsic(intrinsicName(call) as string, call.type, [call.operands[0], call.operands[1], masked.operand]);
};

/** `(x & mask) | (y & ~mask)`, where the mask is a sign-extended condition. */
const blendToSelect: Rule = (or, b) =>
  eitherOrder(or, (first, second) => {
    const [on, off] = [asOpcode(first, 'and'), asOpcode(second, 'and')];
    if (!on || !off) return undefined;
    return eitherOrder(on, (x, mask) => {
      const condition = castSource(mask, 'sext');
      if (!condition || !isBoolean(condition.type)) return undefined;
      const y = eitherOrder(off, (other, inverse) => (notOperand(inverse) === mask ? other : undefined));
      return y && b.select(condition, x, y);
    });
  });

/** `llvm.sadd.with.overflow` and its kind, when nothing looks at the overflow. */
const ignoredOverflow: Rule = ({ operands: [pair] }, b) => {
  if (pair.kind !== 'instruction' || pair.opcode !== 'call') return undefined;
  const opcode = intrinsicOf(pair)?.overflow?.opcode;
  if (!opcode || pair.hasUser((user) => user.opcode !== 'extractvalue' || user.indices[0] !== 0)) return undefined;
  return b.binary(opcode, pair.operands[0], pair.operands[1]);
};

/** An unsigned overflow that only chooses a value, as in `checked_sub(…).unwrap_or(0)`, is a compare, which has a vector form. */
const overflowToCompare: Rule = (flag, b) => {
  const pair = asOpcode(flag.operands[0], 'call');
  const overflow = pair && intrinsicOf(pair)?.overflow;
  if (!pair || overflow?.flag !== Flag.nuw || overflow.opcode === 'mul' || flag.indices[0] !== 1) return undefined;
  if (flag.hasUser(({ opcode }) => opcode !== 'select')) return undefined;
  const [x, y] = pair.operands;
  return overflow.opcode === 'sub' ? b.icmp('ult', x, y) : b.icmp('ult', b.add(x, y), x);
};

/** In a vector, the mask of a compare picks a constant in one operation. */
const scaledFlags: Rule = ({ opcode, operands: [x, y], type }, b) => {
  const flags = type.kind === 'vector' && isConstant(y) ? castSource(x, 'zext') : undefined;
  if (!flags || !isBoolean(flags.type)) return undefined;
  return b.select(flags, b.binary(opcode as IntBinaryOpcode, intOrSplat(type, 1), y), 0);
};

export const integerRules: RuleSet = {
  add: [constantToRight, gatherConstants, addOfNegation, addToConstantMinus],
  sub: [subtractConstant, cancelInDifference],
  mul: [constantToRight, gatherConstants, multiplyToShift, scaledFlags],
  udiv: [unsignedDivision],
  urem: [unsignedDivision],
  sdiv: [signedDivision],
  srem: [signedDivision],
  shl: [shiftOfShift, scaledFlags],
  lshr: [shiftOfShift, shiftOutEverything, skipUnusedField],
  trunc: [skipUnusedField, knownFlag],
  ashr: [shiftOfShift, shiftOfNonNegative],
  and: [constantToRight, gatherConstants, redundantMask, maskHidesWork, skipUnusedField, deMorgan],
  or: [constantToRight, gatherConstants, redundantMask, rotation, blendToSelect, deMorgan],
  xor: [constantToRight, gatherConstants, invertOperand],
  extractvalue: [overflowToCompare, ignoredOverflow],
  'llvm.fshl': [unmaskFunnelAmount],
  'llvm.fshr': [unmaskFunnelAmount],
};
