/** Loads and stores of any type. None touches a byte outside the value. */
import { intrinsicName } from '../../ir/intrinsics';
import { type IntPredicate, isSignedPredicate } from '../../ir/opcodes';
import { holdsScalable, isAggregate, isScalable, isScalar, type Type, type VectorType } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Node, NodeFields } from '../generic/node';
import type { Operation } from '../generic/operations';
import { type MachineType, mt } from '../machine-types';
import { advance } from './addresses';
import { fromInteger, toInteger, totalBits } from './bitcast';
import { intPartTypes, isLaneWidth, isMask, isPlainVector, membersOf, type Parts } from './forms';
import { extendInPlace } from './integers';
import { extractLane } from './lanes';
import type { Lowering } from './lowering';
import { convertMask } from './masks';
import { isSplittable } from './resize';
import { needsScalarising } from './scalarising';

export interface Access {
  readonly pointer: Node;
  readonly align: number;
  /** `Flag.volatile`, or nothing. */
  readonly flags?: number;
  /** Whether a load is to sign-extend the lanes that it promotes. */
  readonly signed?: boolean;
  /** Whether the lanes that a masked load leaves out may hold anything. */
  readonly isLoose?: boolean;
}

/** A scalable `offset` is times `vscale`. */
export function accessAt(l: Lowering, access: Access, offset: number, isScalable = false): Access {
  if (offset === 0) return access;
  const pointer = isScalable ? advance(l.g, access.pointer, offset) : l.g.binary('add', access.pointer, offset);
  return { ...access, pointer, align: Math.min(access.align, (offset & -offset) >>> 0) };
}

const signedUsers = new Set(['sext', 'sitofp', 'ashr', 'sdiv', 'srem', 'smin', 'smax', 'abs']);

