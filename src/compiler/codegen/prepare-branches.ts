/**
 * Selection fuses a compare with its branch or select only within one block. So each such user gets a compare of its
 * own beside it, and a branch on two conditions becomes two branches:
 *
 *   br (or %a, %b), %yes, %no   =>   br %a, %yes, %next;  next: br %b, %yes, %no
 */

import { setWeights, weightsOf } from '../ir/branch-weights';
import { Builder } from '../ir/builder';
import { isAllOnes, isZero } from '../ir/constants';
import type { Block, IrFunction } from '../ir/function';
import { asOpcode, type Instruction, type Value } from '../ir/values';
import { branchBeforeJoins } from './joined-conditions';
import { delaySteps, sinkIntoBranches } from './sink';

export function prepareBranches(fn: IrFunction): void {
  // An `undef` may as well be the other value, though the IR must keep it from becoming poison.
  for (const select of fn.findAll('select')) {
    const [, ifTrue, ifFalse] = select.operands;
    if (ifTrue.kind === 'undef' || ifFalse.kind === 'undef')
      select.replaceWith(Builder.before(select).freeze(ifTrue.kind === 'undef' ? ifFalse : ifTrue));
  }
  branchBeforeJoins(fn);
  // A block that a split adds comes next, and is visited in its turn.
  for (let block: Block | undefined = fn.entry; block; block = block.next) {
    while (splitBranch(block.terminator));
  }
  for (const user of fn.filter(({ opcode }) => opcode === 'br' || opcode === 'select')) {
    const condition = user.operands.at(0);
    if (!isPlainCompare(condition) || condition.block === user.block) continue;
    user.setOperand(0, user.block.insert(condition.copy(), user));
    if (!condition.isUsed) condition.erase();
  }
  if (fn.blockCount === 1) return;
  sinkIntoBranches(fn);
  delaySteps(fn);
}

/** One that takes a single instruction, so that repeating it costs no more than testing its result. */
function isPlainCompare(value: Value | undefined): value is Instruction {
  if (!isCompare(value)) return false;
  const { type } = value.operands[0];
  if (type.kind === 'float') return type.text === 'float' || type.text === 'double';
  return type.kind === 'pointer' || (type.kind === 'int' && (type.bits === 32 || type.bits === 64));
}

/** `and` and `or`, also as the selects that stand for C's `&&` and `||`. */
function logicOf(value: Value): { isOr: boolean; parts: readonly Value[] } | undefined {
  if (value.kind !== 'instruction' || !value.hasOneUse) return undefined;
  const { opcode, operands } = value;
  if (opcode === 'and' || opcode === 'or') return { isOr: opcode === 'or', parts: operands };
  if (opcode !== 'select') return undefined;
  if (isAllOnes(operands[1])) return { isOr: true, parts: [operands[0], operands[2]] };
  return isZero(operands[2]) ? { isOr: false, parts: [operands[0], operands[1]] } : undefined;
}

const isCompare = (value: Value | undefined): value is Instruction =>
  value?.kind === 'instruction' && (value.opcode === 'icmp' || value.opcode === 'fcmp');

function isBranchable(value: Value): boolean {
  const [negated, ones] = asOpcode(value, 'xor')?.operands ?? [];
  return isCompare(value) || logicOf(value) !== undefined || (isCompare(negated) && isAllOnes(ones));
}

/** Each split adds an entry to every phi of one target, so a block that many edges share is left alone. */
const MAX_PREDECESSORS = 64;

function splitBranch(branch: Instruction): boolean {
  const { block, opcode, operands, targets } = branch;
  const logic =
    opcode === 'br' && operands.length === 1 && targets[0] !== targets[1] ? logicOf(operands[0]) : undefined;

  const combined = operands[0] as Instruction;
  if (!logic?.parts.every(isBranchable) || targets.some((to) => to.predecessors.length > MAX_PREDECESSORS))
    return false;

  const [first, second] = logic.parts;
  const [yes, no] = targets;
  const [decided, undecided] = logic.isOr ? [yes, no] : [no, yes];
  const rest = block.parent.addBlock('', block.next);
  const later = Builder.atEnd(rest, branch.origin).branch(second, yes, no);
  const weights = weightsOf(branch);
  if (weights) {
    // Each test is taken to decide half of the cases that either can.
    const [ifYes, ifNo] = weights;
    setWeights(branch, logic.isOr ? [ifYes, ifYes + 2 * ifNo] : [2 * ifYes + ifNo, ifNo]);
    setWeights(later, logic.isOr ? [ifYes, 2 * ifNo] : [2 * ifYes, ifNo]);
  }
  for (const phi of decided.phis()) phi.addIncoming(phi.incomingFrom(block), rest);
  for (const phi of undecided.phis()) phi.replaceIncomingBlock(block, rest);
  branch.setOperand(0, first);
  branch.replaceTarget(undecided, rest);
  combined.erase();
  return true;
}
