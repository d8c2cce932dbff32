/**
 * Turns a sum that lives in memory into a variable, which the vectoriser can treat as a reduction.
 *
 *   for (j…) y[i] += a[j];   =>   s = y[i]; for (j…) s += a[j]; y[i] = s;
 *
 * `licm` does the same, but only after the vectoriser, since its hoisting would undo `forward-optree`.
 */
import { establishForm, structuralRemarkCodes, transformLoops } from '../loops';
import type { FunctionPass } from '../pass';
import { planPromotion, promoteCell, promotionCounters, promotionRemarkCodes } from './cells';

export const loopPromote: FunctionPass = {
  name: 'loop-promote',
  description: 'Keeps a memory cell with an invariant address in a register while an innermost loop runs.',
  after: 'LLVM',
  counters: promotionCounters,
  remarkCodes: { ...structuralRemarkCodes, ...promotionRemarkCodes },
  run(fn, context) {
    transformLoops(fn, context, {
      innermostOnly: true,
      plan(loop, evolution) {
        const cells = planPromotion(loop, evolution, context);
        if (cells.length === 0) return undefined;
        return () => {
          const form = establishForm(loop);
          for (const cell of cells) promoteCell(cell, form);
          return form.exits.concat(form.preheader);
        };
      },
    });
  },
};
