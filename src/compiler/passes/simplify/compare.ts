/** Rules for compares. A constant goes on the right, and an ordering against one is strict. */

import { isInteger, knownBits, type Range, signedRange, unsignedRange } from '../../analysis/known-bits';
import { isNonNull } from '../../analysis/non-null';
import {
  exactLog2,
  FloatOutcome,
  fits,
  floatPredicateOutcomes,
  interpret,
  maxValue,
  minValue,
} from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { intOrSplat, isConstant, isZero, zero } from '../../ir/constants';
import type { Block } from '../../ir/function';
import {
  Flag,
  type FloatPredicate,
  floatPredicates,
  type IntPredicate,
  intPredicates,
  invertFloatPredicate,
  invertIntPredicate,
  isSignedPredicate,
  type Predicate,
  swapPredicate,
} from '../../ir/opcodes';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import {
  asIntrinsic,
  extensionOf,
  hasOneUse,
  isBoolean,
  isChoiceOfConstants,
  numberOf,
  type Rule,
  type RuleSet,
  swapOperands,
  unsignedOf,
  widthOf,
  withConstant,
} from './match';
import { mergeRanges } from './ranges';

export function invertedCompare({ opcode, predicate, operands: [x, y], flags }: Instruction, b: Builder): Value {
  if (opcode === 'icmp') return b.icmp(invertIntPredicate(predicate as IntPredicate), x, y);
  return b.fcmp(invertFloatPredicate(predicate as FloatPredicate), x, y, flags);
}

const isEquality = (predicate: Predicate | undefined) => predicate === 'eq' || predicate === 'ne';

const { equal, greater, less } = FloatOutcome;
const intOutcomes: Readonly<Record<string, number>> = {
  eq: equal,
  ne: less | greater,
  lt: less,
  le: less | equal,
  gt: greater,
  ge: greater | equal,
};

const outcomesByPredicate = new Map(intPredicates.map((predicate) => [predicate, intOutcomes[predicate.slice(-2)]]));

function outcomesOf(predicate: IntPredicate): number {
  return outcomesByPredicate.get(predicate) as number;
}

function possibleOutcomes(a: Range, b: Range): number {
  return (a.min < b.max ? less : 0) | (a.max > b.min ? greater : 0) | (a.min <= b.max && b.min <= a.max ? equal : 0);
}

/** The answer, if only one is possible. */
export function decideCompare(predicate: IntPredicate, x: Value, y: Value): boolean | undefined {
  const accepted = outcomesOf(predicate);
  if (x === y) return (accepted & equal) !== 0;
  if (!isInteger(x)) return isEquality(predicate) && isZero(y) && isNonNull(x) ? predicate === 'ne' : undefined;
  const rangeOf = predicate[0] === 'u' ? unsignedRange : signedRange;
  let possible = possibleOutcomes(rangeOf(x), rangeOf(y));
  const [min, max] = predicate[0] === 'u' ? ['umin', 'umax'] : ['smin', 'smax'];
  const picks = (name: string, value: Value, from: Value) => asIntrinsic(value, name)?.operands.includes(from);
  if (picks(min, x, y) || picks(max, y, x)) possible &= ~greater;
  if (picks(max, x, y) || picks(min, y, x)) possible &= ~less;
  const constant = unsignedOf(y);
  if (constant !== undefined && isEquality(predicate) && x.kind === 'instruction') {
    const { zeros, ones } = knownBits(x);
    if ((constant & zeros) !== 0n || (~constant & ones) !== 0n) possible &= ~equal;
  }
  return (possible & accepted) === 0 ? false : (possible & ~accepted) === 0 ? true : undefined;
}

export function foldCompare({ opcode, predicate, operands: [x, y], type }: Instruction): Value | undefined {
  let answer: boolean | undefined;
  if (opcode === 'icmp') answer = decideCompare(predicate as IntPredicate, x, y);
  else if (predicate === 'true' || predicate === 'false') answer = predicate === 'true';
  return answer === undefined ? undefined : intOrSplat(type, answer ? 1 : 0);
}

const constantToRight: Rule = (compare) => {
  const [left, right] = compare.operands;
  if (!isConstant(left) || isConstant(right)) return undefined;
  compare.predicate = swapPredicate(compare.predicate as Predicate);
  return swapOperands(compare);
};

/** The folder has decided compares against the ends of the range, so stepping the constant cannot wrap. */
const strictAgainstConstant: Rule = (compare, b) => {
  const predicate = compare.predicate as IntPredicate;
  const [x, y] = compare.operands;
  const bits = unsignedOf(y);
  if (bits === undefined || isEquality(predicate)) return undefined;
  const signed = isSignedPredicate(predicate);
  const width = widthOf(x);
  const constant = interpret(width, bits, signed);
  const upwards = predicate[1] === 'g';
  if (predicate[2] === 'e') {
    return b.icmp(`${predicate.slice(0, 2)}t` as IntPredicate, x, upwards ? constant - 1n : constant + 1n);
  }
  if (signed) return undefined;
  if (upwards && constant === 0n) return b.icmp('ne', x, 0);
  if (!upwards && constant === 1n) return b.icmp('eq', x, 0);
  if (upwards && constant === maxValue(width, true)) return b.icmp('slt', x, 0);
  return !upwards && constant === -minValue(width, true) ? b.icmp('sgt', x, -1) : undefined;
};

