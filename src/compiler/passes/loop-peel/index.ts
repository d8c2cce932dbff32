/**
 * Runs the first iteration before the loop, so that an exit on an invariant condition is tested only there.
 *
 *   do { a; if (stop) break; b; } while (c);   =>   a; if (!stop) { b; while (c) { a; b; } }
 *
 * An exit that the first iteration passed, every later one passes too. After ART's
 * TryPeelingForLoopInvariantExitsElimination.
 */
import { hintsOf } from '../../analysis/loop-hints';
import { nameOf } from '../../ir/printer';
import {
  decideExit,
  establishForm,
  growthObstacle,
  growthRemarkCodes,
  peelIteration,
  structuralRemarkCodes,
  transformLoops,
} from '../loops';
import type { FunctionPass } from '../pass';

export const loopPeel: FunctionPass = {
  name: 'loop-peel',
  description: 'Peels off the first iteration, to remove exits whose condition never changes.',
  after: 'ART',
  counters: { loopsPeeled: 'Loops whose first iteration was peeled.', exitsRemoved: 'Invariant exits removed.' },
  remarkCodes: {
    ...structuralRemarkCodes,
    ...growthRemarkCodes,
    peeled: 'An invariant exit is tested only in the first iteration.',
    'exit-conditional': 'An invariant exit stays, because the first iteration may not reach it.',
    'hint-disables': 'An `llvm.loop` hint forbids optional transformations.',
  },
  run(fn, context) {
    const { remarks } = context;
    transformLoops(fn, context, {
      innermostOnly: true,
      plan(loop, evolution) {
        const exiting = loop.exitingBlocks();
        if (exiting.length < 2) return undefined;
        const invariant = exiting.filter(({ terminator }) => {
          return terminator.opcode === 'br' && evolution.invarianceIn(loop).isInvariant(terminator.operands[0]);
        });
        const removable = invariant.filter((block) => {
          if (loop.latches.every((latch) => evolution.dominators.dominates(block, latch))) return true;
          const message =
            'This exit tests an invariant condition, but the first iteration may go round without testing it.';
          remarks.missed(block.terminator, 'exit-conditional', message);
          return false;
        });
        if (removable.length === 0) return undefined;
        const obstacle = hintsOf(loop).has('disable_nonforced')
          ? {
              at: removable[0].terminator,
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
          const message = `${nameOf(terminator.operands[0])} never changes, so only a peeled first iteration tests it.`;
          remarks.applied(terminator, 'peeled', message);
        }
        return () => {
          const form = establishForm(loop);
          peelIteration(form);
          for (const block of removable) decideExit(block, form, false);
          return form.blocks.concat(form.exits);
        };
      },
    });
  },
};
