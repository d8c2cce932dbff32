/** Turns small conditionals into straight-line code. */

import { isPredictable } from '../../ir/branch-weights';
import { booleanConstant, isConstant } from '../../ir/constants';
import { isPure, isSimpleAccess, mayNotReturn, mayWriteMemory } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { mergeOrigins } from '../../ir/origin';
import { isAggregate } from '../../ir/types';
import { asOpcode, type Instruction } from '../../ir/values';
import { isSameOperation, keepCommonPromises, mergeInto } from '../cse/identity';
import { speculatableBody, speculate } from './speculation';
import { steersLoads } from './steering';
import { isPrivateTo, jumpTarget, type Sweep, type Transform, twoWayBranch } from './sweep';

const MAX_SELECTS = 4;
const MAX_INSTRUCTIONS_COMPARED = 16;

/** The instructions that an arm is sure to run, and that see memory as the branch left it. */
function openingOf(arm: Block): Instruction[] {
  const opening: Instruction[] = [];
  for (let next = arm.first; next && opening.length < MAX_INSTRUCTIONS_COMPARED; next = next.next) {
    if (next.isTerminator || mayWriteMemory(next) || mayNotReturn(next)) break;
    if (isPure(next) || isSimpleAccess(next)) opening.push(next);
  }
  return opening;
}

/** What both arms compute is computed once, before the branch. */
export const hoistCommonCode: Transform = (head, sweep) => {
  const branch = twoWayBranch(head);
  if (!branch || !isPrivateTo(branch.targets[0], head) || !isPrivateTo(branch.targets[1], head)) return false;
  // What follows a loop is better kept out of it.
  if (!sweep.inSameLoop(branch.targets[0], branch.targets[1])) return false;
  const [first, second] = branch.targets.map(openingOf);
  let changed = false;
  for (const instruction of first) {
    const { parent } = instruction;
    if (instruction.operands.some((operand) => operand.kind === 'instruction' && operand.parent === parent)) continue;
    const twin = second.find((other) => other.parent && isSameOperation(instruction, other));
    if (!twin) continue;
    instruction.moveBefore(branch);
    instruction.align = Math.min(instruction.align, twin.align);
    mergeInto(instruction, twin);
    sweep.touched.push(instruction);
    changed = true;
  }
  return changed;
};

const isBetterKept = (branch: Instruction, sweep: Sweep): boolean =>
  isPredictable(branch) && (sweep.isLate || sweep.loopKindOf(branch.block) !== 'vector');

/** The stores that end both arms, if they write the same place. */
function closingStores(arms: readonly Block[]): [Instruction, Instruction] | undefined {
  const [first, second] = arms.map((arm) => arm.terminator.previous);
  if (first?.opcode !== 'store' || second?.opcode !== 'store') return undefined;
  const { type } = first.operands[0];
  if (!isSimpleAccess(first) || !isSimpleAccess(second) || isAggregate(type)) return undefined;
  return first.operands[1] === second.operands[1] && second.operands[0].type === type ? [first, second] : undefined;
}

/** `if (c) x = a; else x = b;` becomes `x = c ? a : b`. One arm may be missing. */
export const convertToSelects: Transform = (head, sweep) => {
  const branch = twoWayBranch(head);
  if (!branch) return false;
  const [onTrue, onFalse] = branch.targets;
  const afterTrue = (isPrivateTo(onTrue, head) && jumpTarget(onTrue)) || onTrue;
  const afterFalse = (isPrivateTo(onFalse, head) && jumpTarget(onFalse)) || onFalse;
  const join =
    afterTrue === onFalse || afterTrue === afterFalse ? afterTrue : afterFalse === onTrue ? afterFalse : undefined;
  return join !== undefined && join !== head && flatten(branch, join, sweep);
};

/**
 * Whether `join` only tests a flag that says which arm ran, to leave its loop. That is how clang spells a `return` or
 * `break` from a scope with variables, and `jump-thread` undoes it, unless the arms are flattened first.
 */
function exitsByFlag(join: Block, arms: readonly Block[], sweep: Sweep): boolean {
  const test = twoWayBranch(join);
  if (!test || sweep.isLoopHeader(join) || sweep.inSameLoop(test.targets[0], test.targets[1])) return false;
  const compare = asOpcode(test.operands[0], 'icmp');
  const flag = asOpcode((compare ?? test).operands[0], 'phi');
  if (flag?.parent !== join || join.insertionPoint !== (compare ?? test) || (compare && compare.next !== test))
    return false;
  return (!compare || isConstant(compare.operands[1])) && arms.every((arm) => flag.incomingFrom(arm).kind === 'int');
}

