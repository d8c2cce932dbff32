/**
 * Strength reduction: each innermost loop gets the counters that the target's addressing modes suit.
 *
 *   load (gep float, %x, sext %i) … %i.next < %n   =>   load (%x + %index) … %index.next != 4 × %n
 *
 * Accesses that stay a constant distance apart form a stream. Streams share one index where the target can scale it,
 * or step pointers of their own. The exit test moves to one of those, so that the old counter dies.
 */

import { evolutionOf } from '../../analysis/induction/evolution';
import { type Loop, loopsOf } from '../../analysis/loops';
import type { IrFunction } from '../../ir/function';
import { eliminateDeadCode } from '../../passes/dce';
import { ensurePreheader, structuralObstacle } from '../../passes/loops';
import type { Target } from '../target';
import { chooseAddressing } from './choose';
import { LoopRewriter } from './rewrite';
import { surveyLoop } from './survey';

export function reduceStrength(fn: IrFunction, target: Target): void {
  // Its counters would wrap at the layout's width, and the target's addresses do not.
  if (fn.module.layout.pointerBits() !== target.pointerBits) return;
  const candidates = (): Loop[] => {
    const forest = loopsOf(fn);
    return forest.innerToOuter.filter(
      (loop) =>
        loop.children.length === 0 &&
        loop.latches.length === 1 &&
        loop.header.first?.opcode === 'phi' &&
        !structuralObstacle(loop, forest),
    );
  };
  if (candidates().map(ensurePreheader).length === 0) return;

  const evolution = evolutionOf(fn);
  const rewriters = candidates()
    .flatMap((loop) => surveyLoop(loop, evolution) ?? [])
    .map((survey) => new LoopRewriter(survey, chooseAddressing(survey, target, evolution), evolution, target));
  for (const rewriter of rewriters) rewriter.rewrite();
  for (const rewriter of rewriters) rewriter.finish();
  if (rewriters.length > 0) eliminateDeadCode(fn);
}