/** Extension keeps order, so the narrow values can be compared. Zero-extended ones compare as unsigned. */
const compareNarrow: Rule = (compare, b) => {
  const [x, y] = compare.operands;
  const left = extensionOf(x);
  if (!left) return undefined;
  const { source, signed } = left;
  const predicate = (signed ? compare.predicate : compare.predicate?.replace(/^s/, 'u')) as IntPredicate;
  const bits = unsignedOf(y);
  if (bits !== undefined) {
    const constant = interpret(widthOf(x), bits, signed);
    return fits(widthOf(source), constant, signed) ? b.icmp(predicate, source, constant) : undefined;
  }
  const right = extensionOf(y);
  return right?.signed === signed && right.source.type === source.type
    ? b.icmp(predicate, source, right.source)
    : undefined;
};

const compareBoolean: Rule = ({ predicate, operands: [x, y] }, b) => {
  const bits = unsignedOf(y);
  if (!isBoolean(x.type) || bits === undefined) return undefined;
  const whenTrue = decideCompare(predicate as IntPredicate, intOrSplat(x.type, 1), y);
  return whenTrue ? x : b.not(x);
};

/** Undoes an invertible step on the left of an equality. */
const solveEquality: Rule = (compare, b) => {
  const predicate = compare.predicate as IntPredicate;
  const [x, y] = compare.operands;
  const constant = unsignedOf(y);
  if (!isEquality(predicate) || constant === undefined || !hasOneUse(x)) return undefined;
  const sum = withConstant(x, 'add');
  if (sum) return b.icmp(predicate, sum.operand, constant - sum.constant);
  const toggled = withConstant(x, 'xor');
  if (toggled) return b.icmp(predicate, toggled.operand, constant ^ toggled.constant);
  const difference = constant === 0n ? (asOpcode(x, 'sub') ?? asOpcode(x, 'xor')) : undefined;
  return difference && b.icmp(predicate, difference.operands[0], difference.operands[1]);
};

/** Whether `x % 8` is zero does not depend on the sign of `x`. */
const testLowBits: Rule = ({ predicate, operands: [x, y] }, b) => {
  const remainder = isEquality(predicate) && isZero(y) ? withConstant(x, 'srem') : undefined;
  if (!remainder?.instruction.hasOneUse || exactLog2(remainder.constant) === undefined) return undefined;
  return b.icmp(predicate as IntPredicate, b.and(remainder.operand, remainder.constant - 1n), y);
};

/** A compare of a choice with a constant is logic on the condition, as far as the arms decide it. */
const compareChoice: Rule = (compare, b) => {
  const [x, y] = compare.operands;
  const select = asOpcode(x, 'select');
  if (!select || !isConstant(y) || select.operands[0].type !== compare.type) return undefined;
  const predicate = compare.predicate as IntPredicate;
  const [condition, ...arms] = select.operands;
  const answers = arms.map((arm) => decideCompare(predicate, arm, y));
  const open = arms.filter((_, side) => answers[side] === undefined);
  // Rust spells `None` as a null pointer, and an `Ordering` as a choice between -1 and a flag.
  const isWorthAnotherCompare = (arm: Value) =>
    select.hasOneUse || arm.type.kind === 'pointer' || isChoiceOfConstants(arm);
  if (!open.every(open.length === 2 ? (arm) => isChoiceOfConstants(arm) : isWorthAnotherCompare)) return undefined;
  const [ifTrue, ifFalse] = arms.map((arm, side) =>
    answers[side] === undefined ? b.icmp(predicate, arm, y) : intOrSplat(compare.type, Number(answers[side])),
  );
  return b.select(condition, ifTrue, ifFalse);
};

/** `(a <=> b) < 0` for a pair: each path has its own choice among -1, 0 and 1, and can test that itself. */
const compareBeforeJoin: Rule = ({ operands: [x, y], predicate, type }, b) => {
  const phi = asOpcode(x, 'phi');
  if (!phi?.hasOneUse || y.kind !== 'int' || phi.operands.every(isConstant)) return undefined;
  const isOwnBlock = (from: Block) => from.terminator.opcode === 'br' || from.terminator.opcode === 'switch';
  if (!phi.operands.every((value) => isChoiceOfConstants(value)) || !phi.incoming.every(isOwnBlock)) return undefined;
  const answers = phi.incoming.map((from, index) =>
    b.moveBefore(from.terminator).icmp(predicate as IntPredicate, phi.operands[index], y),
  );
  const joined = b.moveBefore(phi).phi(type);
  for (const [index, from] of phi.incoming.entries()) joined.addIncoming(answers[index], from);
  return joined;
};

