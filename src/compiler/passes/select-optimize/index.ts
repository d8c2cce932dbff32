/**
 * Turns the selects that keep a running record, or wrap an index round, back into a branch, where their chain holds up the loop.
 *
 *   best = a[i] < a[best] ? i : best;   =>   if (a[i] < a[best]) best = i;
 *
 * Each select waits for the last trip's. A branch does not, and a new record or a wrap is rare, so it is well predicted.
 * After LLVM's SelectOptimize.
 */

import { isNeverPoison } from '../../analysis/known-bits';
import { LIKELY, setWeights, UNLIKELY } from '../../ir/branch-weights';
import { Builder } from '../../ir/builder';
import { splitBlock } from '../../ir/edges';
import { mention } from '../../ir/printer';
import type { Instruction, Value } from '../../ir/values';
import { derivedName, findRealCall, sizeOf, transformLoops } from '../loops';
import { priceLoop } from '../loops/price';
import type { FunctionPass } from '../pass';
import { findLopsidedChoice, type LopsidedChoice } from './lopsided';

/** The branch, and its share of a misprediction at each new record. */
const BRANCH_CYCLES = 0.5;
const LEAST_GAIN = 1.2;
/** A longer body hides any chain of selects. */
const MAX_SIZE = 64;

export const selectOptimize: FunctionPass = {
  name: 'select-optimize',
  description:
    'Turns the selects that keep a running minimum or maximum, or wrap an index round, into a branch, where that is faster.',
  after: 'LLVM',
  counters: { selectsReplaced: 'Selects that became part of a branch.' },
  remarkCodes: {
    branched: 'A branch takes the place of selects whose chain held up the loop.',
    'chain-is-short': 'The selects do not hold up the loop enough to pay for a branch.',
  },
  run(fn, context) {
    const { target, remarks, count } = context;
    transformLoops(fn, context, {
      innermostOnly: true,
      refuse() {},
      plan(loop, evolution) {
        const record = findLopsidedChoice(loop);
        if (!record || sizeOf(loop) > MAX_SIZE || findRealCall(loop)) return undefined;
        const { selects, keptOperand, isPeriodic } = record;
        const now = priceLoop(loop, evolution, target);
        const predicted = priceLoop(loop, evolution, target, (each) =>
          selects.includes(each) ? each.operands[keptOperand] : undefined,
        );
        if (!now || !predicted) return undefined;

        const cycles = Math.max(
          predicted.latency,
          (isPeriodic ? predicted.throughput : predicted.cycles) + BRANCH_CYCLES,
        );
        const figures = `${cycles.toFixed(1)} cycles a trip, against ${now.cycles.toFixed(1)}`;
        if (cycles * LEAST_GAIN > now.cycles) {
          remarks.note(
            selects[0],
            'chain-is-short',
            `A branch in place of ${mention(selects[0])} would take ${figures}.`,
          );
          return undefined;
        }
        const message = `${mention(selects[0])} waits for its own last value, and nearly always goes one way. A branch takes ${figures}.`;
        remarks.applied(selects[0], 'branched', message);
        count('selectsReplaced', selects.length);
        return () => branchOn(record);
      },
    });
  },
};

function branchOn({ compare, selects, keptOperand }: LopsidedChoice) {
  const last = selects[selects.length - 1];
  const { block: head } = last;
  // A select on poison gives poison, but a branch on it is undefined.
  const before = Builder.before(last, compare.origin);
  const frozen = (value: Value) => (isNeverPoison(value) ? value : before.freeze(value));
  const test = compare.predicate ? before.insert(compare.copy(compare.operands.map(frozen))) : frozen(compare);
  if (compare.predicate) (test as Instruction).flags = 0;

  const rest = splitBlock(last, derivedName(head, 'rest'));
  const update = head.parent.addBlock(derivedName(head, 'record'), rest);
  head.terminator.erase();
  const [yes, no] = keptOperand === 2 ? [update, rest] : [rest, update];
  const branch = Builder.atEnd(head, compare.origin).branch(test, yes, no);
  setWeights(branch, keptOperand === 2 ? [UNLIKELY, LIKELY] : [LIKELY, UNLIKELY]);
  Builder.atEnd(update, compare.origin).jump(rest);
  for (const select of selects) {
    const phi = Builder.before(rest.first as Instruction, select.origin).phi(select.type, '');
    phi.addIncoming(select.operands[keptOperand], head);
    phi.addIncoming(select.operands[3 - keptOperand], update);
    select.replaceWith(phi);
  }
  if (!compare.isUsed) compare.erase();
  return undefined;
}
