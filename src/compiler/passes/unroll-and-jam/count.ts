/** How many iterations to run together. */
import type { Loop } from '../../analysis/loops';
import type { NestAccess, NestDependence } from '../../analysis/nest';
import type { Capabilities } from '../capabilities';
import { sizeOf } from '../loops';
import { priceLevel } from '../nests/copies';
import { distinctStreams, findRoundTrip, LINE_BYTES, LINE_CYCLES, linesAlong, strideIn, sum } from '../nests/cost';
import { innerVectorCost } from '../nests/inner-vectors';
import type { NestShape } from '../nests/shape';
import { gainOf, isIdeal, lanesFor } from '../outer-vectorize/choose';
import { Jam, type Sharing } from './jam';

export const USUAL_COPIES = 4;
const MAX_JAMMED_SIZE = 200;
/** The addresses that an innermost loop can keep in registers, on the target that has fewest. */
const MAX_STREAMS = 12;
const LEAST_GAIN = 1.5;
/** For a value to be computed, stored and loaded again. */
const ROUND_TRIP_CYCLES = 6;

/** 0 if jamming does not pay, or pays less than lanes across this loop or the one around it. */
export function chooseCount(
  shape: NestShape,
  sharing: Sharing,
  dependences: readonly NestDependence[],
  target: Capabilities,
): number {
  const { root, loops, evolution } = shape;
  const depth = Math.max(...loops.map((loop) => loop.depth));
  const hottest = loops.filter((loop) => loop.depth === depth);
  const movingIn = (loop: Loop) => shape.accessesOf(loop).filter((access) => strideIn(loop, access, evolution) > 0);
  const isShared = ({ pointer, block }: NestAccess) => !sharing.divergence.isVarying(pointer, block);
  const streamsIn = (loop: Loop, count: number) =>
    sum(distinctStreams(movingIn(loop)).map((access) => (isShared(access) ? 1 : count)));
  const fits = (count: number) =>
    count * sizeOf(root) <= MAX_JAMMED_SIZE && hottest.every((loop) => streamsIn(loop, count) <= MAX_STREAMS);
  const count = [USUAL_COPIES, 2].find(fits);
  if (!count || hottest.some((loop) => movingIn(loop).length === 0)) return 0;
  const own = lanesFor(root, shape, target);
  if (own && isIdeal(own)) return 0;

  const hasLanesAround = ({ parent }: Loop) => parent !== root && lanesFor(parent, shape, target) !== undefined;
  const hasLanes = (loop: Loop) => innerVectorCost(loop, evolution, target) !== undefined || hasLanesAround(loop);
  // Vectors further in hide latency by themselves, and leave only the shared accesses to gain from.
  const traffic = (loop: Loop, copies: number) =>
    sum(movingIn(loop).map((access) => (access.isWrite ? 2 : 1) / (isShared(access) ? copies : 1)));
  const cycles = (loop: Loop, copies: number) => {
    const price = priceLevel(loop, target, (sample) => new Jam(shape, sharing, copies, sample.builder, sample));
    const apart = movingIn(loop).filter((access) => strideIn(root, access, evolution) >= LINE_BYTES);
    const lines = linesAlong(loop, movingIn(loop), evolution) + (copies - 1) * linesAlong(loop, apart, evolution);
    const waits = findRoundTrip(loop, dependences) ? ROUND_TRIP_CYCLES : 0;
    return Math.max(price?.cycles ?? Infinity, LINE_CYCLES * lines, waits) / copies;
  };
  const gains = hottest.map((loop) =>
    hasLanes(loop) ? traffic(loop, 1) / traffic(loop, count) : cycles(loop, 1) / cycles(loop, count),
  );
  const gain = Math.min(...gains);
  if (!(gain >= LEAST_GAIN)) return 0;
  const rivals = hottest.some(hasLanesAround)
    ? []
    : [own, hottest.some(hasLanes) ? undefined : lanesFor(root.parent, shape, target)];
  return rivals.some((choice) => choice && gainOf(choice) >= gain) ? 0 : count;
}
