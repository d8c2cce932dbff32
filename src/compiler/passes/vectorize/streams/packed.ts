/** Accesses at a cursor. The lanes that advance it are neighbours in memory. */
import { poison } from '../../../ir/constants';
import { i64, voidType } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import type { Stream } from '../analyse/accesses';
import { type Cursor, type CursorAddress, maskOfCursor } from '../carried/cursor';
import type { Copy } from '../widen/values';
import { maskedAccess, type StreamRecipe } from './recipe';

function placeOf(copy: Copy, { cursor, at, element }: Stream): [pointer: Value, mask: Value] {
  const { builder, body } = copy;
  const { phi, accesses } = cursor as Cursor;
  const { atZero, base, signed } = accesses.get(at) as CursorAddress;
  const position = copy.vector(phi);
  const pointer =
    phi.type.kind === 'pointer'
      ? builder.offset(position, body.frame.expand(atZero, i64))
      : builder.gep(element, body.frame.pointer(atZero, base), [builder.resize(position, i64, signed)]);
  return [pointer, maskOfCursor(cursor as Cursor, copy)];
}

export const packed: StreamRecipe = {
  load: (copy, stream, type) => [
    maskedAccess(copy.builder, 'expandload', type, [...placeOf(copy, stream), poison(type)], 1),
  ],
  store(copy, stream, [value]) {
    maskedAccess(copy.builder, 'compressstore', voidType, [value, ...placeOf(copy, stream)], 1);
  },
};
