/** Rules for selects, phis and branches. */

import { isInteger, isNeverPoison } from '../../analysis/known-bits';
import { exactLog2 } from '../../ir/arithmetic';
import { setWeights, weightsOf } from '../../ir/branch-weights';
import { intOrSplat, isAllOnes, isConstant, isZero } from '../../ir/constants';
import { type BinaryOpcode, type CastOpcode, isBinary, isCast, isCommutative, isDivision } from '../../ir/opcodes';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { commonExtension, unextended } from './cast';
import { mergeCompares } from './compare';
import {
  hasOneUse,
  isBoolean,
  notOperand,
  otherOperand,
  type Rule,
  type RuleSet,
  swapOperands,
  unsignedOf,
  widthOf,
} from './match';

/** Whether the condition has a lane for each lane of the result. */
function isLanewise({ operands: [condition], type }: Instruction): boolean {
  return (condition.type.kind === 'vector') === (type.kind === 'vector');
}

const uninvertCondition: Rule = (select) => {
  const condition = notOperand(select.operands[0]);
  if (!condition || isBoolean(select.type)) return undefined;
  select.setOperand(0, condition);
  return swapOperands(select, 1, 2);
};

const sameConditionTwice: Rule = (select) => {
  for (const side of [1, 2]) {
    const inner = asOpcode(select.operands[side], 'select');
    if (!inner || inner === select || inner.operands[0] !== select.operands[0]) continue;
    select.setOperand(side, inner.operands[side]);
    return select;
  }
  return undefined;
};

/** `c ? (d ? x : y) : y` is `(c && d) ? x : y`, and likewise for `||`. */
const joinConditions: Rule = ({ operands: [condition, ifTrue, ifFalse], type }, b) => {
  if (isBoolean(type)) return undefined;
  const nested = (arm: Value) => {
    const inner = asOpcode(arm, 'select');
    return inner?.hasOneUse && inner.operands[0].type === condition.type ? inner.operands : undefined;
  };
  const [first, second] = [nested(ifTrue), nested(ifFalse)];
  if (first?.[2] === ifFalse) return b.select(b.select(condition, first[0], 0), first[1], ifFalse);
  if (second?.[1] !== ifTrue) return undefined;
  return b.select(b.select(condition, intOrSplat(condition.type, 1), second[0]), ifTrue, second[2]);
};

/** `c ? x : false` hides a poison `x` when `c` is false, so it is an `and` only if `x` cannot be poison. */
const selectToLogic: Rule = (select, b) => {
  const [condition, ifTrue, ifFalse] = select.operands;
  if (condition.type !== select.type) return undefined;
  if (isZero(ifTrue) && isAllOnes(ifFalse)) return b.not(condition);
  const isAnd = isZero(ifFalse);
  if (!isAnd && !isAllOnes(ifTrue)) {
    if (isZero(ifTrue)) return mergeCompares(true, condition, ifFalse, b, true);
    return isAllOnes(ifFalse) ? mergeCompares(false, condition, ifTrue, b, true) : undefined;
  }
  const other = isAnd ? ifTrue : ifFalse;
  if (isNeverPoison(other)) return b.binary(isAnd ? 'and' : 'or', condition, other);
  return mergeCompares(isAnd, condition, other, b);
};

const selectToExtension: Rule = (select, b) => {
  const [condition, ifTrue, ifFalse] = select.operands;
  if (!isInteger(select) || !isLanewise(select) || isBoolean(select.type)) return undefined;
  const other = isZero(ifFalse) ? ifTrue : isZero(ifTrue) ? ifFalse : undefined;
  if (!other || !(isAllOnes(other) || unsignedOf(other) === 1n)) return undefined;
  return b.resize(other === ifTrue ? condition : b.not(condition), select.type, isAllOnes(other));
};

/** Chooses between the narrow values if those are what was compared, which lets a minimum or maximum show. */
const selectBeforeExtending: Rule = (select, b) => {
  const [condition, ifTrue, ifFalse] = select.operands;
  const common = commonExtension(ifTrue, ifFalse);
  if (!common) return undefined;
  const comparesNarrow = asOpcode(condition, 'icmp')?.operands[0].type === common.type;
  const isSpent = (arm: Value) => hasOneUse(arm) || (isConstant(arm) && isBoolean(common.type));
  if (!comparesNarrow && !(isSpent(ifTrue) && isSpent(ifFalse))) return undefined;
  const narrow = b.select(condition, unextended(ifTrue, common.type, b), unextended(ifFalse, common.type, b));
  return b.resize(narrow, select.type, common.signed);
};

