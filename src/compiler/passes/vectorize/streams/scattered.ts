/** Accesses that have an address of their own in each lane. */
import { poison } from '../../../ir/constants';
import { range } from '../../../ir/lists';
import { voidType } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import { type Stream, singleStream } from '../analyse/accesses';
import type { Copy } from '../widen/values';
import { addressInLane, alignOf, allLanes, maskedAccess, maskOf, type StreamRecipe } from './recipe';

export const gathered: StreamRecipe = {
  load(copy, stream, type) {
    // What makes a load safe in every lane is known of its affine address, which a gather does not use.
    const runs = copy.masks.of(stream.at.block) ?? allLanes(type);
    return stream.members.map(({ access }) =>
      maskedAccess(
        copy.builder,
        'gather',
        type,
        [copy.vector(access.pointer), runs, poison(type)],
        alignOf(stream, copy),
      ),
    );
  },
  store(copy, stream, values) {
    for (const [index, { access }] of stream.members.entries()) {
      const mask = maskOf(singleStream(access, 'scattered', stream.needsMask), copy) ?? allLanes(values[index].type);
      const args = [values[index], copy.vector(access.pointer), mask];
      maskedAccess(copy.builder, 'scatter', voidType, args, alignOf(stream, copy));
    }
  },
};

export const laneByLane: StreamRecipe = {
  load(copy, stream, type) {
    const { builder } = copy;
    const loadInto = (vector: Value, lane: number): Value =>
      builder.insertElement(
        vector,
        builder.load(stream.element, scalarAddress(copy, stream, lane), alignOf(stream, copy)),
        lane,
      );
    return [range(type.lanes).reduce(loadInto, poison(type))];
  },
  store(copy, stream, [value]) {
    const { builder, body } = copy;
    for (let lane = 0; lane < body.shape.lanes; lane++) {
      const pointer = scalarAddress(copy, stream, lane);
      builder.store(builder.extractElement(value, lane), pointer, alignOf(stream, copy));
    }
  },
};

function scalarAddress(copy: Copy, stream: Stream, lane: number): Value {
  const { builder, body } = copy;
  const { streams } = body.facts;
  if (stream.lowest.address) return addressInLane(copy, stream.lowest, lane);
  const followsWrite = stream.isWrite || streams.slice(0, streams.indexOf(stream)).some(({ isWrite }) => isWrite);
  const inLane = (value: Value): Value => {
    if (body.isInvariant(value)) return body.frame.invariant(value);
    // Loading an index again is cheaper than taking it out of a vector.
    const source = !followsWrite && asOpcode(value, 'load') && body.streamOf(value as Instruction);
    if (source && source.kind === 'forward' && !source.needsMask) {
      return builder.load(source.element, addressInLane(copy, source.lowest, lane), alignOf(source, copy));
    }
    // Indices are taken out narrow, and extended one by one.
    const step = asOpcode(value, 'getelementptr') ?? asOpcode(value, 'sext') ?? asOpcode(value, 'zext');
    if (!step) return builder.extractElement(copy.vector(value), lane);
    const scalar = step.copy(step.operands.map(inLane));
    scalar.metadata = [];
    return builder.insert(scalar);
  };
  return inLane(stream.lowest.pointer);
}
