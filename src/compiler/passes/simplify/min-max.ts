/**
 * Finds minimum, maximum, absolute value and saturating arithmetic in selects and clamps.
 *
 *   select (icmp slt %a, %b), %a, %b           =>   llvm.smin(%a, %b)
 *   llvm.umin(add (zext %a), (zext %b), 255)   =>   zext (llvm.uadd.sat(%a, %b))
 */
import { fitsInBits, isInteger, isKnownNonNegative, isNeverPoison, signedRange } from '../../analysis/known-bits';
import { interpret, maxValue, minValue } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { booleanConstant, isAllOnes, isConstant, isZero } from '../../ir/constants';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag, type IntBinaryOpcode, type IntPredicate, invertIntPredicate, swapPredicate } from '../../ir/opcodes';
import { intType, withElement } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { commonExtension, unextended } from './cast';
import { decideCompare } from './compare';
import { constantToRight } from './integer';
import {
  asIntrinsic,
  castSource,
  eitherOrder,
  isBoolean,
  negatedOperand,
  notOperand,
  otherOperand,
  type Rule,
  type RuleSet,
  signedOf,
  unsignedOf,
  widthOf,
  withConstant,
} from './match';

/** The compare under which each gives its first operand. */
const picksFirst = new Map<string | undefined, IntPredicate>([
  ['smin', 'sle'],
  ['smax', 'sge'],
  ['umin', 'ule'],
  ['umax', 'uge'],
]);

export function foldMinMax(call: Instruction): Value | undefined {
  const name = intrinsicName(call);
  if (name === 'abs') return isKnownNonNegative(call.operands[0]) ? call.operands[0] : undefined;
  const predicate = picksFirst.get(name);
  if (!name || !predicate) return undefined;
  return eitherOrder(call, (x, y) =>
    decideCompare(predicate, x, y) || asIntrinsic(x, name)?.operands.includes(y) ? x : undefined,
  );
}

/** `left predicate right ? ifTrue : ifFalse`, where the predicate is an ordering. */
interface Choice {
  readonly predicate: IntPredicate;
  readonly left: Value;
  readonly right: Value;
  readonly ifTrue: Value;
  readonly ifFalse: Value;
}

type ChoiceRule = (choice: Choice, b: Builder) => Value | undefined;

const isLess = (predicate: IntPredicate) => predicate[1] === 'l';
const extremum = (predicate: IntPredicate) => `${predicate[0]}${isLess(predicate) ? 'min' : 'max'}`;

/** Whether the compare holds for all that lie strictly on its side of `pivot`, and for none on the other side. */
function splitsAt({ predicate, right }: Choice, pivot: Value | bigint): boolean {
  if (pivot === right) return true;
  const bits = typeof pivot === 'bigint' ? pivot : unsignedOf(pivot);
  const limit = unsignedOf(right);
  if (bits === undefined || limit === undefined) return false;
  const read = (value: bigint) => interpret(widthOf(right), value, predicate[0] === 's');
  const distance = read(bits) - read(limit);
  return distance === 0n || distance === (isLess(predicate) === (predicate[2] === 't') ? -1n : 1n);
}

const minOrMax: ChoiceRule = (choice, b) => {
  const { predicate, left, ifTrue, ifFalse } = choice;
  if (ifTrue !== left || !splitsAt(choice, ifFalse)) return undefined;
  return b.intrinsic(extremum(predicate), left.type, [left, ifFalse]);
};

/** `x > low ? min(x, high) : low` is `max(min(x, high), low)` when `low` is not above `high`. */
const clamp: ChoiceRule = (choice, b) => {
  const { predicate, left, ifTrue, ifFalse } = choice;
  const inner = asIntrinsic(ifTrue, extremum(swapPredicate(predicate)));
  if (inner?.operands[0] !== left || !splitsAt(choice, ifFalse)) return undefined;
  const high = inner.operands[1];
  // Where the select gives `low`, it hides a poison `high`.
  if (!decideCompare(predicate, high, ifFalse) || !isNeverPoison(high)) return undefined;
  // It hides a broken `range` of the inner call too.
  const isBare =
    !inner.call?.resultAttributes?.length &&
    !inner.call?.argumentAttributes?.some(({ length }) => length > 0) &&
    inner.metadata.length === 0;
  const bare = isBare ? inner : b.intrinsic(extremum(swapPredicate(predicate)), left.type, [left, high]);
  return b.intrinsic(extremum(predicate), left.type, [bare, ifFalse]);
};