/** `llvm.scmp` and `llvm.ucmp` give -1, 0 or 1, so a compare of that is one of their operands. */
const compareThreeWay: Rule = ({ predicate, operands: [x, y], type }, b) => {
  const order = asIntrinsic(x, 'scmp') ?? asIntrinsic(x, 'ucmp');
  if (!order || unsignedOf(y) === undefined) return undefined;
  const accepted = (result: number, outcome: number) =>
    decideCompare(predicate as IntPredicate, intOrSplat(x.type, result), y) ? outcome : 0;
  const outcomes = accepted(-1, less) | accepted(0, equal) | accepted(1, greater);
  const sign = asIntrinsic(x, 'scmp') ? 's' : 'u';
  return (
    compareFor(outcomes, sign, order.operands[0], order.operands[1], b) ?? intOrSplat(type, outcomes === 0 ? 0 : 1)
  );
};

/** Undefined if it would accept all outcomes, or none. */
function compareFor(outcomes: number, sign: string, x: Value, y: Value, b: Builder): Value | undefined {
  const relation = Object.keys(intOutcomes).find((key) => intOutcomes[key] === outcomes);
  if (!relation) return undefined;
  return b.icmp((relation === 'eq' || relation === 'ne' ? relation : sign + relation) as IntPredicate, x, y);
}

/** Against itself or any constant, all that `ord` and `uno` ask is whether the operand is a NaN. */
const testForNaN: Rule = (compare, b) => {
  const [x, y] = compare.operands;
  const predicate = compare.predicate as FloatPredicate;
  if (x !== y) {
    const isOrderTest = predicate === 'ord' || predicate === 'uno';
    if (!isOrderTest || isZero(y) || Number.isNaN(numberOf(y) ?? Number.NaN)) return undefined;
    return b.fcmp(predicate, x, zero(x.type), compare.flags);
  }
  if (isZero(x)) return undefined;
  const outcomes = floatPredicateOutcomes[predicate];
  const ordered = outcomes & equal ? equal | less | greater : 0;
  return b.fcmp(floatPredicates[ordered | (outcomes & FloatOutcome.unordered)], x, zero(x.type), compare.flags);
};

/** `a < b || a == b`: two compares of the same operands become one. With `invertsFirst`, the first counts negated. */
export function mergeCompares(
  isAnd: boolean,
  first: Value,
  second: Value,
  b: Builder,
  invertsFirst = false,
): Value | undefined {
  if (first.kind !== 'instruction' || second.kind !== 'instruction' || first.opcode !== second.opcode) return undefined;
  if (first.opcode !== 'icmp' && first.opcode !== 'fcmp') return undefined;
  const [x, y] = first.operands;
  if (second.operands[0] !== x || second.operands[1] !== y)
    return first.opcode === 'icmp' ? mergeRanges(isAnd, first, second, b, invertsFirst) : undefined;
  const join = (p: number, q: number, all: number) => {
    const own = invertsFirst ? all & ~p : p;
    return isAnd ? own & q : own | q;
  };
  if (first.opcode === 'fcmp') {
    const [p, q] = [first, second].map(({ predicate }) => floatPredicateOutcomes[predicate as FloatPredicate]);
    return b.fcmp(floatPredicates[join(p, q, floatPredicateOutcomes.true)], x, y);
  }
  const predicates = [first.predicate, second.predicate] as IntPredicate[];
  const signs = new Set(predicates.filter((each) => !isEquality(each)).map((each) => each[0]));
  if (signs.size > 1) return undefined;
  const outcomes = join(outcomesOf(predicates[0]), outcomesOf(predicates[1]), less | equal | greater);
  return compareFor(outcomes, [...signs][0], x, y, b) ?? intOrSplat(first.type, outcomes === 0 ? 0 : 1);
}

const mergeBitwise: Rule = ({ opcode, operands: [first, second] }, b) =>
  mergeCompares(opcode === 'and', first, second, b);

/** `x + 1 < 5` is `x < 4` if the sum cannot wrap. */
const moveOffset: Rule = (compare, b) => {
  const predicate = compare.predicate as IntPredicate;
  const sum = withConstant(compare.operands[0], 'add');
  const bits = unsignedOf(compare.operands[1]);
  const signed = isSignedPredicate(predicate);
  if (!sum?.instruction.hasOneUse || bits === undefined) return undefined;
  if (!sum.instruction.has(signed ? Flag.nsw : Flag.nuw)) return undefined;
  const width = widthOf(sum.operand);
  const limit = interpret(width, bits, signed) - interpret(width, sum.constant, signed);
  return fits(width, limit, signed) ? b.icmp(predicate, sum.operand, limit) : undefined;
};

export const compareRules: RuleSet = {
  icmp: [
    constantToRight,
    compareBoolean,
    strictAgainstConstant,
    compareNarrow,
    solveEquality,
    testLowBits,
    moveOffset,
    compareChoice,
    compareBeforeJoin,
    compareThreeWay,
  ],
  fcmp: [constantToRight, testForNaN],
  and: [mergeBitwise],
  or: [mergeBitwise],
};
