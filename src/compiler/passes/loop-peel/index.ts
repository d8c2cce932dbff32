/**
 * Runs the first iteration before the loop, so that an exit on an invariant condition is tested only there.
 *
 *   do { a; if (stop) break; b; } while (c);   =>   a; if (!stop) { b; while (c) { a; b; } }
 *
 * An exit that the first iteration passed, every later one passes too. The first or last iteration is also peeled if a
 * test or an index is simple in all the others. After ART's
 * TryPeelingForLoopInvariantExitsElimination.
 */
import { Expander, type Expr } from '../../analysis/induction';
import { CHECKED_COPY, hintsOf } from '../../analysis/loop-hints';
import { Builder } from '../../ir/builder';
import { mention } from '../../ir/printer';
import { i64 } from '../../ir/types';
import {
  decideExit,
  establishForm,
  growthObstacle,
  growthRemarkCodes,
  peelIteration,
  peelLastIteration,
  structuralRemarkCodes,
  transformLoops,
} from '../loops';
import { findSpecialIterations } from '../loops/special-iterations';
import { noteOnInvariance } from '../loops/strict-aliasing';
import type { FunctionPass } from '../pass';

export const loopPeel: FunctionPass = {
  name: 'loop-peel',
  description:
    'Peels off the first or last iteration, to remove invariant exits and whatever singles that iteration out.',
  after: 'ART',
  counters: {
    loopsPeeled: 'Loops whose first or last iteration was peeled.',
    exitsRemoved: 'Invariant exits removed.',
  },
  remarkCodes: {
    ...structuralRemarkCodes,
    ...growthRemarkCodes,
    peeled: 'An invariant exit, or what singles out the first or last iteration, is left only in a peeled copy.',
    'exit-conditional': 'An invariant exit stays, because the first iteration may not reach it.',
    'hint-disables': 'An `llvm.loop` hint forbids optional transformations.',
  },
  run(fn, context) {
    const { remarks } = context;
    transformLoops(fn, context, {
      innermostOnly: true,
      plan(loop, evolution) {
        const exiting = loop.exitingBlocks();
        // What runs when a test fails, or at a border, is not worth more copies.
        if (hintsOf(loop).has(CHECKED_COPY)) return undefined;
        const { first, last } = findSpecialIterations(loop, evolution);
        const special = first.concat(last);
        const invariant = exiting.filter(({ terminator }) => {
          return (
            exiting.length > 1 &&
            terminator.opcode === 'br' &&
            evolution.invarianceIn(loop).isInvariant(terminator.operands[0])
          );
        });
        const removable = invariant.filter((block) => {
          if (loop.latches.every((latch) => evolution.dominators.dominates(block, latch))) return true;
          const message =
            'This exit tests an invariant condition, but the first iteration may go round without testing it.';
          remarks.missed(block.terminator, 'exit-conditional', message);
          return false;
        });
        if (removable.length === 0 && special.length === 0) return undefined;
        const obstacle = hintsOf(loop).has('disable_nonforced')
          ? {
              at: removable[0]?.terminator ?? special[0].at,
              code: 'hint-disables',
              message: 'The hint disable_nonforced forbids peeling.',
            }
          : growthObstacle(loop);
        if (obstacle) {
          remarks.missed(obstacle.at, obstacle.code, obstacle.message);
          return undefined;
        }

        context.count('loopsPeeled');
        context.count('exitsRemoved', removable.length);
        for (const { terminator } of removable) {
          const message = `${mention(terminator.operands[0])} never changes, so only a peeled first iteration tests it.`;
          remarks.applied(terminator, 'peeled', message + noteOnInvariance(loop, evolution));
        }
        for (const each of special) {
          const [which, where] = first.includes(each) ? ['first', 'before'] : ['last', 'after'];
          remarks.applied(
            each.at,
            'peeled',
            `${mention(each.at)} singles out the ${which} iteration, which now runs ${where} the loop.`,
          );
        }
        const { backEdges } = evolution.tripCount(loop);
        return () => {
          const whole = establishForm(loop);
          const expander = Expander.before(loop, evolution, Builder.atEnd(whole.preheader));
          const form = last.length > 0 ? peelLastIteration(whole, expander.int(backEdges as Expr, i64)) : whole;
          if (removable.length + first.length > 0) peelIteration(form);
          for (const block of removable) decideExit(block, form, false);
          for (const { at, build } of special) at.replaceWith(build(at));
          return whole.blocks.concat(whole.exits, whole.preheader);
        };
      },
    });
  },
};
