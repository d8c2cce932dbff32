/**
 * Predicated mode: one loop, in which a mask switches off the lanes past the last iteration. The scalar loop stays
 * only as the fall-back of a run-time test.
 */
import type { Builder } from '../../../ir/builder';
import { intConstant } from '../../../ir/constants';
import { i1, i32, i64 } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import { type BodySettings, laneResults, VectorBody } from '../widen/body';
import { buildLaneCount, type Shape, vectorOf } from '../widen/frame';
import { buildLaneNumbers } from '../widen/lanes';
import { LoopFrame } from './loop-frame';
import type { Surroundings } from './surroundings';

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
  const frame = new LoopFrame(s, outside, start, 'vector');
  const { inside } = frame;
  const index = frame.index();
  const carried = shape.scalable
    ? frame.carry(activeLanes(outside, shape, start.index, tripCount), 'active')
    : undefined;
  const active = carried?.value ?? inside.named('active', activeLanes(inside, shape, index, tripCount));
  const body = new VectorBody(settings, shape, frame, active);
  const vectors = body.build(laneResults(settings.facts));

  const advanced = inside.named('index.next', inside.add(index, body.laneCount));
  let goesOn: Value;
  if (carried) {
    const next = inside.named('active.next', activeLanes(inside, shape, advanced, tripCount));
    carried.close(next);
    goesOn = inside.extractElement(next, 0);
  } else goesOn = inside.icmp('ult', advanced, tripCount);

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
  s.leavePreheader(useScalar, s.resumeScalarLoop([{ ...start, block: form.preheader }]), outside.block);
}

function activeLanes(builder: Builder, shape: Shape, index: Value, tripCount: Value): Value {
  if (shape.scalable) return builder.intrinsic('get.active.lane.mask', vectorOf(shape, i1), [index, tripCount]);
  const left = builder.intrinsic('umin', i64, [builder.sub(tripCount, index), intConstant(i64, shape.lanes)]);
  return builder.icmp(
    'slt',
    buildLaneNumbers(builder, shape, i32),
    builder.splat(builder.cast('trunc', left, i32), shape.lanes),
  );
}
