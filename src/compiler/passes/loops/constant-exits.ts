import type { TripCount } from '../../analysis/induction';
import type { Block } from '../../ir/function';

/** The exits that are known to leave in one particular iteration, unless another has left before. */
export function constantExits({ exits }: TripCount): Map<Block, bigint> {
  const known = new Map<Block, bigint>();
  for (const [block, { constant }] of exits) if (constant !== undefined) known.set(block, constant);
  return known;
}
