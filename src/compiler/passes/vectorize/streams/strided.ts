/** The fields of records, as one wide access and shuffles. */
import { zero } from '../../../ir/constants';
import { range } from '../../../ir/lists';
import { vectorType } from '../../../ir/types';
import { runsDown, type Stream } from '../analyse/accesses';
import { alignOf, allLanes, maskedAccess, maskOf, type StreamRecipe, startOf, wholeLoad } from './recipe';
import { computeInMemoryOrder, interleave, MAX_SHUFFLED_FIELDS } from './records';

/** Where one lane's field lies in the wide vector of a strided stream. */
function placeInMemory(stream: Stream, lanes: number, lane: number, field: number): number {
  return (runsDown(stream) ? lanes - 1 - lane : lane) * stream.stride + field;
}

export const strided: StreamRecipe = {
  load(copy, stream, type) {
    const { builder } = copy;
    const { stride } = stream;
    const wide = vectorType(stream.element, type.lanes * stride);
    const lanes = stream.needsMask ? (maskOf(stream, copy) ?? allLanes(type)) : undefined;
    const firstFields = range(wide.lanes).map((lane) => (lane % stride === 0 ? lane / stride : type.lanes));
    const wanted = lanes && builder.shuffle(lanes, zero(lanes.type), firstFields);
    const whole = wanted
      ? maskedAccess(builder, 'load', wide, [startOf(stream, copy), wanted, zero(wide)], alignOf(stream, copy))
      : wholeLoad(copy, stream, wide);
    return stream.members.map(({ field }) =>
      builder.shuffle(
        whole,
        undefined,
        range(type.lanes).map((lane) => placeInMemory(stream, type.lanes, lane, field)),
      ),
    );
  },
  store(copy, stream, values) {
    const { builder, body } = copy;
    const { lanes } = body.shape;
    const { stride } = stream;
    const fields = range(stride).map((field) => values[stream.members.findIndex((member) => member.field === field)]);
    const inMemoryOrder = body.shape.inMemoryOrder || stride > MAX_SHUFFLED_FIELDS;
    if (inMemoryOrder) body.idioms.add('fields in memory order');
    const records = (inMemoryOrder ? computeInMemoryOrder : interleave)(builder, fields);
    const places = range(lanes * stride).map((lane) =>
      placeInMemory(stream, lanes, Math.floor(lane / stride), lane % stride),
    );
    const ordered = runsDown(stream) ? builder.shuffle(records, undefined, places) : records;
    builder.store(ordered, startOf(stream, copy), alignOf(stream, copy));
  },
};
