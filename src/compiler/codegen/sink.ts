/** Moves instructions down to where they are needed, which saves work on other paths, and registers. */
import { dominatorsOf } from '../analysis/dominators';
import { loopsOf } from '../analysis/loops';
import { isConstant } from '../ir/constants';
import { hasSideEffects, isPure, isSimpleAccess } from '../ir/effects';
import type { Block, IrFunction } from '../ir/function';
import { intrinsicName } from '../ir/intrinsics';
import type { Instruction } from '../ir/values';
import { blockOfUse } from '../passes/loops/ssa-updater';

/** These keep the work for one instruction constant. */
const MAX_BLOCKS_PASSED = 8;
const MAX_DISTANCE = 64;

/** The worst that code does: a load cannot pass a write, and what passes a call makes its operands outlive that. */
const Barrier = { none: 0, writes: 1, calls: 2 } as const;

function barrierOf(instruction: Instruction): number {
  if (instruction.call && intrinsicName(instruction) === undefined) return Barrier.calls;
  return !instruction.isTerminator && hasSideEffects(instruction) ? Barrier.writes : Barrier.none;
}

/** Into the arm of a branch that has all the uses. */
export function sinkIntoBranches(fn: IrFunction): void {
  const tree = dominatorsOf(fn);
  const loops = loopsOf(fn);
  /** By block id, for the blocks that are done. */
  const barriers = new Array<number>(fn.blockIdLimit).fill(Barrier.none);

  const armWithUses = (instruction: Instruction, { terminator }: Block): Block | undefined => {
    const { opcode, targets, block } = terminator;
    if (opcode !== 'br') return undefined;
    return targets.find((arm) => {
      if (arm.predecessors.length > 1 || loops.loopOf(arm) !== loops.loopOf(block)) return false;
      for (let use = instruction.firstUse; use; use = use.next) if (!tree.dominates(arm, blockOfUse(use))) return false;
      return true;
    });
  };
  const sink = (instruction: Instruction, home: Block): void => {
    const isLoad = instruction.opcode === 'load' && isSimpleAccess(instruction);
    if (!instruction.isUsed || !(isLoad || (!instruction.call && isPure(instruction)))) return;
    let place = home;
    for (let step = 0; step < MAX_BLOCKS_PASSED; step++) {
      const arm = barriers[place.id] < (isLoad ? Barrier.writes : Barrier.calls) && armWithUses(instruction, place);
      if (!arm) break;
      place = arm;
    }
    if (place !== home) instruction.moveBefore(place.insertionPoint as Instruction);
  };

  for (const block of tree.order.toReversed()) {
    for (const instruction of block.instructions().reverse()) {
      barriers[block.id] = Math.max(barriers[block.id], barrierOf(instruction));
      sink(instruction, block);
    }
  }
}

/** `p + 1` for the next iteration waits for the last use of `p`, so that both can have one register. */
export function delaySteps(fn: IrFunction): void {
  const isStep = (each: Instruction): boolean =>
    (each.opcode === 'add' || each.opcode === 'getelementptr') &&
    each.operands[0].kind === 'instruction' &&
    each.operands[0].opcode === 'phi' &&
    !each.operands[0].hasOneUse &&
    each.operands.slice(1).every(isConstant);
  for (const step of fn.filter(isStep)) {
    let lastUse: Instruction | undefined;
    let later = step.next;
    for (let distance = 0; later?.next && distance < MAX_DISTANCE; distance++, later = later.next) {
      if (later.operands.includes(step)) break;
      if (readsOldValue(later, step)) lastUse = later;
    }
    if (lastUse?.next && step.hasUser((user) => user.opcode === 'phi' || user.block !== step.block))
      step.moveBefore(lastUse.next);
  }
}

/** Directly, or through an address that selection will fold into it. */
function readsOldValue({ operands }: Instruction, { operands: [old] }: Instruction): boolean {
  return operands.some(
    (operand) =>
      operand === old ||
      (operand.kind === 'instruction' && operand.opcode === 'getelementptr' && operand.operands.includes(old)),
  );
}
