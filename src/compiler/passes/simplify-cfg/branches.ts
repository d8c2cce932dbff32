/** Branches that decide nothing, and blocks that do nothing. */

import { setWeights, weightsOf } from '../../ir/branch-weights';
import { Builder } from '../../ir/builder';
import { intOrSplat, isUndefined, zero } from '../../ir/constants';
import { targetFor } from '../../ir/edges';
import type { Block } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { type IntPredicate, invertIntPredicate } from '../../ir/opcodes';
import { i1 } from '../../ir/types';
import { asOpcode, Instruction, type Value } from '../../ir/values';
import { jumpTarget, type Transform, twoWayBranch } from './sweep';

const MAX_GUARDS_SEARCHED = 8;
const MAX_SHORT_BLOCK = 32;
/** Redirecting one edge of a wide switch, or into a wide join, costs as much as it is wide. */
const MAX_FAN = 256;

/** Whether `condition` holds, given what `guard` is. */
function implied(condition: Value, guard: Value, guardHolds: boolean): boolean | undefined {
  if (condition === guard) return guardHolds;
  const asked = asOpcode(condition, 'icmp');
  const known = asOpcode(guard, 'icmp');
  if (!asked || !known || asked.operands[0] !== known.operands[0] || asked.operands[1] !== known.operands[1])
    return undefined;
  if (asked.predicate === known.predicate) return guardHolds;
  return asked.predicate === invertIntPredicate(known.predicate as IntPredicate) ? !guardHolds : undefined;
}

function knownCondition(condition: Value, block: Block): boolean | undefined {
  let below = block;
  for (let depth = 0; depth < MAX_GUARDS_SEARCHED && below.predecessors.length === 1; depth++) {
    const [above] = below.predecessors;
    const guard = above === block ? undefined : twoWayBranch(above);
    const answer = guard && implied(condition, guard.operands[0], guard.targets[0] === below);
    if (answer !== undefined) return answer;
    below = above;
  }
  return undefined;
}

/** The only target that a well-defined run can take. */
function decidedTarget(terminator: Instruction): Block | undefined {
  const { opcode, operands, targets, block } = terminator;
  const [subject] = operands;
  if (isUndefined(subject)) return targets[0];
  if (subject.kind === 'int') return targetFor(terminator, subject);
  const condition = opcode === 'br' ? knownCondition(subject, block) : undefined;
  if (condition !== undefined) return targets[condition ? 0 : 1];
  let possible: Block | undefined;
  for (const target of targets) {
    if (target.first?.opcode === 'unreachable') continue;
    if (possible && possible !== target) return undefined;
    possible = target;
  }
  return possible ?? targets[0];
}

export const foldBranch: Transform = (block, sweep) => {
  const { terminator } = block;
  if ((terminator.opcode !== 'br' && terminator.opcode !== 'switch') || terminator.operands.length === 0) return false;
  const target = decidedTarget(terminator);
  if (target) sweep.jump(block, target);
  return target !== undefined;
};

/** Drops the cases that go to the default, and makes a switch with one case a branch. */
export const trimSwitch: Transform = (block, sweep) => {
  const { terminator } = block;
  const { opcode, operands, targets } = terminator;
  if (opcode !== 'switch') return false;
  // A case that cannot happen may as well be the default.
  for (const [index, target] of targets.entries()) {
    if (target === targets[0] || target.first?.opcode !== 'unreachable') continue;
    sweep.orphans.push(target);
    terminator.setTarget(index, targets[0]);
  }
  if (targets.some((target) => target !== targets[0]) && targets[0].first?.opcode === 'unreachable') {
    const cases = targets.filter((target) => target !== targets[0]);
    const [dead] = targets;
    const isTwoWay = new Set(cases).size === 2;
    // In a loop, a default that is never taken would count as a way out.
    if (isTwoWay || (sweep.inInnermostLoop(block) && sweep.inSameLoop(block, cases[0]))) {
      sweep.orphans.push(targets[0]);
      const shared = isTwoWay ? cases.find((target, index) => cases.includes(target, index + 1)) : undefined;
      for (const [index, target] of targets.entries())
        if (target === dead) terminator.setTarget(index, shared ?? cases[0]);
    }
  }
  const isKept = (_: unknown, index: number) => index === 0 || targets[index] !== targets[0];
  const [values, blocks] = [operands.filter(isKept), targets.filter(isKept)];
  if (blocks.length === targets.length && blocks.length !== 2) return false;
  terminator.erase();
  const b = Builder.atEnd(block, terminator.origin);
  const trimmed =
    blocks.length === 2
      ? b.branch(b.icmp('eq', values[0], values[1]), blocks[1], blocks[0])
      : b.insert(new Instruction('switch', terminator.type, values, blocks));
  trimmed.metadata = terminator.metadata;
  const weights = weightsOf(terminator)?.filter(isKept);
  setWeights(trimmed, blocks.length === 2 ? weights?.reverse() : weights);
  sweep.touched.push(trimmed.operands[0]);
  return true;
};

