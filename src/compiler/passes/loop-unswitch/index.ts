/**
 * Makes two copies of a loop that branches on a condition that never changes, one for each way.
 *
 *   for (…) { a; if (flag) b; }   =>   if (flag) for (…) { a; b; } else for (…) a;
 *
 * Neither copy then needs a mask to be vectorised. After LLVM's SimpleLoopUnswitch.
 */

import { type Evolution, Expander } from '../../analysis/induction';
import { hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { isConstant } from '../../ir/constants';
import { replaceWithJump, splitEdge } from '../../ir/edges';
import { mention } from '../../ir/printer';
import type { Instruction } from '../../ir/values';
import {
  cloneLoop,
  derivedName,
  establishForm,
  growthObstacle,
  growthRemarkCodes,
  type Rewrite,
  structuralRemarkCodes,
  transformLoops,
} from '../loops';
import { noteOnInvariance } from '../loops/strict-aliasing';
import type { FunctionPass } from '../pass';
import { twoWayBranch } from '../simplify-cfg/sweep';

export const loopUnswitch: FunctionPass = {
  name: 'loop-unswitch',
  description: 'Moves a branch whose condition never changes out of a loop, by making a loop for each way.',
  after: 'LLVM',
  counters: { loopsUnswitched: 'Loops that became two.' },
  remarkCodes: {
    ...structuralRemarkCodes,
    ...growthRemarkCodes,
    unswitched: 'An invariant condition is tested once, and chooses between two loops.',
  },
  run(fn, context) {
    const { remarks } = context;
    transformLoops(fn, context, {
      innermostOnly: true,
      plan(loop, evolution) {
        const branches = invariantBranches(loop, evolution);
        if (branches.length === 0 || hintsOf(loop).has('disable_nonforced')) return undefined;
        const obstacle = growthObstacle(loop);
        if (obstacle) {
          remarks.missed(obstacle.at, obstacle.code, obstacle.message);
          return undefined;
        }
        context.count('loopsUnswitched');
        const message = `${mention(branches[0].operands[0])} never changes, so it now chooses between two loops.`;
        remarks.applied(branches[0], 'unswitched', message + noteOnInvariance(loop, evolution));
        return unswitching(loop, branches, evolution);
      },
    });
  },
};

/** Those on the first invariant condition. An exit is left to `loop-peel`, and a back edge keeps its hints. */
function invariantBranches(loop: Loop, evolution: Evolution): Instruction[] {
  const found: Instruction[] = [];
  for (const block of loop.blocks) {
    const branch = loop.canLeaveFrom(block) || loop.latches.includes(block) ? undefined : twoWayBranch(block);
    if (!branch) continue;
    const [condition] = branch.operands;
    const isFirst = found.length === 0 && !isConstant(condition) && evolution.invarianceIn(loop).isInvariant(condition);
    if (isFirst || condition === found[0]?.operands[0]) found.push(branch);
  }
  return found;
}

function unswitching(loop: Loop, branches: readonly Instruction[], evolution: Evolution): Rewrite {
  const [first] = branches;
  const isCertain = evolution.invarianceIn(loop).isCertainToRun(first);
  return () => {
    const form = establishForm(loop);
    const { preheader, header, blocks, exits } = form;
    const copy = cloneLoop(form, 'else', blocks[blocks.length - 1].next);
    const entry = splitEdge(preheader, header, derivedName(header, 'then'));
    const builder = Builder.atEnd(preheader, first.origin);
    const condition = Expander.before(loop, evolution, builder).value(first.operands[0]);
    // A condition that the loop may never test may be poison.
    const choice = isCertain ? condition : builder.freeze(condition);
    preheader.terminator.erase();
    builder.moveTo(preheader).branch(choice, entry, copy.preheader);
    for (const { block, targets } of branches) {
      const [ifTrue, ifFalse] = targets;
      replaceWithJump(copy.map.block(block), copy.map.block(ifFalse));
      replaceWithJump(block, ifTrue);
    }
    return blocks.concat(exits, preheader);
  };
}