/** A load extends promoted lanes for free, in the way that its users want. */
export function wantsSigned(load: Instruction): boolean {
  return load.hasUser((user) => {
    if (user.opcode === 'icmp') return isSignedPredicate(user.predicate as IntPredicate);
    return signedUsers.has(intrinsicName(user) ?? user.opcode);
  });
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
function pieces(bytes: number, sizes: readonly number[]): { offset: number; size: number }[] {
  const result = [];
  let offset = 0;
  for (const size of sizes) for (; offset + size <= bytes; offset += size) result.push({ offset, size });
  return result;
}

/** The sizes in which an integer register moves bytes. */
const scalarSizes = ({ target }: Lowering): number[] => (target.wordBits === 64 ? [8, 4, 2, 1] : [4, 2, 1]);

function memberAt(l: Lowering, access: Access, type: Type, index: number): Access {
  return accessAt(l, access, memberOffset(l, type, index), holdsScalable(type));
}

function memberOffset(l: Lowering, type: Type, index: number): number {
  if (type.kind === 'struct') return l.layout.structLayout(type).offsets[index];
  return type.kind === 'array' ? index * l.layout.allocSize(type.element) : 0;
}

/** The register that a value of the type fills exactly, in memory's order. */
function soleRegister(l: Lowering, type: Type): MachineType | undefined {
  const types = isScalar(type) || isPlainVector(type) ? l.partTypes(type) : undefined;
  return types?.length === 1 && types[0].bits === totalBits(l, type) ? types[0] : undefined;
}

/** Where each part of a vector goes, and how many bytes each of its lanes has there. */
function laneAccesses(l: Lowering, type: VectorType, access: Access) {
  const bits = l.bitsOf(type);
  const types = l.partTypes(type);
  const isWholePredicate = isMask(type) && l.g.rules.knows('load', types[0]);
  if (!isLaneWidth(bits) && !isWholePredicate) throw needsScalarising;
  return types.map((part, index) => {
    const { pointer, align, flags } = accessAt(l, access, (index * part.lanes * bits) / 8, type.scalable);
    const signed = access.signed && bits < part.laneBits;
    return {
      part,
      pointer,
      fields: {
        bytes: Math.floor(bits / 8),
        align: Math.min(align, part.bits / 8),
        flags,
        signed,
        immediate: Number(access.isLoose === true),
      },
    };
  });
}

/** Loads the lanes that are on in `masks`, or all, and clears the others. */
export function loadLanes(l: Lowering, type: VectorType, access: Access, masks?: Parts): Parts {
  const { g } = l;
  return laneAccesses(l, type, access).map(({ part, pointer, fields }, index) => {
    const op = part.isPredicate ? 'load' : 'masked.load';
    const inputs = part.isPredicate ? [pointer] : [pointer, masks?.[index] ?? g.constant(g.maskType(part), -1)];
    return fields.flags ? g.effect(op, part, inputs, fields) : g.append(op, part, inputs, fields);
  });
}

export function storeLanes(l: Lowering, type: VectorType, parts: Parts, access: Access, masks?: Parts): void {
  const { g } = l;
  const stored = isMask(type) ? convertMask(g, parts, type.lanes, l.partTypes(type)[0]) : parts;
  laneAccesses(l, type, access).forEach(({ part, pointer, fields }, index) => {
    const inputs = [stored[index], pointer];
    if (part.isPredicate) g.effect('store', mt.void, inputs, fields);
    else g.effect('masked.store', mt.void, [...inputs, masks?.[index] ?? g.constant(g.maskType(part), -1)], fields);
  });
}

export function loadValue(l: Lowering, type: Type, access: Access): Parts {
  if (isScalable(type)) return loadLanes(l, type as VectorType, access);
  const sole = soleRegister(l, type);
  return sole ? [loadPart(l, sole, access)] : loadInPieces(l, type, access);
}

function loadInPieces(l: Lowering, type: Type, access: Access): Parts {
  const types = l.partTypes(type);
  if (isAggregate(type)) {
    return membersOf(type).flatMap((member, index) => loadValue(l, member, memberAt(l, access, type, index)));
  }

  const bits = totalBits(l, type);
  const bytes = Math.ceil(bits / 8);
  const isVector = isPlainVector(type);
  const parts = (isVector ? types : intPartTypes(l.target, bits)).map((part, index) => {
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
  if (isScalable(type)) storeLanes(l, type as VectorType, parts, access);
  else if (!soleRegister(l, type)) storeInPieces(l, type, parts, access);
  else {
    // A float constant is cheaper to make in an integer register.
    const isFloatConstant = type.kind === 'float' && parts[0].op === 'constant' && type.bits <= l.target.wordBits;
    storePart(l, isFloatConstant ? toInteger(l, parts, type)[0] : parts[0], access);
  }
}

function storeInPieces(l: Lowering, type: Type, parts: Parts, access: Access): void {
  if (isAggregate(type)) {
    let first = 0;
    membersOf(type).forEach((member, index) => {
      const count = l.partTypes(member).length;
      storeValue(l, member, parts.slice(first, first + count), memberAt(l, access, type, index));
      first += count;
    });
  } else {
    const bits = totalBits(l, type);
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
  return pieces(bytes, scalarSizes(l))
    .map(({ offset, size }) => l.g.shift('shl', loadPart(l, type, accessAt(l, access, offset), size), 8 * offset))
    .reduce((whole, piece) => l.g.binary('or', whole, piece));
}

function storeInteger(l: Lowering, value: Node, access: Access, bytes: number): void {
  for (const { offset, size } of pieces(bytes, scalarSizes(l))) {
    storePart(l, l.g.shift('lshr', value, 8 * offset), accessAt(l, access, offset), size);
  }
}

/** The first `bytes` of a register go as its low 8, if the target can move those, and then as scalars. */
function vectorPieces(l: Lowering, op: 'load.low' | 'store.low', type: MachineType, bytes: number) {
  const movesLow = (size: number): boolean => l.g.rules.has(op, type, [type], { bytes: size });
  const sizes = movesLow(8) ? [8, 4, 2, 1] : scalarSizes(l);
  return pieces(bytes, sizes).map(({ offset, size }) => ({
    offset,
    size,
    isLow: offset === 0 && movesLow(size),
    view: size * 8 === type.laneBits ? type : type.viewedAs(size * 8),
  }));
}

function loadVector(l: Lowering, type: MachineType, access: Access, bytes: number): Node {
  const { g } = l;
  if (bytes * 8 === type.bits) return loadPart(l, type, access);
  if (isSplittable(type)) {
    const { half } = type;
    const size = half.bits / 8;
    const low = loadVector(l, half, access, Math.min(bytes, size));
    return g.concat(
      low,
      bytes > size ? loadVector(l, half, accessAt(l, access, size), bytes - size) : g.undefined(half),
    );
  }
  let vector = g.undefined(type);
  for (const { offset, size, isLow, view } of vectorPieces(l, 'load.low', type, bytes)) {
    if (isLow) vector = loadPart(l, type, access, size, 'load.low');
    else {
      const scalar = loadPart(l, view.lane, accessAt(l, access, offset), size);
      vector = g.bitcast(g.op('insert', view, [g.bitcast(vector, view), scalar], { immediate: offset / size }), type);
    }
  }
  return vector;
}

function storeVector(l: Lowering, value: Node, access: Access, bytes: number): void {
  const { g } = l;
  const { type } = value;
  if (bytes * 8 === type.bits) storePart(l, value, access);
  else if (isSplittable(type)) {
    const size = type.half.bits / 8;
    storeVector(l, g.half(value, 0), access, Math.min(bytes, size));
    if (bytes > size) storeVector(l, g.half(value, 1), accessAt(l, access, size), bytes - size);
  } else {
    for (const { offset, size, isLow, view } of vectorPieces(l, 'store.low', type, bytes)) {
      if (isLow) storePart(l, value, access, size, 'store.low');
      else storePart(l, extractLane(g, g.bitcast(value, view), offset / size), accessAt(l, access, offset), size);
    }
  }
}

const MAX_INLINE_COPY = 256;

/** Whether `copyBytes` would be short. */
export function isShortCopy(bytes: number): boolean {
  return bytes <= MAX_INLINE_COPY;
}

export function copyBytes(l: Lowering, to: Access, from: Access, bytes: number): void {
  for (const { offset, size } of pieces(bytes, [16, ...scalarSizes(l)])) {
    const type = size === 16 ? mt.v2i64 : l.g.word;
    storePart(l, loadPart(l, type, accessAt(l, from, offset), size), accessAt(l, to, offset), size);
  }
}
