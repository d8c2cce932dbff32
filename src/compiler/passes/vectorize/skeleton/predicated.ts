/**
 * Predicated mode: one loop, in which a mask switches off the lanes past the last iteration. The scalar loop stays
 * only as the fall-back of a run-time test. A strip-mined loop steps by as many lanes as the machine gives each trip.
 */

import type { Builder } from '../../../ir/builder';
import { intConstant } from '../../../ir/constants';
import { Flag } from '../../../ir/opcodes';
import { i1, i32, i64, intType } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import type { Capabilities } from '../../capabilities';
import { type BodySettings, laneResults, VectorBody } from '../widen/body';
import { buildLaneCount, buildVectorLength, leadingLanes, type Shape, vectorOf } from '../widen/frame';
import { buildLaneNumbers } from '../widen/lanes';
import { LoopFrame } from './loop-frame';
import type { Progress, Surroundings } from './surroundings';
import { buildLeast } from './surroundings';

/** Past this, the counter could wrap as it steps over the end. */
const MAX_TRIPS = 2 ** 63;

export function buildPredicated(s: Surroundings, settings: BodySettings, shape: Shape): void {
  const { entry, tripCount, form, start } = s;
  let useScalar = s.buildGuards(buildLaneCount(entry, shape));
  // A loop that touches memory in every iteration cannot have that many.
  const { streams, maxTrips } = settings.facts;
  const isBounded = maxTrips <= MAX_TRIPS || streams.some(({ kind, needsMask }) => kind === 'forward' && !needsMask);
  if (!isBounded) useScalar = entry.or(useScalar, entry.icmp('sle', tripCount, 0));

  const outside = s.addBlock('vector.preheader');
  finishUnderMask(s, settings, shape, outside, start, 'vector');
  s.leavePreheader(useScalar, s.resumeScalarLoop([{ ...start, block: form.preheader }]), outside.block);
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
  const active = shape.group
    ? leadingLanes(inside, shape, buildVectorLength(inside, shape, wantedLanes(inside, s, index)))
    : { mask: carried?.value ?? inside.named('active', activeLanes(inside, shape, index, tripCount, settings.target)) };
  const body = new VectorBody(settings, shape, frame, active);
  const vectors = body.build(laneResults(settings.facts));

  const step = active.length ? inside.cast('zext', active.length, i64) : body.laneCount;
  const advanced = inside.named('index.next', inside.add(index, step, active.length ? Flag.nuw : 0));
  let goesOn: Value;
  if (carried) {
    const next = inside.named('active.next', activeLanes(inside, shape, advanced, tripCount, settings.target));
    carried.close(next);
    goesOn = inside.extractElement(next, 0);
  } else goesOn = inside.icmp(active.length ? 'ne' : 'ult', advanced, tripCount);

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
export function wantedLanes(builder: Builder, { tripCount, facts }: Surroundings, index: Value): Value {
  const left = builder.named('left', builder.sub(tripCount, index));
  const { maxLanes } = facts.dependences;
  return Number.isFinite(maxLanes) ? buildLeast(builder, left, intConstant(i64, maxLanes)) : left;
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
