import type { Block, IrFunction } from '../../ir/function';
import { instructionsIn } from '../../ir/function';
import { simplifyInstructions } from '../simplify';
import { removeUnreachableBlocks } from '../simplify-cfg';
import { absorbSuccessor, foldBranch } from '../simplify-cfg/branches';
import { jumpTarget, Sweep } from '../simplify-cfg/sweep';

/** Folds and joins the blocks that a transformation has left untidy, and leaves the rest of the function as it is. */
export function tidy(fn: IrFunction, isUntidy: (block: Block) => boolean): void {
  removeUnreachableBlocks(fn);
  const sweep = new Sweep(fn);
  const untidy = sweep.order.filter(isUntidy);
  simplifyInstructions(instructionsIn(untidy));
  if (untidy.filter((block) => foldBranch(block, sweep)).length > 0) removeUnreachableBlocks(fn);
  for (const block of sweep.order) {
    if (block.isErased) continue;
    for (let next = jumpTarget(block); next && (isUntidy(block) || isUntidy(next)); next = jumpTarget(block)) {
      if (!absorbSuccessor(block, sweep)) break;
    }
  }
  simplifyInstructions(sweep.touched);
}
