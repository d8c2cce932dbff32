/**
 * How each IR type is held in registers, as a list of parts. All parts of one scalar or vector have the same type.
 *
 *   i1                an i32 that is 0 or 1
 *   up to a word      an i32 or i64, with anything in the bits above; `half` and `bfloat` count as i16
 *   wider             limbs of one word each, from the low end; so are the bits of a float wider than `double`
 *   a fixed vector    packed into as many registers as it needs, with anything in the lanes past its end;
 *                     but lane after lane, as scalars, if no register has lanes of its width
 *   a scalable one    in equal parts with no spare lanes. If it is too short for a register, its lanes are promoted
 *                     to wider integers, with anything in the bits above: <vscale x 2 x float> may be an nxv2i64
 *   a mask            predicates, or vectors whose lanes are 0 or -1. It is cut up like the vector that it came from,
 *                     which its parts' type tells, and converted where it is used
 *   aggregates        their members in order
 */

import { nextPowerOfTwo } from '../../ir/data-layout';
import { functionOrigin, type Origin } from '../../ir/origin';
import { pieceCount } from '../../ir/piece-count';
import { elementOf, isAggregate, isScalar, type Type, type VectorType } from '../../ir/types';
import { CompileError } from '../compile-error';
import type { Node } from '../generic/node';
import { type MachineType, MIN_VECTOR_BITS, scalarType, vectorOf, vectorType } from '../machine-types';
import type { ScalableRegisters, Target } from '../target';

/** The registers that hold one IR value. */
export type Parts = readonly Node[];

/** The width of a scalar, or of each lane of a vector. */
export function bitsOf(target: Target, type: Type): number {
  const element = elementOf(type);
  return element.kind === 'pointer' ? target.pointerBits : element.bits;
}

/** Whether float instructions compute with it. */
export function isMachineFloat(type: Type): boolean {
  return type.kind === 'float' && type.bits > 16 && type.bits <= 64;
}

export function isMask(type: Type): boolean {
  return type.kind === 'vector' && type.element.kind === 'int' && type.element.bits === 1;
}

export const isLaneWidth = (bits: number): boolean => bits === 8 || bits === 16 || bits === 32 || bits === 64;

/** Whether it is held in vector or predicate registers. */
export function isPacked(type: Type): boolean {
  if (type.kind !== 'vector') return false;
  const { scalable, element } = type;
  return scalable || element.kind === 'pointer' || element.bits === 1 || isLaneWidth(element.bits);
}

/** Whether it is a fixed vector whose registers hold its bits in order, as memory does. */
export function isPlainVector(type: Type): boolean {
  return type.kind === 'vector' && !type.scalable && isPacked(type) && !isMask(type);
}

/** For a mask, this is the width of the lanes that it suits where nothing suggests another: in calls and aggregates. */
export function laneBitsOf(target: Target, type: VectorType): number {
  if (!isMask(type)) return bitsOf(target, type);
  return type.scalable ? 8 : Math.min(64, Math.max(8, MIN_VECTOR_BITS / nextPowerOfTwo(type.lanes)));
}

/** The type of the masks that compare and govern `data`. */
export function maskTypeFor(target: Target, data: MachineType): MachineType {
  return data.isScalable || target.masks === 'predicates' ? data.withLanes(data.lanes, 1) : data.asInt;
}

export function intPartTypes({ wordBits }: Target, bits: number): MachineType[] {
  if (bits <= wordBits) return [scalarType(bits)];
  return new Array<MachineType>(Math.ceil(bits / wordBits)).fill(scalarType(wordBits));
}

export type LaneCount = Pick<VectorType, 'lanes' | 'scalable'>;

/** The type of each part of a vector with so many lanes of `bits`. */
export function vectorPartType(
  target: Target,
  { lanes, scalable }: LaneCount,
  bits: number,
  isFloat = false,
  origin = functionOrigin,
): MachineType {
  if (!scalable) {
    const size = Math.min(target.vectorBits, Math.max(MIN_VECTOR_BITS, nextPowerOfTwo(lanes * bits)));
    return vectorOf(size, bits, isFloat);
  }
  const { minBits, maxBits } = target.scalable as ScalableRegisters;
  const rounded = Math.max(8, nextPowerOfTwo(bits));
  const perPart = Math.min(lanes & -lanes, maxBits / rounded);
  const laneBits = Math.max(rounded, minBits / perPart);
  if (laneBits > 64) {
    const count = minBits === 128 ? 'an even number of lanes' : 'lanes';
    const what = `<vscale x ${lanes} x ${isFloat ? (bits === 32 ? 'float' : 'double') : `i${bits}`}>`;
    throw new CompileError(origin, `${what} is not supported: a scalable vector needs ${count} of at most 64 bits`);
  }
  return vectorType(perPart, laneBits, isFloat && laneBits === bits, true);
}

/** As many of `part` as hold `lanes`. */
export function partsFor(lanes: number, part: MachineType): MachineType[] {
  return new Array<MachineType>(Math.ceil(lanes / part.lanes)).fill(part);
}

export function partTypes(target: Target, type: Type, origin = functionOrigin): MachineType[] {
  if (isScalar(type)) {
    const bits = bitsOf(target, type);
    return isMachineFloat(type) ? [scalarType(bits, true)] : intPartTypes(target, bits);
  }
  if (isAggregate(type)) return leavesOf(type).flatMap((leaf) => partTypes(target, leaf, origin));
  if (type.kind !== 'vector') return [];
  const { element, lanes } = type;
  if (!isPacked(type)) return new Array<MachineType[]>(lanes).fill(partTypes(target, element)).flat();
  const part = vectorPartType(target, type, laneBitsOf(target, type), isMachineFloat(element), origin);
  return partsFor(lanes, isMask(type) ? maskTypeFor(target, part) : part);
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
