/** Branches on whether this is the loop's first iteration, as in `i == 0 ? 0 : a[i] - a[i - 1]`. */
import type { Evolution } from '../../analysis/induction';
import { abs } from '../../analysis/induction/bounds';
import type { Loop } from '../../analysis/loops';
import { elementBits } from '../../ir/types';
import { asOpcode, type Instruction } from '../../ir/values';
import { twoWayBranch } from '../simplify-cfg/sweep';

/** The compares of a counter with its first value, which it never has again. Exits are left out. */
export function firstIterationTests(loop: Loop, evolution: Evolution): Instruction[] {
  const entry = loop.soleEntry;
  const tests = new Set<Instruction>();
  for (const block of loop.blocks) {
    const branch = loop.canLeaveFrom(block) ? undefined : twoWayBranch(block);
    const compare = branch && asOpcode(branch.operands[0], 'icmp');
    if (!entry || !compare || (compare.predicate !== 'eq' && compare.predicate !== 'ne')) continue;
    const [counter, first] = [asOpcode(compare.operands[0], 'phi'), compare.operands[1]];
    if (counter?.parent !== loop.header || counter.type.kind !== 'int' || counter.incomingFrom(entry) !== first)
      continue;
    const step = evolution.recurrenceOf(counter, loop)?.step.constant;
    const { max } = evolution.tripCount(loop);
    if (step && max !== undefined && abs(step) * (max - 1n) < 1n << BigInt(elementBits(counter.type)))
      tests.add(compare);
  }
  return [...tests];
}
