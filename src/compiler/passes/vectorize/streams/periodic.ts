/** `a[i / 4]` and `a[i % 4]`. A vector starts at a multiple of its lanes, so it holds whole groups or part of one. */
import type { Periodic } from '../../../analysis/periodic';
import { range } from '../../../ir/lists';
import { vectorType } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import type { Stream } from '../analyse/accesses';
import type { Copy } from '../widen/values';
import { alignOf, type StreamRecipe } from './recipe';

function addressOf({ builder, body, index }: Copy, { lowest, element }: Stream): Value {
  const { frame, shape } = body;
  const { kind, period, start } = lowest.periodic as Periodic;
  const pointer = frame.pointer(start, lowest.base);
  if (kind === 'cycles' && period <= shape.lanes) return pointer;
  const first = builder.add(frame.index(), index * shape.lanes);
  const place = kind === 'cycles' ? builder.and(first, period - 1) : builder.binary('lshr', first, Math.log2(period));
  return builder.gep(element, pointer, [place]);
}

export const periodic: StreamRecipe = {
  load(copy, stream, { lanes }) {
    const { frame, facts, idioms } = copy.body;
    const { kind, period } = stream.lowest.periodic as Periodic;
    const isRewritten = facts.streams.some((store) => store.kind === 'periodic' && store.isWrite);
    const builder = kind === 'cycles' && period <= lanes && !isRewritten ? frame.outside : copy.builder;
    const [pointer, align] = [addressOf(copy, stream), alignOf(stream, copy)];
    const places = range(lanes).map((lane) => (kind === 'cycles' ? lane % period : Math.floor(lane / period)));
    const count = Math.max(...places) + 1;
    idioms.add(kind === 'cycles' ? `a cycle of ${period} elements` : `each element ${period} times`);
    if (count === 1) return [builder.splat(builder.load(stream.element, pointer, align), lanes, false)];
    return [builder.shuffle(builder.load(vectorType(stream.element, count), pointer, align), undefined, places)];
  },
  /** To a ring that has at least as many elements as there are lanes. */
  store(copy, stream, [value]) {
    copy.body.idioms.add(`a ring of ${stream.lowest.periodic?.period} elements`);
    copy.builder.store(value, addressOf(copy, stream), alignOf(stream, copy));
  },
};
