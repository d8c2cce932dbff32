/**
 * Predicated mode: one loop, in which a mask switches off the lanes past the last iteration. The scalar loop stays
 * only as the fall-back of a run-time test. A strip-mined loop steps by as many lanes as the machine gives each trip.
 */

import type { Builder } from '../../../ir/builder';
import { booleanConstant, intConstant } from '../../../ir/constants';
import { Flag } from '../../../ir/opcodes';
import { i1, i32, i64, intType } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import type { Capabilities } from '../../capabilities';
import type { LoopFacts } from '../analyse';
import { type BodySettings, laneResults, VectorBody } from '../widen/body';
import { buildLaneCount, type Shape, vectorOf } from '../widen/frame';
import { buildLaneNumbers } from '../widen/lanes';
import { stripMinedBody } from '../widen/strip';
import { LoopFrame } from './loop-frame';
import type { Progress, Surroundings } from './surroundings';
import { buildLeast } from './surroundings';

/** Past this, the counter could wrap as it steps over the end. */
const MAX_TRIPS = 2 ** 63;
/** Accesses that lie close shorten the trips of a strip-mined loop. Below this, the scalar loop is quicker. */
const FEWEST_LANES = 8;

/** Such a loop has fewer iterations than there are addresses. */
export const touchesMemoryInEach = ({ streams }: LoopFacts): boolean =>
  streams.some(({ kind, needsMask }) => kind === 'forward' && !needsMask);

export function buildPredicated(s: Surroundings, settings: BodySettings, shape: Shape): void {
  const { entry, tripCount, form, start } = s;
  let useScalar = s.buildGuards(shape.group ? intConstant(i64, FEWEST_LANES) : buildLaneCount(entry, shape));
  const isBounded = settings.facts.maxTrips <= MAX_TRIPS || touchesMemoryInEach(settings.facts);
  if (!isBounded) useScalar = entry.or(useScalar, entry.icmp('sle', tripCount, 0));

  const outside = s.addBlock('vector.preheader');
  finishUnderMask(s, settings, shape, outside, start, 'vector');
  s.leavePreheader(useScalar, s.resumeScalarLoop([{ ...start, block: form.preheader }]), outside.block);
}

/** A strip-mined search. The scalar loop does the iteration that leaves. */
export function buildSearch(s: Surroundings, settings: BodySettings, shape: Shape): void {
  const { entry, tripCount, form, start } = s;
  const useScalar = entry.or(entry.icmp('eq', tripCount, 0), s.buildGuards(intConstant(i64, 1)));
  const outside = s.addBlock('vector.preheader');
  const frame = new LoopFrame(s, outside, start, 'vector');
  const { inside } = frame;
  const index = frame.index();
  const isEndless = s.facts.exits.limits.length === 0;
  const body = stripMinedBody(settings, shape, frame, isEndless ? tripCount : wantedLanes(inside, s, index));
  body.build([]);
  const advanced = inside.named(
    'index.next',
    inside.add(index, inside.cast('zext', body.active?.length as Value, i64)),
  );
  const givenUp = frame.givenUp as Builder;
  const skipped = givenUp.intrinsic('experimental.cttz.elts', i64, [body.leaving[0], booleanConstant(true)]);
  const found = givenUp.named('found', givenUp.add(index, skipped));
  const isDone = isEndless
    ? booleanConstant(false)
    : inside.named('vector.done', inside.icmp('eq', advanced, tripCount));
  const { builder, done } = frame.close(advanced, { value: isDone, holds: true }, tripCount, found, () => skipped);
  const scalar = s.resumeScalarLoop([
    { ...start, block: form.preheader },
    { ...start, index: done, block: builder.block },
  ]);
  builder.jump(scalar);
  s.leavePreheader(useScalar, scalar, outside.block);
}

/** Runs the iterations from `start` on, of which there must be one, and then goes to the exit. */
export function finishUnderMask(
  s: Surroundings,
  settings: BodySettings,
  shape: Shape,
  outside: Builder,
  start: Progress,
  name: string,
): void {
  const { tripCount } = s;
  const frame = new LoopFrame(s, outside, start, name);
  const { inside } = frame;
  const index = frame.index();
  const carried =
    shape.scalable && !shape.group
      ? frame.carry(activeLanes(outside, shape, start.index, tripCount, settings.target), 'active')
      : undefined;
  const body = shape.group
    ? stripMinedBody(settings, shape, frame, wantedLanes(inside, s, index))
    : new VectorBody(settings, shape, frame, {
        mask: carried?.value ?? inside.named('active', activeLanes(inside, shape, index, tripCount, settings.target)),
      });
  const length = body.active?.length;
  const vectors = body.build(laneResults(settings.facts));

  const step = length ? inside.cast('zext', length, i64) : body.laneCount;
  const advanced = inside.named('index.next', inside.add(index, step, length ? Flag.nuw : 0));
  let goesOn: Value;
  if (carried) {
    const next = inside.named('active.next', activeLanes(inside, shape, advanced, tripCount, settings.target));
    carried.close(next);
    goesOn = inside.extractElement(next, 0);
  } else goesOn = inside.icmp(length ? 'ne' : 'ult', advanced, tripCount);

  const after = frame.close(
    advanced,
    { value: inside.named('more', goesOn), holds: false },
    tripCount,
    index,
    (builder) => builder.sub(builder.sub(tripCount, 1), index),
  );
  const { builder } = after;
  const lastValue = (value: Value): Value => builder.extractElement(vectors.get(value) as Value, after.lastLane());
  builder.jump(s.feedExit(builder, { phis: body.resume(after) }, lastValue));
}

/** The iterations that are left, or as many as a dependence allows. */
function wantedLanes(builder: Builder, s: Surroundings, index: Value): Value {
  const left = builder.named('left', builder.sub(s.tripCount, index));
  const { maxLanes } = s.facts.dependences;
  const limits = [...s.lanesInGaps(), ...(Number.isFinite(maxLanes) ? [intConstant(i64, maxLanes)] : [])];
  return limits.length > 0
    ? buildLeast(
        builder,
        left,
        limits.reduce((a, b) => buildLeast(s.entry, a, b)),
      )
    : left;
}

function activeLanes(builder: Builder, shape: Shape, index: Value, tripCount: Value, target: Capabilities): Value {
  if (shape.scalable) return builder.intrinsic('get.active.lane.mask', vectorOf(shape, i1), [index, tripCount]);
  const left = builder.intrinsic('umin', i64, [builder.sub(tripCount, index), intConstant(i64, shape.lanes)]);
  if (target.predicatesFixed && !builder.fn.module.layout.bigEndian) {
    const bits = builder.binary('lshr', intConstant(i64, -1), builder.sub(intConstant(i64, 64), left));
    return builder.cast('bitcast', builder.resize(bits, intType(shape.lanes), false), vectorOf(shape, i1));
  }
  return builder.icmp(
    'slt',
    buildLaneNumbers(builder, shape, i32),
    builder.splat(builder.cast('trunc', left, i32), shape.lanes),
  );
}
