/** Blocks, edges, phis, use lists and dominance. */

import { clausesOf } from '../../ir/exceptions';
import type { Block, IrFunction } from '../../ir/function';
import { intrinsicNamed } from '../../ir/intrinsics';
import { isExceptionPad } from '../../ir/opcodes';
import { nameOf } from '../../ir/printer';
import type { Argument, Instruction } from '../../ir/values';
import { type DominatorTree, hasReturnedIn, isAvailableAt } from '../dominators';

type Report = (at: Instruction | undefined, message: string | undefined) => void;

export function checkBlocks(fn: IrFunction, report: Report): void {
  const blocks = fn.blocks();
  const edgesInto = new Array<number>(fn.blockIdLimit).fill(0);
  for (const block of blocks) {
    for (const successor of block.successors) {
      if (successor.parent !== fn || successor.isErased) {
        report(block.last, `This branches to ${nameOf(successor)}, which is not in the function.`);
      } else if (successor === fn.entry) {
        report(block.last, `This branches to ${nameOf(successor)}, but nothing may branch to the entry block.`);
      }
      edgesInto[successor.id]++;
    }
  }
  for (const block of blocks) {
    if (!block.last?.isTerminator) report(block.last, `The block ${nameOf(block)} does not end with a terminator.`);
    if (edgesInto[block.id] !== block.predecessors.length) {
      report(block.first, `The predecessors of ${nameOf(block)} disagree with the branches to it.`);
    }
    const predecessors = block.first?.opcode === 'phi' ? new Set(block.predecessors) : undefined;
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      report(instruction, placeProblem(instruction) ?? unwindingProblem(instruction));
      if (instruction.opcode === 'phi' && predecessors) report(instruction, phiProblem(instruction, predecessors));
    }
  }
}

function placeProblem({ opcode, previous, next, targets }: Instruction): string | undefined {
  const followsOnlyPhis = !previous || previous.opcode === 'phi';
  if (opcode === 'phi' && !followsOnlyPhis) return 'A phi must come before the other instructions of its block.';
  if (opcode === 'landingpad' && !followsOnlyPhis) return 'A landingpad must come first in its block, after any phis.';
  if (next && (targets.length > 0 || opcode === 'ret' || opcode === 'resume' || opcode === 'unreachable')) {
    return `This '${opcode}' is in the middle of its block.`;
  }
  return undefined;
}

function unwindingProblem(instruction: Instruction): string | undefined {
  const { opcode, block, targets } = instruction;
  if (opcode === 'invoke') {
    const { callee } = instruction;
    const name = callee.kind === 'function' ? callee.intrinsic : undefined;
    if (name && name !== 'donothing' && intrinsicNamed(name))
      return `${nameOf(callee)} may be called, but not invoked.`;
    const first = targets[1].phis().at(-1)?.next ?? targets[1].first;
    if (first && isExceptionPad(first.opcode)) return undefined;
    return `This invoke unwinds to ${nameOf(targets[1])}, which does not start with a landingpad.`;
  }
  if (opcode !== 'landingpad' && opcode !== 'resume') return undefined;
  if (!block.parent.personality) return `A function with a ${opcode} must name a personality.`;
  if (opcode === 'resume') return undefined;
  if (instruction.keywords.length === 0) return "A landingpad needs 'cleanup', or a 'catch' or 'filter' clause.";
  const misfit = clausesOf(instruction).find(
    ({ kind, operand }) => operand.type.kind !== (kind === 'catch' ? 'pointer' : 'array'),
  );
  if (misfit) return `A '${misfit.kind}' clause takes ${misfit.kind === 'catch' ? 'a pointer' : 'an array'}.`;
  const stranger = block.predecessors.find(({ last }) => last?.opcode !== 'invoke' || last.targets[0] === block);
  return stranger && `Only the unwind edge of an invoke may lead to a landingpad, but ${nameOf(stranger)} goes here.`;
}

