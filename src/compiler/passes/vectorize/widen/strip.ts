/** The body of a strip-mined loop, whose trips each ask the machine for their number of lanes. */

import { booleanConstant, intConstant } from '../../../ir/constants';
import { i1, i32, structType } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import type { LoopFacts } from '../analyse';
import { afterFirstIteration } from '../analyse/horizons';
import { alignedAccess, allLanes } from '../streams/recipe';
import type { BodySettings } from './body';
import { VectorBody } from './body';
import type { Frame, Shape } from './frame';
import { vectorOf } from './frame';

/** A search whose loads the scalar loop would all reach, in the first iteration of any trip, and that changes nothing. */
export function isPlainSearch({ exits, carried, domains, streams, horizons, speculated }: LoopFacts): boolean {
  return (
    exits.tested.length > 0 &&
    carried.length + domains.length === 0 &&
    !horizons.includes(afterFirstIteration) &&
    streams.every(({ isWrite }) => !isWrite) &&
    [...speculated].every(({ kind, element }) => kind === 'forward' && element.kind !== 'pointer')
  );
}

/** `wanted` is the most iterations that the trip may do. A load that stops at a fault lowers that further. */
export function stripMinedBody(settings: BodySettings, shape: Shape, frame: Frame, wanted: Value): VectorBody {
  const { inside } = frame;
  const asked = [wanted, intConstant(i32, shape.lanes), booleanConstant(true)];
  let length = inside.named('vl', inside.intrinsic('experimental.get.vector.length', i32, asked));
  const loaded = [...settings.facts.speculated].map(({ element, lowest, members }) => {
    const type = vectorOf(shape, element);
    const args = [frame.address(lowest).pointer, allLanes(type), length];
    const pair = alignedAccess(inside, 'vp.load.ff', structType([type, i32]), args, lowest.instruction.align);
    length = inside.named('vl.read', inside.extractValue(pair, [1]));
    return { members, vector: inside.extractValue(pair, [0]) };
  });
  const mask = inside.intrinsic('get.active.lane.mask', vectorOf(shape, i1), [intConstant(i32, 0), length]);
  const body = new VectorBody(settings, shape, frame, { mask: inside.named('active', mask), length });
  for (const { members, vector } of loaded) {
    body.idioms.add('fault-only-first loads');
    for (const { access } of members) body.copies[0].define(access.instruction, vector);
  }
  return body;
}
