/** What limits how far vector loops may run from a given iteration. The scalar loop steps over it, and they start again. */
import type { Access } from '../../../analysis/dependence';
import type { Recurrence } from '../../../analysis/induction';
import { abs } from '../../../analysis/induction/bounds';
import type { Builder } from '../../../ir/builder';
import { intConstant } from '../../../ir/constants';
import { PAGE_BYTES } from '../../../ir/limits';
import { i64 } from '../../../ir/types';
import type { Value } from '../../../ir/values';

/** Builds the number of iterations that are safe from `index` on. `now` gives a recurrence's value there. All are `i64`. */
export type Horizon = (builder: Builder, now: (recurrence: Recurrence) => Value, index: Value) => Value;

const ENDLESS = intConstant(i64, -1);

/** For what is safe only once the scalar loop has done it. */
export const afterFirstIteration: Horizon = (builder, _, index) =>
  builder.select(builder.icmp('eq', index, 0), intConstant(i64, 0), ENDLESS);

/**
 * A load may run ahead of an exit as long as it stays in a page that the scalar loop reads too: in this iteration if
 * it `isCertain` to get that far, or else in the one before.
 */
export function withinPage(address: Recurrence, isCertain: boolean): Horizon {
  const step = address.step.constant as bigint;
  return (builder, now) => {
    const at = now(address);
    const page = builder.and(isCertain ? at : builder.sub(at, step), -PAGE_BYTES);
    const end = builder.add(page, PAGE_BYTES);
    const bytes = step > 0n ? builder.sub(end, at) : builder.sub(builder.sub(at, step), page);
    // Going down, the first element must itself end within the page.
    const isInside = step > 0n ? builder.icmp('sge', bytes, 0) : builder.icmp('ule', bytes, PAGE_BYTES);
    const room = builder.binary('udiv', bytes, abs(step));
    return isCertain && step > 0n ? room : builder.select(isInside, room, 0);
  };
}

/** For two accesses that move towards each other, or of which one stands still. */
export function beforeMeeting(first: Access, second: Access): Horizon | undefined {
  const [a, b] = [first, second].map(({ address }) => address?.step.constant);
  if (a === undefined || b === undefined || a * b > 0n || a === b) return undefined;
  const [rising, falling] = a > b ? [first, second] : [second, first];
  const [low, high] = [rising.address, falling.address] as Recurrence[];
  const gap = { start: high.start.minus(low.start).minus(BigInt(rising.size ?? 0)), step: high.step.minus(low.step) };
  return (builder, now) => {
    const between = builder.named('between', now(gap));
    const ahead = builder.add(builder.binary('udiv', between, abs(a - b)), 1);
    const hasPassed = builder.icmp('sle', between, -((rising.size ?? 0) + (falling.size ?? 0)));
    return builder.select(builder.icmp('sge', between, 0), ahead, builder.select(hasPassed, ENDLESS, 0));
  };
}