const absoluteValue: ChoiceRule = (choice, b) => {
  const { predicate, left, right, ifTrue, ifFalse } = choice;
  if (predicate !== 'sgt' && predicate !== 'sge') return undefined;
  const isSubject = (value: Value) => (value === left || castSource(value, 'sext') === left) && splitsAt(choice, 0n);
  const abs = (value: Value, leastIsPoison: boolean) =>
    b.intrinsic('abs', value.type, [value, booleanConstant(leastIsPoison)]);
  if (negatedOperand(ifFalse) === ifTrue && isSubject(ifTrue))
    return abs(ifTrue, (ifFalse as Instruction).has(Flag.nsw));

  // `a > b ? a - b : b - a`. The first difference now serves both sides, which the second's `nsw` makes safe.
  const [up, down] = [asOpcode(ifTrue, 'sub'), asOpcode(ifFalse, 'sub')];
  if (!up?.has(Flag.nsw) || !down?.has(Flag.nsw) || up.has(Flag.nuw)) return undefined;
  const [x, y] = up.operands;
  const isCompared = (value: Value, operand: Value) => value === operand || castSource(value, 'sext') === operand;
  if (down.operands[0] !== y || down.operands[1] !== x) return undefined;
  return isCompared(x, left) && isCompared(y, right) ? abs(up, true) : undefined;
};

/** `a > b ? a - b : b - a` on zero-extended values, whose compare has been narrowed. */
const unsignedDistance: ChoiceRule = ({ predicate, left, right, ifTrue, ifFalse }, b) => {
  const [up, down] = [asOpcode(ifTrue, 'sub'), asOpcode(ifFalse, 'sub')];
  if (!predicate.startsWith('ug') || !up || !down || up.has(Flag.nuw)) return undefined;
  const [x, y] = up.operands;
  if (down.operands[0] !== y || down.operands[1] !== x) return undefined;
  if (castSource(x, 'zext') !== left || castSource(y, 'zext') !== right) return undefined;
  return b.intrinsic('abs', up.type, [up, booleanConstant(true)]);
};

const saturatingSubtract: ChoiceRule = (choice, b) => {
  const { predicate, left, right, ifTrue, ifFalse } = choice;
  if (!predicate.startsWith('ug') || !isZero(ifFalse)) return undefined;
  const difference = asOpcode(ifTrue, 'sub');
  if (difference?.operands[0] === left && difference.operands[1] === right) {
    return b.intrinsic('usub.sat', left.type, [left, right]);
  }
  const sum = withConstant(ifTrue, 'add');
  if (sum?.operand !== left) return undefined;
  const amount = BigInt.asUintN(widthOf(left), -sum.constant);
  if (!splitsAt(choice, amount)) return undefined;
  return b.intrinsic('usub.sat', left.type, [left, b.sub(ifFalse, sum.constant)]);
};

/** `a + b < a ? -1 : a + b`, and `~b < a ? -1 : a + b`. */
const saturatingAdd: ChoiceRule = ({ predicate, left, right, ifTrue, ifFalse }, b) => {
  const addend = predicate === 'ult' && isAllOnes(ifTrue) ? otherOperand(ifFalse, 'add', right) : undefined;
  if (!addend) return undefined;
  const constant = signedOf(addend);
  const isCarry =
    left === ifFalse || notOperand(left) === addend || (constant !== undefined && signedOf(left) === ~constant);
  return isCarry ? b.intrinsic('uadd.sat', right.type, [right, addend]) : undefined;
};

/** `x > 0 ? x >> 2 : 0` is `max(x, 0) >> 2`. */
const scaledExtremum: ChoiceRule = ({ predicate, left, right, ifTrue, ifFalse }, b) => {
  const scaled = withConstant(ifTrue, 'lshr') ?? withConstant(ifTrue, 'ashr') ?? withConstant(ifTrue, 'shl');
  if (scaled?.operand !== left || !scaled.instruction.hasOneUse || !isZero(right) || !isZero(ifFalse)) return undefined;
  if (scaled.constant >= widthOf(left)) return undefined;
  const bounded = b.intrinsic(extremum(predicate), left.type, [left, right]);
  return b.binary(scaled.instruction.opcode as IntBinaryOpcode, bounded, scaled.constant);
};

const choiceRules = [
  minOrMax,
  clamp,
  absoluteValue,
  unsignedDistance,
  saturatingSubtract,
  saturatingAdd,
  scaledExtremum,
];