/** A switch on a choice between two constants is a branch on the choice's condition. */
export const branchOnChoice: Transform = (block, sweep) => {
  const { terminator, successors } = block;
  if (terminator.opcode !== 'switch') return false;
  const [subject] = terminator.operands;
  const flag = asOpcode(subject, 'zext')?.operands[0];
  const choice =
    flag?.type === i1 ? [flag, intOrSplat(subject.type, 1), zero(subject.type)] : asOpcode(subject, 'select')?.operands;
  const [ifTrue, ifFalse] = choice?.slice(1).map((arm) => targetFor(terminator, arm)) ?? [];
  if (!choice || !ifTrue || !ifFalse || ifTrue === ifFalse) return false;
  for (const lost of successors.filter((successor) => successor !== ifTrue && successor !== ifFalse)) {
    for (const phi of lost.phis()) phi.removeIncoming(block);
    sweep.touchPhis(lost);
    sweep.orphans.push(lost);
  }
  terminator.erase();
  const branch = Builder.atEnd(block, terminator.origin).branch(choice[0], ifTrue, ifFalse);
  branch.metadata = terminator.metadata.filter(({ kind }) => kind !== 'prof');
  sweep.touched.push(subject);
  return true;
};

export const absorbSuccessor: Transform = (block, sweep) => {
  const next = jumpTarget(block);
  if (!next || next === block || next.predecessors.length !== 1 || next.addressTaken) return false;
  const phis = next.phis();
  for (const phi of phis) if (asOpcode(phi.operands[0], 'phi')?.parent === next) return false;
  for (const phi of phis) {
    for (const user of phi.users()) sweep.touched.push(user);
    phi.replaceWith(phi.operands[0]);
  }
  block.terminator.erase();
  for (const successor of next.successors) for (const phi of successor.phis()) phi.replaceIncomingBlock(next, block);
  for (let instruction = next.first; instruction; instruction = next.first) {
    instruction.detach();
    block.insert(instruction);
  }
  next.erase();
  return true;
};

/** For a walk from the exits up, in which moving a long block again and again would take quadratic time. */
export const absorbShortSuccessor: Transform = (block, sweep) => {
  let instruction = jumpTarget(block)?.first;
  for (let length = 0; instruction && length < MAX_SHORT_BLOCK; length++) instruction = instruction.next;
  return !instruction && absorbSuccessor(block, sweep);
};

/** Whether `from` can go straight to `to`, where `incoming` gives what each phi would get. */
export function canRedirect(from: Block, to: Block, incoming: (phi: Instruction) => Value): boolean {
  const { opcode, targets } = from.terminator;
  if ((opcode !== 'br' && opcode !== 'switch') || targets.length > MAX_FAN) return false;
  if (to.predecessors.length > MAX_FAN && to.first?.opcode === 'phi') return false;
  return !targets.includes(to) || to.phis().every((phi) => phi.incomingFrom(from) === incoming(phi));
}

export function redirect(from: Block, via: Block, to: Block, incoming: (phi: Instruction) => Value): void {
  if (!from.terminator.targets.includes(to)) for (const phi of to.phis()) phi.addIncoming(incoming(phi), from);
  for (const phi of via.phis()) phi.removeIncoming(from);
  from.terminator.replaceTarget(via, to);
}

/** What a phi after `via` receives when control comes into `via` from `from`. */
export function valueThrough(via: Block, from: Block): (phi: Instruction) => Value {
  return (phi) => {
    const value = phi.incomingFrom(via);
    return value.kind === 'instruction' && value.parent === via ? value.incomingFrom(from) : value;
  };
}

/** Whether only the block's own instructions, and phis on its outgoing edges, use `instruction`. */
export function staysLocal(instruction: Instruction): boolean {
  const { block } = instruction;
  return instruction
    .uses()
    .every(({ user, index }) => (user.opcode === 'phi' ? user.incoming[index] : user.parent) === block);
}

/** Sends the predecessors of a block that only jumps to its target. Preheaders and latches stay. */
export const bypassEmptyBlock: Transform = (block, sweep) => {
  const target = jumpTarget(block);
  if (!target || block.insertionPoint !== block.terminator || block.addressTaken || target === block) return false;
  if (block.terminator.previous && block.terminator.previous.opcode !== 'phi') return false;
  if (sweep.isLoopHeader(target) || sweep.isLoopHeader(block) || !block.phis().every(staysLocal)) return false;
  const sources = block.predecessors.slice();
  if (sources.length === 0 || !sources.every((from) => canRedirect(from, target, valueThrough(block, from))))
    return false;
  for (const from of sources) redirect(from, block, target, valueThrough(block, from));
  block.erase();
  sweep.touchPhis(target);
  return true;
};

/** clang lets control run on after `__builtin_trap()`, which hides that the block leaves its loop. */
export const stopAfterTrap: Transform = (block, sweep) => {
  const { terminator, successors } = block;
  const last = terminator.previous;
  if (terminator.opcode !== 'br' || !last || !/^(ubsan)?trap$/.test(intrinsicName(last) ?? '')) return false;
  for (const successor of successors) {
    for (const phi of successor.phis()) phi.removeIncoming(block);
    sweep.touchPhis(successor);
    sweep.orphans.push(successor);
  }
  terminator.erase();
  Builder.atEnd(block, terminator.origin).unreachable();
  return true;
};
