/** Loads and stores of any type. None touches a byte outside the value. */
import { isAggregate, isScalar, type Type } from '../../ir/types';
import type { Node, NodeFields } from '../generic/node';
import type { Operation } from '../generic/operations';
import { type MachineType, mt, vectorOf } from '../machine-types';
import { fromInteger, isPlainVector, toInteger, totalBits } from './bitcast';
import { intPartTypes, membersOf } from './forms';
import { extendInPlace } from './integers';
import type { Lowering, Parts } from './lowering';
import { extractLane } from './rewrites/vectors';

export interface Access {
  readonly pointer: Node;
  readonly align: number;
  /** `Flag.volatile`, or nothing. */
  readonly flags?: number;
}

export function accessAt(l: Lowering, access: Access, offset: number): Access {
  if (offset === 0) return access;
  const pointer = l.g.binary('add', access.pointer, offset);
  return { pointer, align: Math.min(access.align, (offset & -offset) >>> 0), flags: access.flags };
}

export function loadPart(
  l: Lowering,
  type: MachineType,
  access: Access,
  bytes = type.bits / 8,
  op: Operation = 'load',
): Node {
  const fields: NodeFields = { bytes, align: access.align, flags: access.flags };
  return access.flags ? l.g.effect(op, type, [access.pointer], fields) : l.g.append(op, type, [access.pointer], fields);
}

export function storePart(
  l: Lowering,
  value: Node,
  access: Access,
  bytes = value.type.bits / 8,
  op: Operation = 'store',
): void {
  l.g.effect(op, mt.void, [value, access.pointer], { bytes, align: access.align, flags: access.flags });
}

/** Cuts `bytes` into powers of two, largest first, so that each is aligned to its size within the whole. */
function pieces(bytes: number, largest: number): { offset: number; size: number }[] {
  const result = [];
  for (let offset = 0, size = largest; offset < bytes; ) {
    if (offset + size > bytes) size /= 2;
    else {
      result.push({ offset, size });
      offset += size;
    }
  }
  return result;
}

function memberOffset(l: Lowering, type: Type, index: number): number {
  if (type.kind === 'struct') return l.layout.structLayout(type).offsets[index];
  return type.kind === 'array' ? index * l.layout.allocSize(type.element) : 0;
}

/** The register that a value of the type fills exactly, in memory's order. */
function soleRegister(l: Lowering, type: Type): MachineType | undefined {
  const types = isScalar(type) || isPlainVector(type) ? l.partTypes(type) : undefined;
  return types?.length === 1 && types[0].bits === totalBits(type) ? types[0] : undefined;
}

export function loadValue(l: Lowering, type: Type, access: Access): Parts {
  const sole = soleRegister(l, type);
  return sole ? [loadPart(l, sole, access)] : loadInPieces(l, type, access);
}

function loadInPieces(l: Lowering, type: Type, access: Access): Parts {
  const types = l.partTypes(type);
  if (isAggregate(type)) {
    return membersOf(type).flatMap((member, index) =>
      loadValue(l, member, accessAt(l, access, memberOffset(l, type, index))),
    );
  }

  const bits = totalBits(type);
  const bytes = Math.ceil(bits / 8);
  const isVector = isPlainVector(type);
  const parts = (isVector ? types : intPartTypes(bits)).map((part, index) => {
    const size = part.bits / 8;
    const load = isVector ? loadVector : loadInteger;
    return load(l, part, accessAt(l, access, index * size), Math.min(size, bytes - index * size));
  });
  if (isVector) return parts;
  // A boolean is 0 or 1 even if the byte was never written as one.
  if (bits === 1) parts[0] = l.g.binary('and', parts[0], 1);
  return isScalar(type) ? parts : fromInteger(l, parts, type);
}

export function storeValue(l: Lowering, type: Type, parts: Parts, access: Access): void {
  if (!soleRegister(l, type)) storeInPieces(l, type, parts, access);
  // A float constant is cheaper to make in an integer register.
  else
    storePart(l, type.kind === 'float' && parts[0].op === 'constant' ? toInteger(l, parts, type)[0] : parts[0], access);
}

