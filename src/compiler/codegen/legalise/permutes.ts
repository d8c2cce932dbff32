/**
 * The intrinsics that move lanes within and between scalable vectors. On fixed vectors they have become shuffles.
 * What no register instruction does goes through the stack.
 */

import { isUndefined, signedValue, uniformInt } from '../../ir/constants';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag } from '../../ir/opcodes';
import { intType, isScalable, type StructType, type Type, type VectorType, vectorType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { type MachineType, MIN_VECTOR_BITS } from '../machine-types';
import { leastVscale } from '../target';
import { advance } from './addresses';
import type { GenericBuilder } from './builder';
import { isLaneWidth, type Parts } from './forms';
import type { Lowering } from './lowering';
import { toLanes, toMask } from './masks';
import { type Access, accessAt, loadValue, storeValue } from './memory';
import { lanesBefore } from './positions';
import { inPairs, resizeLanes } from './resize';
import { needsScalarising } from './scalarising';
import { loadMembers, MAX_MEMBERS, storeMembers } from './structures';

const bytesOf = (parts: Parts): number => (parts.length * parts[0].type.bits) / 8;

/** `bytes` is times `vscale`. */
function temporary(l: Lowering, bytes: number): Access {
  return { pointer: l.slotAddress(l.machine.newSlot(Math.ceil(bytes / 16) * 16, 16, true)), align: 1 };
}

function spill(l: Lowering, type: Type, parts: Parts): Access {
  const place = temporary(l, l.layout.storeSize(type));
  storeValue(l, type, parts, place);
  return place;
}

/** The vector that is exactly these registers. */
function registersType(parts: Parts): VectorType {
  const { lanes, laneBits } = parts[0].type;
  return vectorType(intType(laneBits), parts.length * lanes, true);
}

function loadRegisters(l: Lowering, pointer: Node, like: Parts): Parts {
  return regroup(l.g, loadValue(l, registersType(like), { pointer, align: 1 }), like[0].type);
}

/** Writes whole registers to the stack, and gives their address. */
function storeRegisters(l: Lowering, parts: Parts): Node {
  const type = registersType(parts);
  return spill(l, type, asType(l, parts, type)).pointer;
}

const regroup = (g: GenericBuilder, parts: Parts, type: MachineType): Parts =>
  resizeLanes(g, parts, parts.length * parts[0].type.lanes, type);

const asType = (l: Lowering, parts: Parts, type: Type): Parts => regroup(l.g, parts, l.partTypes(type)[0]);

/** Runs a permute that only data registers have on predicates too. */
function onData(g: GenericBuilder, parts: Parts, permute: (parts: Parts) => Parts): Parts {
  if (!parts[0].type.isPredicate) return permute(parts);
  return permute(parts.map((part) => toLanes(g, part))).map((part) => toMask(g, part));
}

export function lowerReverse({ args: [vector] }: Instruction, l: Lowering): Parts {
  return l
    .canonical(vector)
    .map((part) => (part.op === 'reverse' ? part.inputs[0] : l.g.unary('reverse', part)))
    .reverse();
}

/** Joins `a` and `b`, and takes a vector that starts `count` lanes into `a`, or `count` lanes before its end. */
function splice(l: Lowering, a: Value, b: Value, count: Node, isFromEnd: boolean): Parts {
  const { g } = l;
  return onData(g, l.canonical(a).concat(l.canonical(b)), (joined) => {
    const size = joined.length / 2;
    const { type } = joined[0];
    if (size > 1 && (count.constant === undefined || count.constant > type.lanes)) {
      const start = storeRegisters(l, joined);
      const bytes = g.binary('mul', count, type.laneBits / 8);
      const end = (): Node => advance(g, start, bytesOf(joined) / 2);
      const pointer = isFromEnd ? g.binary('sub', end(), bytes) : g.binary('add', start, bytes);
      return loadRegisters(l, pointer, joined.slice(size));
    }
    const first = lanesBefore(g, type, 0, count);
    const kept = isFromEnd ? g.unary('reverse', first) : g.not(first);
    const window = joined.slice(isFromEnd ? size - 1 : 0);
    return window.slice(0, size).map((part, index) => g.op('splice', type, [kept, part, window[index + 1]]));
  });
}

export function lowerSplice({ args: [a, b, count] }: Instruction, isFromEnd: boolean, l: Lowering): Parts {
  return splice(l, a, b, l.index(count, false), isFromEnd);
}

/** Before LLVM 22, a negative count meant from the end. */
export function lowerSignedSplice({ args: [a, b, offset] }: Instruction, l: Lowering): Parts {
  const constant = uniformInt(offset);
  if (!constant) throw needsScalarising;
  const count = signedValue(constant);
  return splice(l, a, b, l.g.constant(l.g.pointer, count < 0n ? -count : count), count < 0n);
}

function zip(g: GenericBuilder, members: readonly Parts[]): Parts {
  if (members.length === 1) return members[0];
  const everyOther = (parity: number): Parts[] => members.filter((_, member) => member % 2 === parity);
  const [even, odd] = [zip(g, everyOther(0)), zip(g, everyOther(1))];
  return even.flatMap((part, index) => [g.binary('zip.low', part, odd[index]), g.binary('zip.high', part, odd[index])]);
}

function unzip(g: GenericBuilder, parts: Parts, count: number): Parts[] {
  if (count === 1) return [parts];
  const pick = (op: Operation): Parts => inPairs(parts, (low, high) => g.binary(op, low, high as Node));
  const [even, odd] = [unzip(g, pick('unzip.even'), count / 2), unzip(g, pick('unzip.odd'), count / 2)];
  return even.flatMap((member, index) => [member, odd[index]]);
}

/** The `count` members that take turns in registers like these at `pointer`, member after member. */
const loadInTurns = (g: GenericBuilder, pointer: Node, like: Parts, count: number): Parts =>
  loadMembers(g, pointer, like.slice(0, like.length / count), count).flat();

const isPowerOfTwo = (count: number): boolean => (count & (count - 1)) === 0;

/** Whether its registers hold it just as memory does. */
const fillsRegisters = (l: Lowering, type: Type): boolean =>
  isLaneWidth(l.bitsOf(type)) && l.partTypes(type)[0].laneBits === l.bitsOf(type);

export function lowerInterleave(call: Instruction, l: Lowering): Parts {
  // The store that follows does the interleaving.
  if (isStoredInterleave(call, l)) return [];
  const { g } = l;
  const members = call.args.map((member) => l.canonical(member));
  if (isPowerOfTwo(members.length)) return asType(l, zip(g, members), call.type);
  if (members.length > MAX_MEMBERS) throw needsScalarising;
  return onData(g, members.flat(), (parts) => {
    const { pointer } = temporary(l, bytesOf(parts));
    const size = members[0].length;
    const data = members.map((_, index) => parts.slice(index * size, (index + 1) * size));
    storeMembers(g, pointer, data);
    return loadRegisters(l, pointer, parts);
  });
}

/** Whether `call` interleaves whole registers only to store them, which one instruction does. */
export function isStoredInterleave(call: Value, l: Lowering): call is Instruction & { readonly opcode: 'call' } {
  if (call.kind !== 'instruction' || !intrinsicName(call)?.startsWith('vector.interleave') || !call.hasOneUse)
    return false;
  const [store] = call.users();
  return (
    store.opcode === 'store' &&
    !store.has(Flag.volatile) &&
    call.args.length <= MAX_MEMBERS &&
    fillsRegisters(l, call.args[0].type)
  );
}

export function storeInterleaved(call: Instruction, pointer: Node, l: Lowering): void {
  const members = call.args.map((member) => l.parts(member));
  storeMembers(l.g, pointer, members);
}

export function lowerDeinterleave({ args: [vector], type }: Instruction, l: Lowering): Parts {
  const { g } = l;
  const { fields } = type as StructType;
  const count = fields.length;
  const parts = asType(l, l.parts(vector), fields[0]);
  const load = asOpcode(vector, 'load');
  const [loaded] = l.parts(vector);
  const isFresh = load?.hasOneUse && !load.has(Flag.volatile) && loaded.block === g.block && loaded.epoch === g.epoch;
  if (isFresh && count <= MAX_MEMBERS && fillsRegisters(l, fields[0]))
    return loadInTurns(g, l.node(load.operands[0]), parts, count);
  if (isPowerOfTwo(count)) return unzip(g, parts, count).flat();
  if (count > MAX_MEMBERS) throw needsScalarising;
  return onData(g, parts, (data) => loadInTurns(g, storeRegisters(l, data), data, count));
}

/** Whether a fixed vector is laid out as the start of the scalable one's first register. */
const isLowPart = (l: Lowering, fixed: Type, whole: Type, lane: number): boolean =>
  lane === 0 &&
  leastVscale(l.target) === 1 &&
  fillsRegisters(l, whole) &&
  l.partTypes(fixed).length === 1 &&
  [fixed, whole].every((type) => l.partTypes(type)[0].bits === MIN_VECTOR_BITS);

/** Stores a scalable vector, and gives its place and that of its lane number `lane`. */
function spillToLane(l: Lowering, vector: Value, lane: number): [whole: Access, lane: Access] {
  const bits = l.bitsOf(vector.type);
  if (!isLaneWidth(bits)) throw needsScalarising;
  const place = spill(l, vector.type, l.parts(vector));
  return [place, accessAt(l, place, (lane * bits) / 8)];
}

/** The parts of a scalable vector, cut no coarser than those of `piece`, so that one may be taken from the other. */
function cutLike(l: Lowering, vector: Value, piece: Type): Parts {
  const parts = l.canonical(vector);
  const [type] = l.partTypes(piece);
  return type.lanes < parts[0].type.lanes ? regroup(l.g, parts, type) : parts;
}

export function lowerSubvector({ args: [vector, index], type }: Instruction, l: Lowering): Parts {
  const lane = Number(uniformInt(index)?.bits);
  const { scalable, lanes } = type as VectorType;
  if (scalable) {
    const parts = cutLike(l, vector, type);
    const perPart = parts[0].type.lanes;
    return asType(l, parts.slice(lane / perPart, (lane + lanes) / perPart), type);
  }
  if (isLowPart(l, type, vector.type, lane)) return [l.g.bitcast(l.node(vector), l.partTypes(type)[0])];
  return loadValue(l, type, spillToLane(l, vector, lane)[1]);
}

export function lowerWithSubvector({ args: [vector, piece, index], type }: Instruction, l: Lowering): Parts {
  const { g } = l;
  const lane = Number(uniformInt(index)?.bits);
  const count = (piece.type as VectorType).lanes;
  if (isScalable(piece.type)) {
    const whole = cutLike(l, vector, piece.type);
    const part = whole[0].type;
    const inserted = regroup(g, l.parts(piece), part);
    return asType(l, whole.toSpliced(lane / part.lanes, inserted.length, ...inserted), type);
  }
  if (isLowPart(l, piece.type, type, lane)) {
    const parts = l.parts(vector);
    const low = g.bitcast(l.node(piece), parts[0].type);
    const mask = lanesBefore(g, low.type, 0, g.constant(g.pointer, count));
    return parts.with(0, isUndefined(vector) ? low : g.pick(mask, low, parts[0]));
  }
  const [whole, place] = spillToLane(l, vector, lane);
  storeValue(l, piece.type, l.parts(piece), place);
  return loadValue(l, type, whole);
}

export function lowerScalableBitcast({ operands: [source], type }: Instruction, l: Lowering): Parts {
  const parts = l.canonical(source);
  const types = l.partTypes(type);
  const isAlike = l.bitsOf(source.type) === l.bitsOf(type);
  const linesUp = fillsRegisters(l, source.type) && fillsRegisters(l, type) && types.length === parts.length;
  if (isAlike || linesUp) return parts.map((part) => l.g.bitcast(part, types[0]));
  return loadValue(l, type, spill(l, source.type, parts));
}