/** Tries the rules on all four spellings of the select. */
const selectToIntrinsic: Rule = (select, b) => {
  const [condition, first, second] = select.operands;
  const compare = asOpcode(condition, 'icmp');
  if (!compare || compare.predicate === 'eq' || compare.predicate === 'ne') return undefined;
  const [x, y] = compare.operands;
  if (!isInteger(select) || !isInteger(x) || isBoolean(select.type)) return undefined;
  if ((select.type.kind === 'vector') !== (x.type.kind === 'vector')) return undefined;
  const predicate = compare.predicate as IntPredicate;
  const inverse = invertIntPredicate(predicate);
  const choices: Choice[] = [
    { predicate, left: x, right: y, ifTrue: first, ifFalse: second },
    { predicate: inverse, left: x, right: y, ifTrue: second, ifFalse: first },
    { predicate: swapPredicate(predicate), left: y, right: x, ifTrue: first, ifFalse: second },
    { predicate: swapPredicate(inverse), left: y, right: x, ifTrue: second, ifFalse: first },
  ];
  for (const rule of choiceRules) {
    for (const choice of choices) {
      const result = rule(choice, b);
      if (result) return result;
    }
  }
  return undefined;
};

const narrowMinMax: Rule = (call, b) => {
  const name = intrinsicName(call) as string;
  const operands = call.operands.slice(0, 2);
  const common = commonExtension(operands[0], operands[1]);
  if (!common || isBoolean(common.type)) return undefined;
  const narrow = operands.map((operand) => unextended(operand, common.type, b));
  const result = b.intrinsic(common.signed ? name : name.replace(/^s/, 'u'), common.type, narrow);
  return b.resize(result, call.type, common.signed);
};

/** A sum or difference of narrow values, clamped to exactly the narrow type's range. */
const clampToSaturation: Rule = (call, b) => {
  let value: Value = call;
  let low: bigint | undefined;
  let high: bigint | undefined;
  for (let name = intrinsicName(value); name; name = intrinsicName(value)) {
    const inner: Value = (value as Instruction).operands[0];
    const limit = (value as Instruction).operands[1];
    const bound = picksFirst.has(name) ? signedOf(limit) : undefined;
    if (bound === undefined || (name[0] === 'u' && (bound < 0n || !isKnownNonNegative(inner)))) return undefined;
    if ((name.endsWith('min') ? high : low) !== undefined) return undefined;
    if (name.endsWith('min')) high = bound;
    else low = bound;
    value = inner;
  }
  const arithmetic = asOpcode(value, 'add') ?? asOpcode(value, 'sub');
  if (!arithmetic) return undefined;
  const range = signedRange(arithmetic);
  const [min, max] = [low ?? range.min, high ?? range.max];
  const signed = min < 0n;
  for (let width = 8; width + 1 < widthOf(call); width *= 2) {
    // A side that is not clamped must be out of reach.
    const lowAgrees = low === undefined ? min >= minValue(width, signed) : min === minValue(width, signed);
    const highAgrees = high === undefined ? max <= maxValue(width, signed) : max === maxValue(width, signed);
    if (!lowAgrees || !highAgrees) continue;
    const saturated = saturateIn(arithmetic, width, signed, b);
    if (saturated) return b.resize(saturated, call.type, signed);
  }
  return undefined;
};

function saturateIn(
  { opcode, operands, type }: Instruction,
  width: number,
  signed: boolean,
  b: Builder,
): Value | undefined {
  const subtractsConstant = !signed && opcode === 'add' && (signedOf(operands[1]) ?? 0n) < 0n;
  const terms = [operands[0], subtractsConstant ? b.mul(operands[1], -1) : operands[1]];
  if (!terms.every((term) => fitsInBits(term, width, signed))) return undefined;
  const narrow = withElement(type, intType(width));
  const name = `${signed ? 's' : 'u'}${subtractsConstant ? 'sub' : opcode}.sat`;
  return b.intrinsic(
    name,
    narrow,
    terms.map((term) => b.cast('trunc', term, narrow)),
  );
}

/** Whether `value` is a phi that takes `next`, give or take a constant. */
function follows(value: Value, next: Value): boolean {
  const phi = asOpcode(withConstant(value, 'add')?.operand ?? value, 'phi');
  return phi?.operands.includes(next) ?? false;
}

/** In `m = min(min(m + 1, a), b)` the next trip need only wait for one minimum. */
const carriedTermLast: Rule = (call, b) => {
  const name = intrinsicName(call) as string;
  return eitherOrder(call, (first, last) => {
    const inner = asIntrinsic(first, name);
    if (!inner?.hasOneUse || inner.parent !== call.parent || follows(last, call) || isConstant(last)) return undefined;
    return eitherOrder(inner, (carried, other) =>
      follows(carried, call) && !follows(other, call)
        ? b.intrinsic(name, call.type, [carried, b.intrinsic(name, call.type, [other, last])])
        : undefined,
    );
  });
};

const extremumRules = [constantToRight, narrowMinMax, clampToSaturation, carriedTermLast];

export const minMaxRules: RuleSet = {
  select: [selectToIntrinsic],

  'llvm.smin': extremumRules,
  'llvm.smax': extremumRules,
  'llvm.umin': extremumRules,
  'llvm.umax': extremumRules,
};
