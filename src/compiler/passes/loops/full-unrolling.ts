import type { TripCount } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { unrollCompletely } from './clone-loop';
import { constantExits } from './constant-exits';
import { establishForm } from './form';
import type { Rewrite } from './transform-loops';

/** The rewrite that replaces a loop by `trips` copies of its body. */
export function fullUnrolling(loop: Loop, count: TripCount, trips: number): Rewrite {
  return () => {
    const form = establishForm(loop);
    unrollCompletely(form, trips, constantExits(count));
    return form.blocks.concat(form.exits);
  };
}
