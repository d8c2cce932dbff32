/**
 * Exchanges two loops, so that the inner one walks along cache lines and not across them.
 *
 *   for (x…) for (y…) d[y][x] = a[y][x] + 1;   =>   for (y…) for (x…) d[y][x] = a[y][x] + 1;
 *
 * It is sound unless a dependence goes forward in the outer loop and back in the inner one. After Allen and Kennedy.
 */
import type { Loop } from '../../analysis/loops';
import { isShort, linesAlong, strideIn } from '../nests/cost';
import { legalityRemarkCodes } from '../nests/legality';
import { type Rectangle, rectangleOf } from '../nests/rectangle';
import { planReordering } from '../nests/reorder';
import { MAX_DEPTH, type NestShape, transformNests } from '../nests/shape';
import type { FunctionPass } from '../pass';

/** In cache lines for each iteration. */
const LEAST_SAVING = 0.5;

export const loopInterchange: FunctionPass = {
  name: 'loop-interchange',
  description: 'Exchanges two loops of a nest, so that the inner one walks along memory.',
  after: 'Polly',
  options: { always: { default: false, description: 'Exchange wherever that is sound, even where it does not pay.' } },
  counters: { nestsInterchanged: 'Pairs of loops that have changed places.' },
  remarkCodes: {
    interchanged: 'The two loops have changed places. Gives the cache lines saved.',
    ...legalityRemarkCodes,
  },
  run(fn, context) {
    const always = context.options.always === true;
    const refused = new Set<string>();
    // A loop moves in by one level in each round.
    for (let round = 1, isMoving = true; isMoving && round < (always ? 2 : MAX_DEPTH); round++) {
      isMoving = false;
      transformNests(fn, context, (shape) => {
        const { root } = shape;
        const pair = `${root.header.id} ${root.children[0].header.id}`;
        const rectangle = refused.has(pair) ? undefined : rectangleOf(shape);
        const [now, then] = rectangle ? linesOf(rectangle) : [0, 0];
        if (!rectangle || !(always || (now - then >= LEAST_SAVING && !isBetterInLanes(shape)))) return undefined;
        const { inner } = rectangle;
        const rewrite = planReordering(rectangle, context, {
          order: { kind: 'interchange' },
          code: 'interchanged',
          counter: 'nestsInterchanged',
          action: 'Exchanging the two loops',
          result: `This loop and the one inside it have changed places. An iteration needs ${then.toFixed(2)} new cache lines, against ${now.toFixed(2)}.`,
          isMissed: true,
          walk: (b) =>
            b.loop(inner, b.innerTrips, b.startOf(inner), (innerAt) =>
              b.loop(root, b.bypass.trips, b.startOf(root), (outerAt) => b.body(outerAt, innerAt)),
            ),
        });
        if (rewrite) isMoving = true;
        else refused.add(pair);
        return rewrite;
      });
    }
  },
};

/** With the best of the inner loops innermost, and with the outer one. */
function linesOf({ shape, inner }: Rectangle): [now: number, then: number] {
  const { nest, evolution, loops, root } = shape;
  const along = (loop: Loop) =>
    linesAlong(
      loop,
      nest.accesses.filter((access) => access.loops.includes(loop) && access.loops.includes(inner)),
      evolution,
    );
  return [Math.min(...loops.filter((loop) => loop !== root).map(along)), along(root)];
}

/** A sum in one element stays in a register if the outer loop gets the lanes. A short loop is better unrolled. */
function isBetterInLanes({ nest, evolution, loops }: NestShape): boolean {
  const isSum = nest.accesses.some(
    (access) =>
      access.isWrite &&
      access.loops.length > 1 &&
      strideIn(access.loops[access.loops.length - 1], access, evolution) === 0,
  );
  return isSum || loops.some((loop) => isShort(loop, evolution));
}
