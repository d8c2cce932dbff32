/**
 * Erases every instruction that no side effect depends on. It starts from what must stay, so it also finds cycles
 * of phis that feed only each other, and stores to a variable that is never read.
 */

import { idleDeclarations } from '../../ir/alias-scopes';
import { hasSideEffects, isLifetimeMarker, isSimpleAccess, isVolatile } from '../../ir/effects';
import type { Block, IrFunction } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { type Instruction, newMark, type Use } from '../../ir/values';
import type { FunctionPass } from '../pass';
import { removeUnreachableBlocks } from '../simplify-cfg/unreachable';

function onlyWritesThrough({ user, index }: Use): boolean {
  if (user.opcode === 'store') return index === 1 && isSimpleAccess(user);
  return isLifetimeMarker(user) || (index === 0 && intrinsicOf(user)?.block !== undefined && !isVolatile(user));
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
  const isUnread = newMark();
  for (const alloca of fn.findAll('alloca')) for (const write of unreadWrites(alloca)) write.mark = isUnread;

  const isLive = newMark();
  const pending: Instruction[] = [];
  let dead = 0;
  for (let block: Block | undefined = fn.entry; block; block = block.next) {
    for (let root = block.first; root; root = root.next) {
      dead++;
      if (root.mark === isUnread || root.mark === isLive || !hasSideEffects(root)) continue;
      root.mark = isLive;
      for (let live: Instruction | undefined = root; live; live = pending.pop()) {
        dead--;
        for (const operand of live.operands) {
          if (operand.kind !== 'instruction' || operand.mark === isLive) continue;
          operand.mark = isLive;
          pending.push(operand);
        }
      }
    }
  }
  if (dead > 0) for (const instruction of fn.filter(({ mark }) => mark !== isLive)) instruction.erase();
  return dead;
}

export const dce: FunctionPass = {
  name: 'dce',
  description: 'Erases instructions, stores and blocks that cannot affect the result.',
  counters: { instructionsErased: 'Dead instructions erased.', blocksErased: 'Unreachable blocks erased.' },
  run(fn, { count }) {
    count('blocksErased', removeUnreachableBlocks(fn));
    const idle = idleDeclarations(fn);
    for (const declaration of idle) declaration.erase();
    count('instructionsErased', idle.length + eliminateDeadCode(fn));
  },
};
