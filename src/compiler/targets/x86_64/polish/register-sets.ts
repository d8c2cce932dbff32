/** Sets of physical registers, as the bits of a number, and facts that flow along edges. */

import type { MachineBlock, MachineFunction, MachineInstruction } from '../../../codegen/machine';
import type { Reg } from '../../../codegen/registers';
import { FIRST_VIRTUAL } from '../../../codegen/registers';

export const SET_SIZE = 32;

/** A register past the first 32 shares the bit of one of them, so a set may have too many. */
export const bit = (reg: Reg): number => 1 << reg;

export function readBy(instruction: MachineInstruction): number {
  let read = 0;
  for (const reg of instruction.implicitUses) read |= bit(reg);
  instruction.forEachUse((reg) => {
    read |= bit(reg);
  });
  return read;
}

/** What a call overwrites besides its results is left out. */
export function writtenBy({ row, operands, implicitDefs }: MachineInstruction, limit = FIRST_VIRTUAL): number {
  let written = 0;
  for (const reg of implicitDefs) written |= bit(reg);
  for (let index = 0; index < row.defCount; index++)
    if ((operands[index] as Reg) < limit) written |= bit(operands[index] as Reg);
  return written;
}

/** Never too many. */
export const overwrittenBy = (instruction: MachineInstruction): number => writtenBy(instruction, SET_SIZE);

/** For each block id, the union of the sets that reach it along `edges`, where `transfer` carries one across a block. */
export function flow(
  fn: MachineFunction,
  edges: 'successors' | 'predecessors',
  transfer: (block: MachineBlock, set: number) => number,
): Int32Array {
  const reaching = new Int32Array(fn.blockIdLimit);
  const pending = new Set(edges === 'successors' ? fn.blocks : fn.blocks.toReversed());
  for (const block of pending) {
    pending.delete(block);
    const leaving = transfer(block, reaching[block.id]);
    for (const next of block[edges]) {
      if ((leaving & ~reaching[next.id]) === 0) continue;
      reaching[next.id] |= leaving;
      pending.add(next);
    }
  }
  return reaching;
}
