/** Recognises an inner loop that only skips to the next element that the loop around it wants. */
import { splitConstantOffset } from '../../analysis/dereferenceable';
import type { Loop } from '../../analysis/loops';
import { hasSideEffects } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { asOpcode, type Instruction, type Value } from '../../ir/values';

/** A pointer or an integer, as a constant distance from another. */
function positionOf(value: Value, { block }: Instruction): { base: Value; offset: bigint } {
  const [base, addend] = asOpcode(value, 'add')?.operands ?? [];
  if (addend?.kind === 'int') return { base, offset: addend.signed };
  return splitConstantOffset(value, block.parent.module.layout);
}

/** Whether both loops move this phi of the inner one, each by the same step. */
function isSharedCursor(cursor: Instruction, inner: Loop, outer: Loop): boolean {
  const step = positionOf(cursor.incomingFrom(inner.latches[0]), cursor);
  const start = positionOf(cursor.incomingFrom(inner.soleEntry ?? inner.header), cursor);
  const resumed = asOpcode(start.base, 'phi');
  if (step.base !== cursor || step.offset === 0n || resumed?.block !== outer.header) return false;
  const next = resumed.incomingFrom(outer.latches[0]);
  return [next, ...(asOpcode(next, 'phi')?.operands ?? [])]
    .map((value) => positionOf(value, cursor))
    .some(({ base, offset }) => base === cursor && start.offset + offset === step.offset);
}

export function isSkippingLoop(inner: Loop, outer: Loop): boolean {
  if (inner.children.length > 0 || !inner.soleEntry || inner.latches.length > 1 || outer.latches.length > 1)
    return false;
  const acts = (each: Instruction) => hasSideEffects(each) && !each.isTerminator && !intrinsicOf(each)?.promise;
  return (
    inner.header.phis().some((phi) => isSharedCursor(phi, inner, outer)) && !instructionsIn(inner.blocks).some(acts)
  );
}
