/**
 * Moves out of a loop what is the same in every iteration, and keeps invariant memory cells in registers.
 *
 *   for (…) { *sum += a[i] * (x + y); }   =>   t = x + y; s = *sum; for (…) { s += a[i] * t; } *sum = s;
 *
 * What might trap moves only if the loop is certain to run it.
 */

import { accessedLocation } from '../../analysis/aliasing';
import type { Evolution } from '../../analysis/induction';
import { hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { dropGuardedFacts, isPure, isSimpleAccess } from '../../ir/effects';
import { mention } from '../../ir/printer';
import type { Instruction } from '../../ir/values';
import { planPromotion, promoteCell, promotionCounters, promotionRemarkCodes } from '../loop-promote/cells';
import { ensurePreheader, establishForm, structuralRemarkCodes, transformLoops } from '../loops';
import { strictAliasingNote } from '../loops/strict-aliasing';
import { suggestNoalias } from '../loops/suggest-noalias';
import type { FunctionPass, Remarks } from '../pass';
import { carryLoads, findCarriedLoads } from './carried-loads';

export const licm: FunctionPass = {
  name: 'licm',
  description: 'Hoists loop-invariant code, and keeps invariant memory cells in registers.',
  after: 'ART',
  counters: {
    instructionsHoisted: 'Instructions moved out of a loop, once for each loop that they leave.',
    loadsCarried: 'Loads replaced by the value that the iteration before stored.',
    ...promotionCounters,
  },
  remarkCodes: {
    ...structuralRemarkCodes,
    ...promotionRemarkCodes,
    hoisted: 'Invariant instructions moved to before the loop.',
    carried: 'A load of what the iteration before stored became a phi.',
    'load-clobbered': 'A load from an invariant address stays, because the loop may write there.',
    'may-trap': 'An invariant instruction stays, because it could trap and the loop may not reach it.',
  },
  run(fn, context) {
    const { remarks } = context;
    transformLoops(fn, context, {
      takesInvokes: true,
      plan(loop, evolution) {
        const cells = planPromotion(loop, evolution, context);
        const promoted = cells.length > 0 ? new Set(cells.flatMap((cell) => cell.accesses)) : undefined;
        const invariants = findInvariants(loop, evolution, promoted, remarks);
        // What a vector loop leaves over runs too seldom, and the vector loop has seen to its own.
        const carried = cells.length > 0 || hintsOf(loop).has('isvectorized') ? [] : findCarriedLoads(loop, evolution);
        if (invariants.length === 0 && cells.length === 0 && carried.length === 0) return undefined;
        for (const { load } of carried) {
          const message = `${mention(load.instruction)} is what the iteration before stored, which now stays in a register.`;
          remarks.applied(load.instruction, 'carried', message);
        }
        context.count('loadsCarried', carried.length);

        context.count('instructionsHoisted', invariants.length);
        if (invariants.length > 0)
          remarks.applied(
            invariants[0],
            'hoisted',
            describeHoisting(invariants) + strictAliasingNote(loop, evolution, invariants),
          );
        const invariance = evolution.invarianceIn(loop);
        const guarded = invariants.filter((instruction) => !invariance.isCertainToRun(instruction));
        return () => {
          const form = cells.length > 0 ? establishForm(loop) : undefined;
          const preheader = form?.preheader ?? ensurePreheader(loop);
          if (carried.length > 0) carryLoads(carried, loop, preheader, evolution);
          guarded.forEach(dropGuardedFacts);
          for (const instruction of invariants) instruction.moveBefore(preheader.terminator);

          if (!form) return undefined;
          for (const cell of cells) promoteCell(cell, form);
          return form.exits.concat(preheader);
        };
      },
    });
  },
};

/** In program order, so each comes after its operands. */
function findInvariants(
  loop: Loop,
  evolution: Evolution,
  promoted: Set<Instruction> | undefined,
  remarks: Remarks,
): Instruction[] {
  const invariance = evolution.invarianceIn(loop);
  const invariants: Instruction[] = [];
  for (const block of loop.blocks) {
    const isOwn = evolution.loops.loopOf(block) === loop;
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (invariance.isInvariant(instruction)) {
        invariants.push(instruction);
        continue;
      }
      const isLoad = instruction.opcode === 'load' && isSimpleAccess(instruction) && !promoted?.has(instruction);
      const isCandidate = isOwn && (isLoad || (isPure(instruction) && instruction.opcode !== 'freeze'));
      if (!isCandidate || !invariance.hasInvariantOperands(instruction)) continue;
      const clobber = isLoad ? invariance.clobberOf(accessedLocation(instruction)) : undefined;
      if (clobber) {
        const message = `${mention(instruction)} is loaded in every iteration, because this ${clobber.opcode} may change it.`;
        remarks.missed(clobber, 'load-clobbered', message, suggestNoalias(instruction, clobber));
      } else {
        const message = `This ${instruction.opcode} is invariant, but it could trap, and the loop may not reach it.`;
        remarks.missed(instruction, 'may-trap', message);
      }
    }
  }
  return invariants;
}

function describeHoisting([first, ...others]: readonly Instruction[]): string {
  const subject = others.length === 0 ? `${mention(first)} is` : `${mention(first)} and ${others.length} more are`;
  return `${subject} the same in every iteration, and now computed before the loop.`;
}
