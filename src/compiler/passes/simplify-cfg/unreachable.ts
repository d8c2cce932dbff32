import { dominatorsOf } from '../../analysis/dominators';
import { Builder } from '../../ir/builder';
import { poison } from '../../ir/constants';
import type { Block, IrFunction } from '../../ir/function';

/** Empties a block whose address is taken, which must keep its name, and erases any other. */
function discard(block: Block): void {
  if (!block.addressTaken) {
    block.erase();
    return;
  }
  const { origin } = block.terminator;
  for (const successor of block.successors) for (const phi of successor.phis()) phi.removeIncoming(block);
  while (block.last) block.last.replaceWith(poison(block.last.type));
  Builder.atEnd(block, origin).unreachable();
}

/** Gives the number of blocks that it removes. */
export function removeUnreachableBlocks(fn: IrFunction): number {
  const tree = dominatorsOf(fn);
  if (tree.order.length === fn.blockCount) return 0;
  const dead = fn
    .blocks()
    .filter((block) => !tree.isReachable(block) && !(block.addressTaken && block.first?.opcode === 'unreachable'));
  // Latest first, because lists of predecessors are searched from their end.
  for (const block of dead.reverse()) discard(block);
  return dead.length;
}