/** `c ? x + y : x + z` is `x + (c ? y : z)`. */
const factorCommonOperation: Rule = (select, b) => {
  const [condition, first, second] = select.operands;
  if (first.kind !== 'instruction' || second.kind !== 'instruction' || first.opcode !== second.opcode) return undefined;
  if (!first.hasOneUse || !second.hasOneUse) return undefined;
  const { opcode } = first;
  const flags = first.flags & second.flags;
  const [x, y] = first.operands;
  if (isCast(opcode) && opcode !== 'bitcast' && x.type === second.operands[0].type) {
    // `castIntoSelect` would undo it.
    if (isConstant(x) && isConstant(second.operands[0])) return undefined;
    return b.cast(opcode as CastOpcode, b.select(condition, x, second.operands[0]), select.type, flags);
  }
  // A constant shift or divisor is cheaper than a chosen one, and a poison divisor would trap.
  if (!isBinary(opcode) || isDivision(opcode) || opcode.includes('sh')) return undefined;
  if (x === second.operands[0]) return b.binary(opcode, x, b.select(condition, y, second.operands[1]), flags);
  if (y === second.operands[1]) return b.binary(opcode, b.select(condition, x, second.operands[0]), y, flags);
  return undefined;
};

const identities: readonly [opcode: BinaryOpcode, identity: number][] = [
  ['add', 0],
  ['sub', 0],
  ['or', 0],
  ['xor', 0],
  ['and', -1],
  ['mul', 1],
];

/** `c ? x + y : x` is `x + (c ? y : 0)`, which makes a conditional sum a plain one. */
const selectIntoOperand: Rule = (select, b) => {
  const [condition, ifTrue, ifFalse] = select.operands;
  for (const [changed, x] of [
    [ifTrue, ifFalse],
    [ifFalse, ifTrue],
  ]) {
    if (changed.kind !== 'instruction' || !changed.hasOneUse || isConstant(x) || isBoolean(x.type)) continue;
    const [opcode, identity] = identities.find(([candidate]) => candidate === changed.opcode) ?? [];
    const y = opcode && (isCommutative(opcode) || changed.operands[0] === x) && otherOperand(changed, opcode, x);
    if (!opcode || !y || identity === undefined) continue;
    const neutral = intOrSplat(x.type, identity);
    const operand = changed === ifTrue ? b.select(condition, y, neutral) : b.select(condition, neutral, y);
    return b.binary(opcode, x, operand, changed.flags);
  }
  return undefined;
};

/** In `x % 4 == 0 ? x / 4 : y`, the quotient counts only where it is exact, and then it is a shift. */
const divideIfMultiple: Rule = (select, b) => {
  const test = asOpcode(select.operands[0], 'icmp');
  if (!test || !isZero(test.operands[1]) || (test.predicate !== 'eq' && test.predicate !== 'ne')) return undefined;
  const quotient = asOpcode(select.operands[test.predicate === 'eq' ? 1 : 2], 'sdiv');
  if (!quotient?.hasOneUse) return undefined;
  const [x, mask] = asOpcode(test.operands[0], 'and')?.operands ?? [];
  const divisor = unsignedOf(quotient.operands[1]) ?? 0n;
  const shift = exactLog2(divisor);
  if (x !== quotient.operands[0] || shift === undefined || shift >= widthOf(x) - 1) return undefined;
  if (unsignedOf(mask) !== divisor - 1n) return undefined;
  select.setOperand(test.predicate === 'eq' ? 1 : 2, b.binary('ashr', x, shift));
  return select;
};

/** A cast of a choice between constants is a choice between other constants. */
const castIntoSelect: Rule = ({ opcode, operands: [source], type }, b) => {
  const select = asOpcode(source, 'select');
  if (!select?.hasOneUse || !isConstant(select.operands[1]) || !isConstant(select.operands[2])) return undefined;
  const [ifTrue, ifFalse] = select.operands.slice(1).map((arm) => b.cast(opcode as CastOpcode, arm, type));
  return b.select(select.operands[0], ifTrue, ifFalse);
};

const MAX_PHI_WEB = 16;

/** Phis that pass one value around among themselves are that value. */
const phiWeb: Rule = (phi) => {
  if (!phi.operands.some((incoming) => asOpcode(incoming, 'phi'))) return undefined;
  const web = new Set<Value>([phi]);
  let only: Value | undefined;
  for (const member of web) {
    for (const incoming of (member as Instruction).operands) {
      if (asOpcode(incoming, 'phi')) web.add(incoming);
      else if (only && only !== incoming) return undefined;
      else only = incoming;
    }
    if (web.size > MAX_PHI_WEB) return undefined;
  }
  return only;
};

const uninvertBranch: Rule = (branch) => {
  const condition = branch.operands.length > 0 ? notOperand(branch.operands[0]) : undefined;
  if (!condition) return undefined;
  const [ifTrue, ifFalse] = branch.targets;
  branch.setOperand(0, condition);
  branch.setTarget(0, ifFalse);
  branch.setTarget(1, ifTrue);
  setWeights(branch, weightsOf(branch)?.reverse());
  return branch;
};

export const selectRules: RuleSet = {
  select: [
    uninvertCondition,
    sameConditionTwice,
    joinConditions,
    selectToLogic,
    selectToExtension,
    selectBeforeExtending,
    factorCommonOperation,
    selectIntoOperand,
    divideIfMultiple,
  ],
  zext: [castIntoSelect],
  sext: [castIntoSelect],
  trunc: [castIntoSelect],
  sitofp: [castIntoSelect],
  fptrunc: [castIntoSelect],
  phi: [phiWeb],
  br: [uninvertBranch],
};
