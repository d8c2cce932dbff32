import type { Block } from '../ir/function';
import type { DominatorTree } from './dominators';
import type { LoopForest } from './loops';

/** The blocks between a branch and the place where all its ways meet again. */
export interface BranchRegion {
  /** In reverse post-order. Only the branch's own block leads into them. */
  readonly arms: readonly Block[];
  readonly join: Block;
}

const MAX_ARM_BLOCKS = 64;

/** Undefined if a way out of `head` enters, repeats or leaves a loop, or returns, before it meets the others. */
export function branchRegionOf(head: Block, dominators: DominatorTree, loops: LoopForest): BranchRegion | undefined {
  const loop = loops.loopOf(head);
  const inside = new Set([head]);
  const frontier = new Set<Block>();
  for (let block = head; inside.size <= MAX_ARM_BLOCKS; inside.add(block)) {
    const { successors } = block;
    if (successors.length === 0 || successors.some((next) => dominators.rank(next) <= dominators.rank(block))) break;
    for (const next of successors) frontier.add(next);
    block = [...frontier].reduce((a, b) => (dominators.rank(a) < dominators.rank(b) ? a : b));
    if (frontier.size === 1) return { arms: [...inside].slice(1), join: block };
    if (loops.loopOf(block) !== loop || block.predecessors.some((source) => !inside.has(source))) break;
    frontier.delete(block);
  }
  return undefined;
}
