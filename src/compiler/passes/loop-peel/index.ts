/**
 * Runs the first iteration before the loop, so that an exit on an invariant condition is tested only there.
 *
 *   do { a; if (stop) break; b; } while (c);   =>   a; if (!stop) { b; while (c) { a; b; } }
 *
 * An exit that the first iteration passed, every later one passes too. After ART's
 * TryPeelingForLoopInvariantExitsElimination.
 */

import { hintsOf } from '../../analysis/loop-hints';
import { booleanConstant } from '../../ir/constants';
import { mention } from '../../ir/printer';
import {
  decideExit,
  establishForm,
  growthObstacle,
  growthRemarkCodes,
  peelIteration,
  structuralRemarkCodes,
  transformLoops,
} from '../loops';
import { noteOnInvariance } from '../loops/strict-aliasing';
import type { FunctionPass } from '../pass';
import { firstIterationTests } from './first-iteration';

export const loopPeel: FunctionPass = {
  name: 'loop-peel',
  description: 'Peels off the first iteration, to remove invariant exits and tests for the first iteration.',
  after: 'ART',
  counters: { loopsPeeled: 'Loops whose first iteration was peeled.', exitsRemoved: 'Invariant exits removed.' },
  remarkCodes: {
    ...structuralRemarkCodes,
    ...growthRemarkCodes,
    peeled: 'An invariant exit, or a test for the first iteration, is left only in a peeled copy.',
    'exit-conditional': 'An invariant exit stays, because the first iteration may not reach it.',
    'hint-disables': 'An `llvm.loop` hint forbids optional transformations.',
  },
  run(fn, context) {
    const { remarks } = context;
    transformLoops(fn, context, {
      innermostOnly: true,
      plan(loop, evolution) {
        const exiting = loop.exitingBlocks();
        const firstTests = firstIterationTests(loop, evolution);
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
        if (removable.length === 0 && firstTests.length === 0) return undefined;
        const obstacle = hintsOf(loop).has('disable_nonforced')
          ? {
              at: removable[0]?.terminator ?? firstTests[0],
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
        for (const compare of firstTests) {
          remarks.applied(
            compare,
            'peeled',
            `${mention(compare)} singles out the first iteration, which now runs before the loop.`,
          );
        }
        return () => {
          const form = establishForm(loop);
          peelIteration(form);
          for (const block of removable) decideExit(block, form, false);
          for (const compare of firstTests) compare.replaceWith(booleanConstant(compare.predicate === 'ne'));
          return form.blocks.concat(form.exits);
        };
      },
    });
  },
};
