/**
 * Unrolls a short inner loop completely where that lets the loop around it be vectorised.
 *
 *   for (i…) for (k = 0; k < 3; k++) d[i] += a[i + k];   =>   for (i…) { d[i] += a[i]; d[i] += a[i + 1]; d[i] += a[i + 2]; }
 *
 * After LLVM's early run of its full unroller.
 */
import { describeAccess } from '../../analysis/dependence';
import type { Evolution } from '../../analysis/induction';
import { abs } from '../../analysis/induction/bounds';
import { hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { isSimpleAccess } from '../../ir/effects';
import { anchorOf, findRealCall, sizeOf, transformLoops } from '../loops';
import { fullUnrolling } from '../loops/full-unrolling';
import type { FunctionPass } from '../pass';
import { MAX_STRIDE } from '../vectorize/analyse/accesses';

const MAX_TRIPS = 16;
/** A window of 5 by 5 fits. */
const MAX_UNROLLED_SIZE = 400;

export const earlyUnroll: FunctionPass = {
  name: 'early-unroll',
  description: 'Unrolls a short inner loop completely, where the loop around it can then be vectorised.',
  after: 'LLVM',
  counters: { fullyUnrolled: 'Inner loops replaced by straight code.' },
  remarkCodes: { 'fully-unrolled': 'The inner loop is replaced by one copy of its body for each iteration.' },
  run(fn, context) {
    transformLoops(fn, context, {
      innermostOnly: true,
      // `loop-unroll` says why a loop is not unrolled.
      refuse() {},
      plan(loop, evolution) {
        if (loop.parent?.children.length !== 1 || findRealCall(loop)) return undefined;
        const count = evolution.tripCount(loop);
        const trips = Number(count.constant ?? Number.POSITIVE_INFINITY);
        const isSmall = trips <= MAX_TRIPS && trips * sizeOf(loop) <= MAX_UNROLLED_SIZE;
        if (!isSmall || hasOwnWishes(loop) || !stepsDensely(loop, trips * sizeOf(loop), evolution)) return undefined;
        context.count('fullyUnrolled');
        const message = `The loop is replaced by ${trips} copies of its body, so that the loop around it is innermost.`;
        context.remarks.applied(anchorOf(loop), 'fully-unrolled', message);
        return fullUnrolling(loop, count, trips);
      },
    });
  },
};

function hasOwnWishes(loop: Loop): boolean {
  return [...hintsOf(loop).keys()].some((hint) => /unroll|vectorize|interleave|disable/.test(hint));
}

/**
 * Whether each access of `inner` moves by a stride that vectors can follow: with the loop around it, or, if that is short
 * enough to be unrolled next, with one further out.
 */
function stepsDensely(inner: Loop, unrolledSize: number, evolution: Evolution): boolean {
  const accesses = inner.blocks
    .flatMap((block) => block.instructions().filter(isSimpleAccess))
    .map((instruction) => describeAccess(instruction, inner, evolution, evolution.tripCount(inner).backEdges));
  let starts = accesses.map(({ address }) => address?.start);
  let size = unrolledSize;
  for (let outer = inner.parent; outer?.children.length === 1 && size <= MAX_UNROLLED_SIZE; outer = outer.parent) {
    const around = outer;
    const moves = starts.map((start) => start && evolution.split(start, around));
    const isDense = moves.every((move, index) => {
      const step = move?.step.constant;
      return step !== undefined && abs(step) <= MAX_STRIDE * (accesses[index].size ?? 0);
    });
    const trips = Number(evolution.tripCount(outer).constant ?? Number.POSITIVE_INFINITY);
    if (isDense || trips > MAX_TRIPS) return isDense;
    starts = moves.map((move) => move?.start);
    size *= trips;
  }
  return false;
}
