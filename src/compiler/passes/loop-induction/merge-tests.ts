/**
 * Gives one counter to a loop that ends when the first of several does, as one over two zipped ranges does.
 *
 *   do … while (++p != end && --q != start);   =>   n = min(end - p, q - start);  do … while (--n);
 */
import { type Evolution, Expander } from '../../analysis/induction';
import { comparisonsOnEdge } from '../../analysis/induction/conditions';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { zero } from '../../ir/constants';
import { i64 } from '../../ir/types';
import { establishForm, type Rewrite } from '../loops';
import type { PassContext } from '../pass';
import { foldInstruction } from '../simplify';

export function planMergedTest(loop: Loop, evolution: Evolution, { remarks, count }: PassContext): Rewrite | undefined {
  const { header, latches } = loop;
  const [latch] = latches;
  const { comparisons, isWhole } = comparisonsOnEdge(latch, header);
  if (!isWhole || comparisons.length < 2 || latches.length > 1) return undefined;
  if (!loop.canLeaveFrom(latch) || loop.exitingBlocks().length > 1) return undefined;
  const { limits } = evolution.tripCount(loop);
  const bounds = evolution.boundsAt(header);
  if (limits.length < comparisons.length || !limits.every((limit) => bounds.fits(limit, { bits: 64, signed: false })))
    return undefined;

  const test = latch.terminator;
  count('testsMerged');
  remarks.applied(
    test,
    'merged-tests',
    `Which of these ${limits.length} tests ends the loop is worked out before it starts.`,
  );
  return () => {
    const { preheader } = establishForm(loop);
    const before = Builder.atEnd(preheader, test.origin).folding(foldInstruction);
    const expander = Expander.before(loop, evolution, before);
    // A bound may be poison if another test ends the loop before it is looked at.
    const last = limits
      .map((limit) => before.freeze(expander.int(limit, i64)))
      .reduce((a, b) => before.intrinsic('umin', i64, [a, b]));
    const counter = Builder.atEnd(header, test.origin).phi(i64, 'iteration');
    const b = Builder.before(test);
    counter.addIncoming(zero(i64), preheader);
    counter.addIncoming(b.add(counter, 1), latch);
    test.setOperand(0, b.icmp(test.targets[0] === header ? 'ne' : 'eq', counter, last));
    return [preheader, latch];
  };
}
