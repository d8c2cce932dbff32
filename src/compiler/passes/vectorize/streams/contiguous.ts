/** Accesses that move by one element, up or down, and those that stay where they are. */

import { poison, zero } from '../../../ir/constants';
import type { MetadataNode } from '../../../ir/metadata/node';
import { attach, attachment } from '../../../ir/metadata/node';
import { voidType } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import type { Stream } from '../analyse/accesses';
import { buildReversal } from '../widen/lanes';
import type { Copy } from '../widen/values';
import { alignOf, maskedAccess, maskOf, type StreamRecipe, startOf, wholeLoad } from './recipe';

/** From the order of memory to that of the lanes, or back. */
function orderOf({ kind }: Stream, { builder, body }: Copy): (vector: Value) => Value {
  return (vector) => (kind === 'backward' && !body.isMirrored ? buildReversal(builder, vector) : vector);
}

/** That of the one store which every lane makes. With it, `licm` can still move a load of another type past the loop. */
function typeTagOf({ members: [{ access }, other] }: Stream, { body }: Copy): MetadataNode | undefined {
  return other || body.facts.control.isConditional(access.instruction)
    ? undefined
    : attachment(access.instruction, 'tbaa');
}

export const contiguous: StreamRecipe = {
  load(copy, stream, type) {
    const order = orderOf(stream, copy);
    const mask = maskOf(stream, copy);
    if (!mask) return [order(wholeLoad(copy, stream, type))];
    const args = [startOf(stream, copy), order(mask), copy.body.shape.group ? poison(type) : zero(type)];
    return [order(maskedAccess(copy.builder, 'load', type, args, alignOf(stream, copy)))];
  },
  store(copy, stream, values) {
    const { builder } = copy;
    const order = orderOf(stream, copy);
    const align = alignOf(stream, copy);
    const value = values.reduce((earlier, later, index) => {
      const runs = copy.masks.condition(stream.members[index].access.instruction.block);
      return runs ? builder.select(runs, later, earlier) : later;
    });
    const mask = maskOf(stream, copy);
    if (mask) maskedAccess(builder, 'store', voidType, [order(value), startOf(stream, copy), order(mask)], align);
    else attach(builder.store(order(value), startOf(stream, copy), align), 'tbaa', typeTagOf(stream, copy));
  },
};

export const uniform: StreamRecipe = {
  /** Nothing writes there while the vector loop runs, so it is loaded once. */
  load(copy, stream) {
    const { body } = copy;
    const load = () =>
      body.frame.outside.load(stream.element, body.address(stream.lowest).pointer, alignOf(stream, copy));
    return [body.once(stream, () => body.broadcast(load()))];
  },
  store(copy, stream, [value]) {
    const { builder, body } = copy;
    builder.store(builder.extractElement(value, body.shape.lanes - 1), startOf(stream, copy), alignOf(stream, copy));
  },
};
