import type { Type } from './types';

/** Structs may share their fields' types, so that a few lines spell a vast tree. */
const structPieceCounts = new WeakMap<Type, number>();

/** Its scalars, lanes and 64-bit limbs. An empty aggregate counts as one, since it is walked all the same. */
export function pieceCount(type: Type): number {
  if (type.kind === 'array') return type.length === 0 ? 1 : type.length * pieceCount(type.element);
  if (type.kind === 'vector') return type.lanes * pieceCount(type.element);
  if (type.kind !== 'struct') return type.kind === 'int' ? Math.ceil(type.bits / 64) : 1;
  let count = structPieceCounts.get(type);
  if (count === undefined) {
    count = type.fields.reduce((sum, field) => sum + pieceCount(field), 0) || 1;
    structPieceCounts.set(type, count);
  }
  return count;
}
