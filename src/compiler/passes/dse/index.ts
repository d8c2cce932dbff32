/**
 * Erases a write that nothing can read: on every path it is overwritten first, or its variable's life ends.
 *
 *   *p = 0;  if (c) *p = a; else *p = b;   =>   if (c) *p = a; else *p = b;
 *
 * The search stops at a back edge, past which an address may be another. After LLVM's DeadStoreElimination.
 */

import { Aliasing, accessedLocation, type MemoryLocation } from '../../analysis/aliasing';
import { dominatorsOf } from '../../analysis/dominators';
import {
  eraseDeadTree,
  hasSideEffects,
  isLifetimeMarker,
  isSimpleAccess,
  isVolatile,
  mayNotReturn,
} from '../../ir/effects';
import { type Block, instructionsIn } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { callsReturnsTwice } from '../../ir/returns-twice';
import { asOpcode, type Instruction } from '../../ir/values';
import { noteOnTypes } from '../loops/strict-aliasing';
import type { FunctionPass } from '../pass';

/** For each write. */
const MAX_INSTRUCTIONS_SEARCHED = 128;

/** The bytes that a plain store, `memset`, `memcpy` or `memmove` is certain to write. */
function writtenBy(write: Instruction): MemoryLocation | undefined {
  if (write.opcode === 'store') return isSimpleAccess(write) ? accessedLocation(write) : undefined;
  if (write.opcode !== 'call' || !intrinsicOf(write)?.block || isVolatile(write)) return undefined;
  const [pointer, , length] = write.operands;
  return length.kind === 'int' ? { pointer, size: Number(length.bits) } : undefined;
}

function overwrites(later: Instruction, { pointer, size }: MemoryLocation, aliasing: Aliasing): boolean {
  const written = writtenBy(later);
  if (written?.size === undefined || size === undefined) return false;
  const start = aliasing.distance(written.pointer, pointer);
  return start !== undefined && start >= 0n && Number(start) + size <= written.size;
}

/** Whether a caller, a handler or the runtime may get to look at memory here. */
function mayExposeMemory(at: Instruction): boolean {
  if (at.isTerminator) return at.opcode !== 'br' && at.opcode !== 'switch';
  if (mayNotReturn(at)) return true;
  return at.opcode === 'call' && hasSideEffects(at) && !isLifetimeMarker(at) && !writtenBy(at);
}

function isDead(write: Instruction, location: MemoryLocation, aliasing: Aliasing): boolean {
  const tree = dominatorsOf(write.block.parent);
  const objects = aliasing.objectsOf(location.pointer);
  const variable = objects?.length === 1 ? asOpcode(objects[0], 'alloca') : undefined;
  const seen = new Set<Block>();
  const pending = [write.next];
  for (let steps = 0, at = pending.pop(); at; at = pending.pop()) {
    if (++steps > MAX_INSTRUCTIONS_SEARCHED || aliasing.mayRead(at, location)) return false;
    if (overwrites(at, location, aliasing)) continue;
    if (variable && intrinsicOf(at)?.lifetime === 'end' && at.args.at(-1) === variable) continue;
    if (!variable && mayExposeMemory(at)) return false;
    if (at.next) pending.push(at.next);
    for (const target of at.targets) {
      if (tree.rank(target) <= tree.rank(at.block)) return false;
      if (!seen.has(target)) pending.push(target.first);
      seen.add(target);
    }
  }
  return true;
}

export const dse: FunctionPass = {
  name: 'dse',
  description: 'Erases stores that are overwritten, or whose variable ends, before anything reads them.',
  after: 'LLVM',
  counters: { writesErased: 'Stores and block operations erased.' },
  remarkCodes: { 'dead-store': 'Nothing can read what was written.' },
  run(fn, { count, remarks }) {
    if (callsReturnsTwice(fn)) return;
    const aliasing = new Aliasing(fn);
    for (const write of instructionsIn(dominatorsOf(fn).order).reverse()) {
      const location = write.parent && writtenBy(write);
      aliasing.apartByType = undefined;
      if (!location || !isDead(write, location, aliasing)) continue;
      count('writesErased');
      remarks.applied(
        write,
        'dead-store',
        `Nothing can read what this writes, so it is erased.${noteOnTypes(aliasing)}`,
      );
      const { operands } = write;
      write.erase();
      for (const operand of operands) eraseDeadTree(operand);
    }
  },
};