function storeInPieces(l: Lowering, type: Type, parts: Parts, access: Access): void {
  if (isAggregate(type)) {
    let first = 0;
    membersOf(type).forEach((member, index) => {
      const count = l.partTypes(member).length;
      storeValue(l, member, parts.slice(first, first + count), accessAt(l, access, memberOffset(l, type, index)));
      first += count;
    });
  } else {
    const bits = totalBits(type);
    const bytes = Math.ceil(bits / 8);
    const isVector = isPlainVector(type);
    let stored = isVector ? parts : toInteger(l, parts, type);
    if (bits % 8 !== 0) stored = extendInPlace(l.g, stored, bits, false);
    stored.forEach((part, index) => {
      const size = part.type.bits / 8;
      const store = isVector ? storeVector : storeInteger;
      store(l, part, accessAt(l, access, index * size), Math.min(size, bytes - index * size));
    });
  }
}

export function loadInteger(l: Lowering, type: MachineType, access: Access, bytes: number): Node {
  return pieces(bytes, 8)
    .map(({ offset, size }) => l.g.shift('shl', loadPart(l, type, accessAt(l, access, offset), size), 8 * offset))
    .reduce((whole, piece) => l.g.binary('or', whole, piece));
}

function storeInteger(l: Lowering, value: Node, access: Access, bytes: number): void {
  for (const { offset, size } of pieces(bytes, 8)) {
    storePart(l, l.g.shift('lshr', value, 8 * offset), accessAt(l, access, offset), size);
  }
}

function loadVector(l: Lowering, type: MachineType, access: Access, bytes: number): Node {
  const { g } = l;
  const { bits, laneBits, isFloat } = type;
  if (bytes * 8 === bits) return loadPart(l, type, access);
  if (bits === 256) {
    const half = vectorOf(128, laneBits, isFloat);
    const low = loadVector(l, half, access, Math.min(bytes, 16));
    return g.concat(low, bytes > 16 ? loadVector(l, half, accessAt(l, access, 16), bytes - 16) : g.undefined(half));
  }
  let vector = g.undefined(type);
  for (const { offset, size } of pieces(bytes, 8)) {
    if (offset === 0 && g.rules.has('load.low', type, [mt.i64], { bytes: size })) {
      vector = loadPart(l, type, access, size, 'load.low');
      continue;
    }
    const view = size * 8 === laneBits ? type : vectorOf(128, size * 8);
    const scalar = loadPart(l, view.lane, accessAt(l, access, offset), size);
    vector = g.bitcast(g.op('insert', view, [g.bitcast(vector, view), scalar], { immediate: offset / size }), type);
  }
  return vector;
}

function storeVector(l: Lowering, value: Node, access: Access, bytes: number): void {
  const { g } = l;
  const { bits, laneBits } = value.type;
  if (bytes * 8 === bits) storePart(l, value, access);
  else if (bits === 256) {
    storeVector(l, g.half(value, 0), access, Math.min(bytes, 16));
    if (bytes > 16) storeVector(l, g.half(value, 1), accessAt(l, access, 16), bytes - 16);
  } else {
    for (const { offset, size } of pieces(bytes, 8)) {
      if (offset === 0 && g.rules.has('store.low', mt.void, [value.type, mt.i64], { bytes: size })) {
        storePart(l, value, access, size, 'store.low');
      } else {
        const view = size * 8 === laneBits ? value : g.bitcast(value, vectorOf(128, size * 8));
        storePart(l, extractLane(g, view, offset / size), accessAt(l, access, offset), size);
      }
    }
  }
}

const MAX_INLINE_COPY = 256;

/** Whether `copyBytes` would be short. */
export function isShortCopy(bytes: number): boolean {
  return bytes <= MAX_INLINE_COPY;
}

export function copyBytes(l: Lowering, to: Access, from: Access, bytes: number): void {
  for (const { offset, size } of pieces(bytes, 16)) {
    const type = size === 16 ? mt.v2i64 : mt.i64;
    storePart(l, loadPart(l, type, accessAt(l, from, offset), size), accessAt(l, to, offset), size);
  }
}