function flatten(branch: Instruction, join: Block, sweep: Sweep): boolean {
  const head = branch.block;
  if (isBetterKept(branch, sweep)) return false;
  const arms = branch.targets.filter((arm) => arm !== join);
  const [fromTrue, fromFalse] = branch.targets.map((arm) => (arm === join ? head : arm));
  if (exitsByFlag(join, [fromTrue, fromFalse], sweep)) return false;
  const stores = arms.length === 2 ? closingStores(arms) : undefined;
  const bodies = arms.map((arm, side) => speculatableBody(arm, stores?.[side] ?? arm.terminator, head, sweep));
  if (!bodies.every((body) => body !== undefined)) return false;
  const phis = join.phis();
  const chosen = phis.filter((phi) => phi.incomingFrom(fromTrue) !== phi.incomingFrom(fromFalse));
  if (chosen.length > MAX_SELECTS || chosen.some(({ type }) => isAggregate(type) || type.kind === 'opaque'))
    return false;

  const loop = chosen.length > 0 ? sweep.innermostLoopOf(head) : undefined;
  if (loop && steersLoads(branch, chosen, loop)) return false;

  for (const body of bodies) speculate(body, head);
  const b = sweep.builderAtEnd(head);
  const [condition] = branch.operands;
  if (stores) {
    const [kept, other] = stores;
    kept.setOperand(0, b.select(condition, kept.operands[0], other.operands[0]));
    kept.moveBefore(branch);
    kept.align = Math.min(kept.align, other.align);
    kept.origin = mergeOrigins(kept.origin, other.origin);
    keepCommonPromises(kept, other);
  }
  for (const phi of phis) {
    const [ifTrue, ifFalse] = [phi.incomingFrom(fromTrue), phi.incomingFrom(fromFalse)];
    const value = ifTrue === ifFalse ? ifTrue : b.named(phi.name, b.select(condition, ifTrue, ifFalse));
    if (arms.length === 2) phi.addIncoming(value, head);
    else phi.setIncomingFrom(head, value);
  }
  sweep.jump(head, join, arms[0].terminator);
  for (const arm of arms) arm.erase();
  sweep.touchPhis(join);
  return true;
}

/**
 * `if (a) if (b) x;` becomes `if (a && b) x;`, and likewise for `||`. A loop's exits are left apart, since the loop
 * passes count trips by them.
 */
export const mergeConditions: Transform = (head, sweep) => {
  const outer = twoWayBranch(head);
  if (!outer) return false;
  for (let side = 0; side < 2; side++) {
    const middle = outer.targets[side];
    const shared = outer.targets[1 - side];
    const inner = isPrivateTo(middle, head) ? twoWayBranch(middle) : undefined;
    if (!inner?.targets.includes(shared) || isBetterKept(outer, sweep) || isBetterKept(inner, sweep)) continue;
    const sharedSide = inner.targets.indexOf(shared);
    const onward = inner.targets[1 - sharedSide];
    if (sweep.isLoopHeader(shared) || sweep.isLoopHeader(onward)) continue;
    if (!sweep.inSameLoop(shared, head) || !sweep.inSameLoop(onward, head)) continue;
    if (shared.phis().some((phi) => phi.incomingFrom(head) !== phi.incomingFrom(middle))) continue;
    const body = speculatableBody(middle, inner, head, sweep);
    if (!body) continue;

    speculate(body, head);
    const b = sweep.builderAtEnd(head);
    const first = outer.operands[0];
    const second = sharedSide === 1 - side ? inner.operands[0] : b.not(inner.operands[0]);
    // A select, because the second condition may be poison whenever the first one decides.
    const both = side === 0 ? b.select(first, second, 0) : b.select(first, booleanConstant(true), second);
    outer.setOperand(0, both);
    outer.setTarget(side, onward);
    outer.metadata = outer.metadata.filter(({ kind }) => kind !== 'prof');
    for (const phi of onward.phis()) phi.replaceIncomingBlock(middle, head);
    middle.erase();
    return true;
  }
  return false;
};