/** Whether a phi in `to` may take `value` from `from`. */
function isAvailableOnEdge(value: Instruction, from: Block, to: Block, tree: DominatorTree): boolean {
  if (value.opcode !== 'invoke' || !tree.isReachable(from)) return tree.dominates(value.block, from);
  return value.block === from ? value.targets[0] === to : hasReturnedIn(value, from, tree);
}

function phiProblem(phi: Instruction, predecessors: ReadonlySet<Block>): string | undefined {
  const { incoming, block } = phi;
  const stranger = incoming.find((from) => !predecessors.has(from));
  if (stranger) return `This phi has a value from ${nameOf(stranger)}, which does not branch to ${nameOf(block)}.`;
  const listed = new Set(incoming);
  if (listed.size < incoming.length) return 'This phi lists a block twice.';
  if (incoming.length !== phi.operands.length) return 'This phi has a different number of values and blocks.';
  const missing = listed.size < predecessors.size && block.predecessors.find((from) => !listed.has(from));
  return missing ? `This phi needs a value from ${nameOf(missing)}, which branches to ${nameOf(block)}.` : undefined;
}

/** Every use on a list is a real operand in this function, and the lists hold as many uses as there are operands. */
export function checkUseLists(fn: IrFunction, report: Report): void {
  let unlisted = 0;
  const check = (value: Instruction | Argument): void => {
    for (let use = value.firstUse; use; use = use.next) {
      const { user, index } = use;
      if (user.parent?.parent !== fn) {
        const at = value.kind === 'instruction' ? value : undefined;
        report(at, `${nameOf(value)} is still used by a '${user.opcode}' that is not in the function.`);
      } else if (user.operands[index] !== value) report(user, `The use list of ${nameOf(value)} is out of date.`);
      else unlisted--;
    }
  };
  fn.args.forEach(check);
  for (const instruction of fn.instructions()) {
    check(instruction);
    for (const operand of instruction.operands) {
      if (operand.kind === 'instruction' ? operand.parent?.parent === fn : isOwnArgument(operand, fn)) unlisted++;
    }
  }
  if (unlisted !== 0) report(undefined, 'The use lists disagree with the operands.');
}

function isOwnArgument(value: Instruction['callee'], fn: IrFunction): boolean {
  return value.kind === 'argument' && fn.args[value.index] === value;
}

export function linkProblem(instruction: Instruction, fn: IrFunction): string | undefined {
  for (const operand of instruction.operands) {
    if (operand.kind === 'instruction' && !operand.parent)
      return `This uses ${nameOf(operand)}, which has been erased.`;
    const isForeign =
      operand.kind === 'instruction'
        ? operand.parent?.parent !== fn
        : operand.kind === 'argument' && !isOwnArgument(operand, fn);
    if (isForeign) return `This uses ${nameOf(operand)}, which belongs to another function.`;
  }
  return undefined;
}

export function dominanceProblem(instruction: Instruction, tree: DominatorTree): string | undefined {
  const { operands, incoming, block } = instruction;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind !== 'instruction') continue;
    if (instruction.opcode === 'phi') {
      if (isAvailableOnEdge(operand, incoming[index], block, tree)) continue;
      return `${nameOf(operand)} is not defined on every path to the end of ${nameOf(incoming[index])}.`;
    }
    if (!tree.isReachable(block) || isAvailableAt(operand, instruction, tree)) continue;
    if (operand === instruction) return `${nameOf(operand)} uses itself, which only a phi may do.`;
    if (operand.block === block) return `${nameOf(operand)} is used before it is defined.`;
    if (tree.dominates(operand.block, block)) return `${nameOf(operand)} has no value here if its invoke unwinds.`;
    return `${nameOf(operand)} is not defined on every path to this use: ${nameOf(operand.block)} does not dominate ${nameOf(block)}.`;
  }
  return undefined;
}
