/**
 * How each IR type is held in registers, as a list of parts.
 *
 *   i1          an i32 that is 0 or 1
 *   i2 to i64   an i32 or i64, with anything in the bits above; `half` and `bfloat` count as i16
 *   wider       i64 limbs from the low end
 *   a vector    packed into as many vector registers as it needs, with anything in the lanes past its end;
 *               but lane after lane, as scalars, if no register has lanes of its width
 *   <N x i1>    a packed mask. Its lanes are as wide as those that it came from, which its parts' type tells
 *   aggregates  their members in order
 */

import { nextPowerOfTwo } from '../../ir/data-layout';
import type { Origin } from '../../ir/origin';
import { pieceCount } from '../../ir/piece-count';
import { isAggregate, isScalar, type ScalarType, type Type, type VectorType } from '../../ir/types';
import { CompileError } from '../compile-error';
import { type MachineType, mt, vectorOf } from '../machine-types';
import type { Target } from '../target';
import { scalablePartTypes } from './scalable';

export function bitsOf(type: ScalarType): number {
  return type.kind === 'pointer' ? 64 : type.bits;
}

/** Whether it is held in a float register. */
export function isMachineFloat(type: Type): boolean {
  return type.kind === 'float' && type.bits > 16;
}

export function isMask(type: Type): type is VectorType {
  return type.kind === 'vector' && bitsOf(type.element) === 1;
}

export function isPacked(type: Type): type is VectorType {
  if (type.kind !== 'vector' || type.scalable) return false;
  const bits = bitsOf(type.element);
  return bits === 1 || bits === 8 || bits === 16 || bits === 32 || bits === 64;
}

/** For a mask, this is the width that it has where nothing suggests another: in calls and aggregates. */
export function laneBitsOf(type: VectorType): number {
  return isMask(type)
    ? Math.min(64, Math.max(8, 128 / nextPowerOfTwo(type.lanes)))
    : bitsOf((type as VectorType).element);
}

export function intPartTypes(bits: number): MachineType[] {
  return bits <= 64 ? [bits <= 32 ? mt.i32 : mt.i64] : new Array<MachineType>(Math.ceil(bits / 64)).fill(mt.i64);
}

export function packedPartTypes(target: Target, lanes: number, laneBits: number, isFloat = false): MachineType[] {
  const total = lanes * laneBits;
  const size = total > 128 ? target.vectorBits : 128;
  const type = vectorOf(size, laneBits, isFloat);
  return total <= size ? [type] : new Array<MachineType>(Math.ceil(total / size)).fill(type);
}

export function partTypes(target: Target, type: Type): MachineType[] {
  if (isScalar(type))
    return isMachineFloat(type) ? [bitsOf(type) === 32 ? mt.f32 : mt.f64] : intPartTypes(bitsOf(type));
  if (isAggregate(type)) return leavesOf(type).flatMap((leaf) => partTypes(target, leaf));
  if (type.kind !== 'vector') return [];
  if (type.scalable) return scalablePartTypes(type);
  const { element, lanes } = type;
  if (isPacked(type)) return packedPartTypes(target, lanes, laneBitsOf(type), isMachineFloat(element));
  return new Array<MachineType[]>(lanes).fill(partTypes(target, element)).flat();
}

export function membersOf(type: Type): readonly Type[] {
  if (type.kind === 'struct') return type.fields;
  return type.kind === 'array' ? new Array<Type>(type.length).fill(type.element) : [];
}

/** The scalars and vectors in a type, in order. */
export function leavesOf(type: Type): Type[] {
  if (isAggregate(type)) return membersOf(type).flatMap(leavesOf);
  return type.kind === 'void' ? [] : [type];
}

/** A value is a list of registers, so a huge one would never finish. */
const MAX_PIECES = 16_384;

export function checkSize(type: Type, origin: Origin): void {
  const count = pieceCount(type);
  if (count <= MAX_PIECES) return;
  const [pieces, limit] = [count, MAX_PIECES].map((number) => number.toLocaleString('en'));
  throw new CompileError(
    origin,
    `a value of ${pieces} pieces is past the limit of ${limit} for one held in registers; keep it in memory`,
  );
}
