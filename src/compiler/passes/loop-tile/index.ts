/**
 * Cuts a loop into strips and walks each strip with the whole loop around it, so that what they reuse stays in the cache.
 *
 *   for (i…) for (j…) for (k…) … b[k][j] …   =>   for (jj… by 64) for (i…) for (j = jj; j < jj + 64; j++) for (k…) …
 *
 * It is sound wherever exchanging the two loops is. After Wolf and Lam.
 */
import { intConstant } from '../../ir/constants';
import { i64 } from '../../ir/types';
import type { Value } from '../../ir/values';
import { distinctStreams, isShort, strideIn, sum } from '../nests/cost';
import { legalityRemarkCodes } from '../nests/legality';
import { type Position, type Rectangle, type RectangleBuilder, rectangleOf } from '../nests/rectangle';
import { planReordering } from '../nests/reorder';
import { transformNests } from '../nests/shape';
import type { FunctionPass } from '../pass';

/** Taken for a loop whose trip count is not known. A shorter one needs no tiles, and is not harmed by them. */
const LONG_TRIPS = 1024;
/** A narrower strip would not fill the vectors. */
const MIN_SIZE = 32;

export const loopTile: FunctionPass = {
  name: 'loop-tile',
  description: 'Cuts a loop of a nest into strips, so that the array that the outer loop reuses stays in the cache.',
  after: 'Polly',
  options: {
    cache: { default: 512, range: [1, 65536], description: 'The kilobytes that the reused part of a strip may fill.' },
    size: {
      default: 0,
      range: [0, 4096],
      description: 'The iterations in a strip, even where tiling does not pay. 0 chooses by the cache.',
    },
  },
  counters: { nestsTiled: 'Nests that now run strip by strip.' },
  remarkCodes: {
    tiled: 'The inner loop is cut into strips, and the outer loop runs once for each.',
    ...legalityRemarkCodes,
  },
  run(fn, context) {
    const { options } = context;
    transformNests(fn, context, (shape) => {
      const rectangle = options.size || shape.loops.length > 2 ? rectangleOf(shape) : undefined;
      const size = rectangle && (Number(options.size) || chooseSize(rectangle, 1024 * Number(options.cache)));
      if (!rectangle || !size) return undefined;
      return planReordering(rectangle, context, {
        order: { kind: 'tile', size },
        code: 'tiled',
        counter: 'nestsTiled',
        action: 'Tiling',
        result: `This loop now runs once for each strip of ${size} iterations of the loop inside it.`,
        isMissed: false,
        walk: (builder) => walkStrips(builder, rectangle, size),
      });
    });
  },
};

/** 0 if the outer loop reuses nothing of two dimensions, or if all of that fits the cache. */
function chooseSize({ shape, inner }: Rectangle, cacheBytes: number): number {
  const { nest, evolution, root } = shape;
  if (shape.loops.some((loop) => isShort(loop, evolution))) return 0;
  const tripsOf = (loop = inner) => Number(evolution.tripCount(loop).constant ?? LONG_TRIPS);
  const reused = distinctStreams(nest.accesses).filter(
    (access) =>
      access.loops.length === 3 &&
      access.loops.every((loop) => (strideIn(loop, access, evolution) === 0) === (loop === root)),
  );
  const bytes = sum(reused.map(({ size, loops }) => size * tripsOf(loops[2])));
  const size = Math.max(MIN_SIZE, 2 ** Math.floor(Math.log2(cacheBytes / bytes)));
  return bytes > 0 && 2 * size <= tripsOf() ? size : 0;
}

/** The last strip takes what is left over too, so that none is narrow. */
function walkStrips(b: RectangleBuilder, { shape: { root }, inner }: Rectangle, size: number): void {
  const { builder, outside, trips } = b.bypass;
  const whole = outside.binary('udiv', b.innerTrips, size);
  const strips = outside.named('strips', outside.intrinsic('umax', i64, [whole, intConstant(i64, 1)]));
  const strip = (stripAt: Position, number: Value) => {
    const left = builder.sub(b.innerTrips, builder.mul(number, size));
    const width = builder.named('width', builder.select(builder.icmp('ult', left, 2 * size), left, size));
    b.loop(root, trips, b.startOf(root), (outerAt) =>
      b.loop(inner, width, stripAt, (innerAt) => b.body(outerAt, innerAt)),
    );
  };
  b.loop(inner, strips, b.startOf(inner), strip, size);
}
