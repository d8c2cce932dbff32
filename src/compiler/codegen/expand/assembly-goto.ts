/** Gives each edge of a `callbr` a block of its own, where its result is read from the registers and stored. */
import { Builder } from '../../ir/builder';
import { splitEdge } from '../../ir/edges';
import type { IrFunction } from '../../ir/function';
import type { Instruction } from '../../ir/values';
import { temporary } from './expansion';

export function expandAssemblyGotos(fn: IrFunction): void {
  for (const { terminator } of fn.blocks()) if (terminator.opcode === 'callbr') expandGoto(terminator);
}

function expandGoto(jump: Instruction): void {
  const { block, type, origin } = jump;
  const arrivals = [...block.successors].map((to) => splitEdge(block, to, ''));
  if (!jump.isUsed) return;
  const slot = temporary(Builder.before(jump), type);
  for (const { user, index } of jump.uses()) {
    const reader = user.opcode === 'phi' ? user.incoming[index].terminator : user;
    user.setOperand(index, Builder.before(reader).load(type, slot, slot.align));
  }
  for (const { first } of arrivals) Builder.before(first as Instruction, origin).store(jump, slot, slot.align);
}
