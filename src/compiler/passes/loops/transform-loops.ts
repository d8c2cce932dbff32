/**
 * Visits loops from inner to outer, and transforms many of them on one analysis.
 *
 * Each round first plans for loops that do not contain one another, without touching the function. The plans then run
 * from the last loop to the first. A plan mentions only values in or above its own loop, which are still as they
 * were analysed. So a function takes as many rounds as its nests are deep, however many loops it has.
 */

import { dominatorsOf } from '../../analysis/dominators';
import type { Evolution } from '../../analysis/induction';
import { evolutionOf } from '../../analysis/induction/evolution';
import { type Loop, loopsOf } from '../../analysis/loops';
import type { Block, IrFunction } from '../../ir/function';
import type { PassContext } from '../pass';
import { removeUnreachableBlocks } from '../simplify-cfg';
import { irreducibleObstacles, type Obstacle, structuralObstacle } from './obstacles';
import { tidy } from './tidy';

/**
 * Changes one loop, its exits and its entry edges. It may expand expressions, but asks the analysis nothing new and
 * erases nothing above the loop. It returns the older blocks in which it has left something to fold or delete; with
 * the new ones, they are tidied when the round ends. To have nothing tidied, it returns undefined.
 */
export type Rewrite = () => readonly Block[] | undefined;

export interface LoopVisitor {
  /** Leave out loops that have others inside. */
  readonly innermostOnly?: boolean;
  /** Take loops with invokes too. Any exit may then be a landing pad, and a latch may end in an invoke. */
  readonly takesInvokes?: boolean;
  /** Must not change the function. */
  plan(loop: Loop, evolution: Evolution): Rewrite | undefined;
  /** Hears of loops with a `structuralObstacle`, and of irreducible cycles. By default each gets a remark. */
  refuse?(obstacle: Obstacle, loop: Loop | undefined): void;
}

/** Each loop is visited once. Loops that a rewrite makes are not visited. */
export function transformLoops(fn: IrFunction, { remarks }: PassContext, visitor: LoopVisitor): void {
  const refuse = visitor.refuse ?? (({ at, code, message }) => remarks.missed(at, code, message));
  const forest = loopsOf(fn);
  if (forest.irreducibleEdges.length > 0)
    for (const obstacle of irreducibleObstacles(forest)) refuse(obstacle, undefined);
  if (forest.roots.length === 0) return;

  if (hasDeadEntry(fn)) removeUnreachableBlocks(fn);

  const visited = new Array<number>(fn.blockIdLimit).fill(0);
  for (let isWaiting = true; isWaiting; ) {
    isWaiting = false;
    const evolution = evolutionOf(fn);
    const { loops, dominators } = evolution;
    const plans: TransformPlan[] = [];
    /** By the header's id. */
    const isOutdated = new Array<number>(fn.blockIdLimit).fill(0);
    for (const loop of loops.innerToOuter) {
      if (isOutdated[loop.header.id]) {
        if (loop.parent) isOutdated[loop.parent.header.id] = 1;
        isWaiting = true;
        continue;
      }
      if (visited[loop.header.id] !== 0 || (visitor.innermostOnly && loop.children.length > 0)) continue;
      for (const block of loop.blocks) if (block.id < visited.length) visited[block.id] = 1;
      const obstacle = structuralObstacle(loop, loops, visitor.takesInvokes);
      if (obstacle) refuse(obstacle, loop);
      const rewrite = obstacle ? undefined : visitor.plan(loop, evolution);
      if (!rewrite) continue;
      plans.push({ rank: dominators.rank(loop.header), rewrite });
      if (loop.parent) isOutdated[loop.parent.header.id] = 1;
    }
    if (plans.length > 0) carryOut(fn, plans);
  }
}

interface TransformPlan {
  readonly rank: number;
  readonly rewrite: Rewrite;
}

function carryOut(fn: IrFunction, plans: TransformPlan[]): void {
  const untidy = new Set<number>();
  for (const { rewrite } of plans.sort((a, b) => b.rank - a.rank)) {
    const firstId = fn.blockIdLimit;
    const blocks = rewrite();
    if (!blocks) continue;
    for (const { id } of blocks) untidy.add(id);
    for (let id = firstId; id < fn.blockIdLimit; id++) untidy.add(id);
  }
  if (untidy.size > 0) tidy(fn, ({ id }) => untidy.has(id));
}

/** Whether an unreachable block jumps into a loop, which the passes take to be entered only at its header. */
function hasDeadEntry(fn: IrFunction): boolean {
  const tree = dominatorsOf(fn);
  if (tree.order.length === fn.blockCount) return false;
  const loops = loopsOf(fn);
  return fn.blocks().some((block) => !tree.isReachable(block) && block.successors.some((next) => loops.loopOf(next)));
}
