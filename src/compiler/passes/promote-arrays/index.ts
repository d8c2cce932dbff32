/**
 * Moves a small local array into registers, after unrolling the short loops that index it.
 *
 *   float sum[2];  for (k…) for (i = 0; i < 2; i++) sum[i] += a[i][k];   =>   for (k…) { s0 += a[0][k]; s1 += a[1][k]; }
 *
 * After the vectoriser, the pieces are whole vectors. It also takes whatever else has been freed since `mem2reg` ran.
 */

import { evolutionOf } from '../../analysis/induction/evolution';
import type { Block } from '../../ir/function';
import { mention } from '../../ir/printer';
import { anchorOf, transformLoops } from '../loops';
import { fullUnrolling } from '../loops/full-unrolling';
import { fixedAllocas, promoteVariables } from '../mem2reg/variables';
import type { FunctionPass } from '../pass';
import { simplifyFunction } from '../simplify';
import { simplifyControlFlow } from '../simplify-cfg';
import { loopsIndexing, tripsOf } from './loops';

function arrayPromotion(name: string, description: string, maxTrips: number): FunctionPass {
  return {
    name,
    description,
    after: 'LLVM',
    counters: {
      fullyUnrolled: 'Loops replaced by straight code.',
      allocasPromoted: 'Variables, or pieces of one, moved into registers.',
    },
    remarkCodes: {
      'fully-unrolled': 'A loop is replaced by copies of its body, which index a local array by constants.',
      promoted: 'A variable that `mem2reg` left in memory now lives in registers.',
    },
    run(fn, context) {
      const { remarks, count } = context;
      const { blockCount } = fn;
      const allocas = fixedAllocas(fn);
      if (allocas.length === 0) return;
      const arrayAt = new Map<Block, string>();
      for (const alloca of allocas)
        for (const { header } of loopsIndexing(alloca, evolutionOf(fn), maxTrips)) arrayAt.set(header, mention(alloca));
      if (arrayAt.size > 0) {
        transformLoops(fn, context, {
          innermostOnly: true,
          refuse() {},
          plan(loop, evolution) {
            const array = arrayAt.get(loop.header);
            const trips = array ? tripsOf(loop, evolution) : Infinity;
            if (trips > maxTrips) return undefined;
            count('fullyUnrolled');
            const message = `The loop is replaced by ${trips} copies of its body, so that each index of ${array} is a constant.`;
            remarks.applied(anchorOf(loop), 'fully-unrolled', message);
            return fullUnrolling(loop, evolution.tripCount(loop), trips);
          },
        });
        simplifyFunction(fn);
      }

      const { promoted } = promoteVariables(fn);
      if (promoted === 0) return;
      count('allocasPromoted', promoted);
      simplifyFunction(fn);
      // Unrolling leaves blocks to merge, and a load through a chosen pointer has become a branch.
      if (arrayAt.size > 0 || fn.blockCount > blockCount) simplifyControlFlow(fn, () => {});
      for (const alloca of allocas)
        if (!alloca.parent)
          remarks.applied(alloca, 'promoted', `The variable ${mention(alloca)} now lives in registers after all.`);
    },
  };
}

/** A longer loop may fill a vector, so it waits for the vectoriser. */
export const earlyArrays = arrayPromotion(
  'early-arrays',
  'Moves local arrays of two or three elements into registers, so that the loops around them can be vectorised.',
  3,
);

export const promoteArrays = arrayPromotion(
  'promote-arrays',
  'Unrolls the short loops that index a small local array, and moves the array into registers.',
  32,
);
