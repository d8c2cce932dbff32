/**
 * Erases every instruction that no side effect depends on. It starts from what must stay, so it also finds cycles
 * of phis that feed only each other, and stores to a variable that is never read.
 */
import { hasSideEffects, isLifetimeMarker, isSimpleAccess, isVolatile } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { type Instruction, newMark, type Use } from '../../ir/values';
import type { FunctionPass } from '../pass';
import { removeUnreachableBlocks } from '../simplify-cfg/unreachable';

function onlyWritesThrough({ user, index }: Use): boolean {
  if (user.opcode === 'store') return index === 1 && isSimpleAccess(user);
  return (
    isLifetimeMarker(user) ||
    (index === 0 && /^mem(set|cpy|move)$/.test(intrinsicName(user) ?? '') && !isVolatile(user))
  );
}

/** The writes to an alloca, if nothing else is done with it. */
function unreadWrites(alloca: Instruction): Instruction[] {
  const writes: Instruction[] = [];
  const pointers = new Set([alloca]);
  for (const pointer of pointers) {
    for (let use = pointer.firstUse; use; use = use.next) {
      if (use.user.opcode === 'getelementptr') pointers.add(use.user);
      else if (onlyWritesThrough(use)) writes.push(use.user);
      else return [];
    }
  }
  return writes;
}

/** Gives the number of instructions erased. */
export function eliminateDeadCode(fn: IrFunction): number {
  const instructions = fn.instructions();
  const unread = new Set(instructions.filter(({ opcode }) => opcode === 'alloca').flatMap(unreadWrites));
  const live = instructions.filter((instruction) => hasSideEffects(instruction) && !unread.has(instruction));
  const isLive = newMark();
  for (const instruction of live) instruction.mark = isLive;
  for (const { operands } of live) {
    for (const operand of operands) {
      if (operand.kind !== 'instruction' || operand.mark === isLive) continue;
      operand.mark = isLive;
      live.push(operand);
    }
  }
  if (live.length < instructions.length) {
    for (const instruction of instructions) if (instruction.mark !== isLive) instruction.erase();
  }
  return instructions.length - live.length;
}

export const dce: FunctionPass = {
  name: 'dce',
  description: 'Erases instructions, stores and blocks that cannot affect the result.',
  counters: { instructionsErased: 'Dead instructions erased.', blocksErased: 'Unreachable blocks erased.' },
  run(fn, { count }) {
    count('blocksErased', removeUnreachableBlocks(fn));
    count('instructionsErased', eliminateDeadCode(fn));
  },
};
