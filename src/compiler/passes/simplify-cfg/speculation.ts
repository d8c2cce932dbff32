/** What it costs to run a conditional block's instructions always. */
import { accessedPointer, accessedType } from '../../analysis/aliasing';
import { isDereferenceable } from '../../analysis/dereferenceable';
import { dropGuardedFacts, hasSideEffects, isSimpleAccess, isSpeculatable } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { isDivision } from '../../ir/opcodes';
import { isScalable } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Sweep } from './sweep';

/**
 * Straight-line code is worth more in a loop that may then be vectorised. In an interpreter it is worth less: a select
 * of the next instruction makes every later one wait for the condition.
 */
const BUDGETS = { scalar: 3, vector: 8, dispatch: 1 };
const MAX_ACCESSES_SEARCHED = 32;

const free = new Set(['getelementptr', 'trunc', 'zext', 'sext', 'bitcast', 'freeze']);

/** Whether the same bytes are read or written just before the end of `head`, so that they must be there. */
function isAccessedIn(head: Block, load: Instruction): boolean {
  let earlier = head.terminator.previous;
  for (let steps = 0; earlier && steps < MAX_ACCESSES_SEARCHED; steps++, earlier = earlier.previous) {
    if (!isSimpleAccess(earlier)) {
      if (hasSideEffects(earlier)) return false;
    } else if (accessedPointer(earlier) === accessedPointer(load) && accessedType(earlier) === load.type) {
      return earlier.align >= load.align;
    }
  }
  return false;
}

function isSafeLoad(load: Instruction, head: Block): boolean {
  if (!isSimpleAccess(load) || isScalable(load.type)) return false;
  const size = head.parent.module.layout.storeSize(load.type);
  return isDereferenceable(load.operands[0], size, load.align, head.parent) || isAccessedIn(head, load);
}

function costOf(instruction: Instruction, head: Block): number {
  const { opcode } = instruction;
  if (opcode === 'load') return isSafeLoad(instruction, head) ? 1 : Infinity;
  if (!isSpeculatable(instruction) || opcode === 'frem') return Infinity;
  if (opcode === 'call') return intrinsicOf(instruction)?.isCheap ? 1 : 6;
  if (opcode === 'fdiv' || isDivision(opcode)) return 5;
  return free.has(opcode) ? 0.25 : 1;
}

/** The instructions of `arm` above `end`, if they are safe and cheap to run at the end of `head` instead. */
export function speculatableBody(arm: Block, end: Instruction, head: Block, sweep: Sweep): Instruction[] | undefined {
  const body: Instruction[] = [];
  let budget = BUDGETS[sweep.loopKindOf(head) ?? 'scalar'];
  for (let instruction = arm.first; instruction && instruction !== end; instruction = instruction.next) {
    budget -= costOf(instruction, head);
    if (budget < 0) return undefined;
    body.push(instruction);
  }
  return body;
}

export function speculate(body: readonly Instruction[], head: Block): void {
  for (const instruction of body) {
    instruction.moveBefore(head.terminator);
    dropGuardedFacts(instruction);
  }
}
