/**
 * Turns a sum that lives in memory into a variable, which the vectoriser can treat as a reduction.
 *
 *   for (j…) y[i] += a[j];   =>   s = y[i]; for (j…) s += a[j]; y[i] = s;
 *
 * `licm` does the same, but only after the vectoriser, since its hoisting would undo `forward-optree`.
 */

import { describeAccess } from '../../analysis/dependence';
import { hintsOf } from '../../analysis/loop-hints';
import { mention } from '../../ir/printer';
import { establishForm, findRealCall, growthObstacle, structuralRemarkCodes, transformLoops } from '../loops';
import { type Guard, overlapGuard, versionLoop } from '../loops/version-loop';
import type { FunctionPass } from '../pass';
import { planPromotion, promoteCell, promotionCounters, promotionRemarkCodes } from './cells';
import { carryChosenLoad, findChosenLoads } from './chosen-loads';
import { findJoinedStores, splitStore } from './split-stores';
import { carryStoredLoad, findStoredLoads } from './stored-loads';

export const loopPromote: FunctionPass = {
  name: 'loop-promote',
  description: 'Keeps a memory cell with an invariant address in a register while an innermost loop runs.',
  after: 'LLVM',
  options: {
    'run-time-tests': {
      default: true,
      description: 'Promote a cell that an array may overlap, behind a test that it does not.',
    },
  },
  counters: { ...promotionCounters, loadsChosen: 'Loads of the element chosen so far that became a phi.' },
  remarkCodes: {
    ...structuralRemarkCodes,
    ...promotionRemarkCodes,
    split: 'A store is cut in two, to match the loads that read it back. `licm` can then promote each half.',
    stored: 'A running value that went to the next iteration through an array stays in a register.',
    chosen: 'The element that the loop has chosen so far, such as the largest, stays in a register.',
  },
  run(fn, context) {
    transformLoops(fn, context, {
      innermostOnly: true,
      plan(loop, evolution) {
        const joined = findJoinedStores(loop, evolution);
        if (joined.length > 0) {
          for (const { store } of joined)
            context.remarks.applied(
              store,
              'split',
              'The loop loads this vector back in halves, so it is now stored in halves.',
            );
          return () => {
            joined.forEach(splitStore);
            return loop.blocks;
          };
        }
        const guards: Guard[] = [];
        const mayCopy = () =>
          context.options['run-time-tests'] &&
          !hintsOf(loop).has('isvectorized') &&
          !findRealCall(loop) &&
          !growthObstacle(loop);
        const cells = planPromotion(loop, evolution, context, ({ store, accesses, rivals }) => {
          // A cell that is only written costs little where it is, unless it hides a reduction.
          const [stored] = store.operands;
          const isCarried =
            stored.kind === 'instruction' &&
            stored.hasUser(({ opcode, block }) => opcode === 'phi' && block === loop.header);
          if (!(isCarried || accesses.some(({ opcode }) => opcode === 'load')) || !mayCopy()) return false;
          const pairs = rivals.map((rival) => [store, rival].map((access) => describeAccess(access, loop, evolution)));
          const guard = overlapGuard(pairs, loop, evolution);
          if (guard) guards.push(guard);
          return guard !== undefined;
        });
        const stored = findStoredLoads(loop, evolution);
        const chosen = findChosenLoads(loop, evolution);
        if (cells.length + chosen.length + stored.length === 0) return undefined;
        context.count('loadsChosen', chosen.length);
        for (const { load } of chosen) {
          const message = `${mention(load)} is an element that the loop has loaded before, and now stays in a register.`;
          context.remarks.applied(load, 'chosen', message);
        }
        for (const { load } of stored) {
          const message = `${mention(load.instruction)} is what the iteration before stored, and now stays in a register.`;
          context.remarks.applied(load.instruction, 'stored', message);
        }
        const allApart: Guard = (expander) =>
          guards.map((guard) => guard(expander)).reduce((a, b) => expander.builder.and(a, b));
        const [tested] = cells.filter(({ rivals }) => rivals.length > 0);
        return () => {
          const form = tested ? versionLoop(loop, evolution, tested.store, allApart) : establishForm(loop);
          for (const each of stored) carryStoredLoad(each, loop, form, evolution);
          for (const cell of cells) promoteCell(cell, form);
          for (const each of chosen) carryChosenLoad(each, form);
          return form.exits.concat(form.preheader, chosen.length + stored.length > 0 ? form.blocks : []);
        };
      },
    });
  },
};
