/**
 * Predicated mode: one loop, in which a mask switches off the lanes past the last iteration. The scalar loop stays
 * only as the fall-back of a run-time test.
 */
import type { Builder } from '../../../ir/builder';
import { intConstant } from '../../../ir/constants';
import { i1, i32, i64 } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import { laneResults } from '../cost';
import { type BodySettings, buildLaneNumbers, VectorBody } from '../widen/body';
import { buildLaneCount, type Shape, vectorOf } from '../widen/frame';
import { markVectorised, type Surroundings } from './surroundings';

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
  const inside = s.addBlock('vector.body');
  const index = inside.phi(i64, 'index');
  const frame = s.frame(outside, inside, index, start);
  const body = new VectorBody(settings, shape, frame, true);
  const carried = shape.scalable
    ? frame.carry(activeLanes(outside, shape, start.index, tripCount), 'active')
    : undefined;
  body.build(
    carried?.value ?? inside.named('active', activeLanes(inside, shape, index, tripCount)),
    laneResults(settings.facts),
  );

  const advanced = inside.named('index.next', inside.add(index, body.laneCount));
  index.addIncoming(start.index, outside.block);
  index.addIncoming(advanced, inside.block);
  let goesOn: Value;
  if (carried) {
    const next = inside.named('active.next', activeLanes(inside, shape, advanced, tripCount));
    carried.close(next);
    goesOn = inside.extractElement(next, 0);
  } else goesOn = inside.icmp('ult', advanced, tripCount);

  const after = s.addBlock('vector.exit');
  markVectorised(inside.branch(inside.named('more', goesOn), inside.block, after.block));
  const lastLane = (): Value => after.sub(after.sub(tripCount, 1), index);
  after.jump(s.feedExit(after, (value) => body.lastValue(value, after, lastLane)));
  outside.jump(inside.block);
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
