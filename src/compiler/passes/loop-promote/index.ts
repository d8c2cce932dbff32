/**
 * Turns a sum that lives in memory into a variable, which the vectoriser can treat as a reduction.
 *
 *   for (j…) y[i] += a[j];   =>   s = y[i]; for (j…) s += a[j]; y[i] = s;
 *
 * `licm` does the same, but only after the vectoriser, since its hoisting would undo `forward-optree`.
 */
import { mention } from '../../ir/printer';
import { establishForm, structuralRemarkCodes, transformLoops } from '../loops';
import type { FunctionPass } from '../pass';
import { planPromotion, promoteCell, promotionCounters, promotionRemarkCodes } from './cells';
import { carryChosenLoad, findChosenLoads } from './chosen-loads';

export const loopPromote: FunctionPass = {
  name: 'loop-promote',
  description: 'Keeps a memory cell with an invariant address in a register while an innermost loop runs.',
  after: 'LLVM',
  counters: { ...promotionCounters, loadsChosen: 'Loads of the element chosen so far that became a phi.' },
  remarkCodes: {
    ...structuralRemarkCodes,
    ...promotionRemarkCodes,
    chosen: 'The element that the loop has chosen so far, such as the largest, stays in a register.',
  },
  run(fn, context) {
    transformLoops(fn, context, {
      innermostOnly: true,
      plan(loop, evolution) {
        const cells = planPromotion(loop, evolution, context);
        const chosen = findChosenLoads(loop, evolution);
        if (cells.length + chosen.length === 0) return undefined;
        context.count('loadsChosen', chosen.length);
        for (const { load } of chosen) {
          const message = `${mention(load)} is an element that the loop has loaded before, and now stays in a register.`;
          context.remarks.applied(load, 'chosen', message);
        }
        return () => {
          const form = establishForm(loop);
          for (const cell of cells) promoteCell(cell, form);
          for (const each of chosen) carryChosenLoad(each, form.preheader);
          return form.exits.concat(form.preheader, chosen.length > 0 ? form.header : []);
        };
      },
    });
  },
};
