/** Moving lanes within and between scalable vectors. What no register instruction does goes through the stack. */

import { isUndefined, signedValue, uniformInt } from '../../../ir/constants';
import { intrinsicName } from '../../../ir/intrinsics';
import { range } from '../../../ir/lists';
import { Flag } from '../../../ir/opcodes';
import { intType, isScalable, type StructType, type Type, type VectorType, vectorType } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import type { Node } from '../../generic/node';
import type { Operation } from '../../generic/operations';
import { mt } from '../../machine-types';
import type { GenericBuilder } from '../builder';
import type { Lowering, Parts } from '../lowering';
import { loadValue, storeValue } from '../memory';
import {
  asType,
  elementBitsOf,
  isNonZero,
  isPredicate,
  lanesBefore,
  lanesOf,
  lanesPerPart,
  maskToInts,
  regroup,
} from './forms';
import { advance, hasByteLanes, isStorable, loadParts, storeParts } from './memory';
import { Scalable } from './operations';

/** `bytes` is times `vscale`. */
const temporary = (l: Lowering, bytes: number): Node =>
  l.slotAddress(l.machine.newSlot(Math.ceil(bytes / 16) * 16, 16, true));

/** Runs a permute that only data registers have on predicates too. */
function onData(g: GenericBuilder, parts: Parts, permute: (parts: Parts) => Parts): Parts {
  if (!isPredicate(parts[0])) return permute(parts);
  return permute(parts.map((part) => maskToInts(g, part, 1))).map((part) => isNonZero(g, part));
}

/** Writes whole registers to the stack, and gives their address. */
function storeRegisters(l: Lowering, parts: Parts): Node {
  const pointer = temporary(l, 16 * parts.length);
  storeParts(l.g, registersType(parts[0], parts.length), parts, { pointer });
  return pointer;
}

function loadRegisters(g: GenericBuilder, pointer: Node, like: Node, count: number): Parts {
  return loadParts(g, registersType(like, count), { pointer }).map((part) => g.bitcast(part, like.type));
}

function registersType(part: Node, count: number): VectorType {
  const { lanes, laneBits } = part.type;
  return vectorType(intType(laneBits), count * lanes, true);
}

export function lowerReverse({ args: [vector] }: Instruction, l: Lowering): Parts {
  return l
    .parts(vector)
    .map((part) => (part.op === Scalable.reverse ? part.inputs[0] : l.g.unary(Scalable.reverse, part)))
    .reverse();
}

/** Joins `a` and `b`, and takes a vector that starts `count` lanes into `a`, or `count` lanes before its end. */
function splice(l: Lowering, a: Value, b: Value, count: Node, isFromEnd: boolean): Parts {
  const { g } = l;
  return onData(g, l.parts(a).concat(l.parts(b)), (joined) => {
    const size = joined.length / 2;
    const lanes = lanesOf(joined[0]);
    if (size > 1 && (count.constant === undefined || count.constant > lanes)) {
      const start = storeRegisters(l, joined);
      const bytes = g.binary('mul', count, 16 / lanes);
      const pointer = isFromEnd ? g.binary('sub', advance(g, start, 16 * size), bytes) : g.binary('add', start, bytes);
      return loadRegisters(g, pointer, joined[0], size);
    }
    const first = lanesBefore(g, lanes, 0, count);
    const kept = isFromEnd ? g.unary(Scalable.reverse, first) : g.not(first);
    const window = joined.slice(isFromEnd ? size - 1 : 0);
    return window
      .slice(0, size)
      .map((part, index) => g.op(Scalable.splice, part.type, [kept, part, window[index + 1]]));
  });
}

export function lowerSplice({ args: [a, b, count] }: Instruction, isFromEnd: boolean, l: Lowering): Parts {
  return splice(l, a, b, l.index(count, false), isFromEnd);
}

/** Before LLVM 22, a negative count meant from the end. */
export function lowerSignedSplice({ args: [a, b, offset] }: Instruction, l: Lowering): Parts | undefined {
  const constant = uniformInt(offset);
  if (!constant) return undefined;
  const count = signedValue(constant);
  return splice(l, a, b, l.g.constant(mt.i64, count < 0n ? -count : count), count < 0n);
}

function zip(g: GenericBuilder, members: readonly Parts[]): Parts {
  if (members.length === 1) return members[0];
  const [even, odd] = [0, 1].map((parity) =>
    zip(
      g,
      members.filter((_, member) => member % 2 === parity),
    ),
  );
  return even.flatMap((part, index) => [Scalable.zipLow, Scalable.zipHigh].map((op) => g.binary(op, part, odd[index])));
}

function unzip(g: GenericBuilder, parts: Parts, count: number): Parts[] {
  if (count === 1) return [parts];
  const pick = (op: Operation): Parts =>
    parts.flatMap((part, index) => (index % 2 === 0 ? [g.binary(op, part, parts[index + 1])] : []));
  const [even, odd] = [Scalable.even, Scalable.odd].map((op) => unzip(g, pick(op), count / 2));
  return even.flatMap((member, index) => [member, odd[index]]);
}

/** The members of `groups` times `count` registers at `pointer`, member after member. */
function loadMembers(g: GenericBuilder, pointer: Node, like: Node, count: number, groups: number): Parts {
  const loads = range(groups).map((group) =>
    g.effect(Scalable.loadMembers, mt.void, [advance(g, pointer, 16 * count * group)], {
      immediate: count,
      bytes: 16 / lanesOf(like),
    }),
  );
  return range(count).flatMap((immediate) =>
    loads.map((load) => g.append(Scalable.member, like.type, [load], { immediate })),
  );
}

function storeMembers(g: GenericBuilder, pointer: Node, members: readonly Parts[]): void {
  members[0].forEach((first, group) => {
    const address = advance(g, pointer, 16 * members.length * group);
    g.effect(Scalable.storeMembers, mt.void, [address, ...members.map((member) => member[group])], {
      bytes: 16 / lanesOf(first),
    });
  });
}

const MAX_MEMBERS = 4;
const isPowerOfTwo = (count: number): boolean => (count & (count - 1)) === 0;
const fillsRegisters = (type: Type): boolean =>
  hasByteLanes(type) && lanesPerPart(type as VectorType) * elementBitsOf(type) === 128;

const chunks = (parts: Parts, count: number): Parts[] =>
  range(count).map((index) => parts.slice((index * parts.length) / count, ((index + 1) * parts.length) / count));

export function lowerInterleave({ args, type }: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  const members = args.map((member) => l.parts(member));
  if (isPowerOfTwo(args.length)) return asType(g, zip(g, members), type);
  if (args.length > MAX_MEMBERS) return undefined;
  return onData(g, members.flat(), (parts) => {
    const pointer = temporary(l, 16 * parts.length);
    storeMembers(g, pointer, chunks(parts, args.length));
    return loadRegisters(g, pointer, parts[0], parts.length);
  });
}

/** Whether `call` interleaves whole registers only to store them, which one instruction does. */
export function isStoredInterleave(call: Value): call is Instruction {
  if (call.kind !== 'instruction' || !intrinsicName(call)?.startsWith('vector.interleave') || !call.hasOneUse)
    return false;
  const [store] = call.users();
  return (
    store.opcode === 'store' &&
    !store.has(Flag.volatile) &&
    call.args.length <= MAX_MEMBERS &&
    fillsRegisters(call.args[0].type)
  );
}

export function storeInterleaved(call: Instruction, pointer: Value, l: Lowering): Parts {
  storeMembers(
    l.g,
    l.node(pointer),
    call.args.map((member) => l.parts(member)),
  );
  return [];
}

export function lowerDeinterleave({ args: [vector], type }: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  const { fields } = type as StructType;
  const count = fields.length;
  const parts = regroup(g, l.parts(vector), lanesPerPart(fields[0] as VectorType));
  const load = asOpcode(vector, 'load');
  const isFresh =
    load?.hasOneUse && !load.has(Flag.volatile) && parts[0].block === g.block && parts[0].epoch === g.epoch;
  if (isFresh && count <= MAX_MEMBERS && fillsRegisters(fields[0])) {
    return loadMembers(g, l.node(load.operands[0]), parts[0], count, parts.length / count);
  }
  if (isPowerOfTwo(count)) return unzip(g, parts, count).flatMap((member) => asType(g, member, fields[0]));
  if (count > MAX_MEMBERS) return undefined;
  return onData(g, parts, (data) => loadMembers(g, storeRegisters(l, data), data[0], count, data.length / count));
}

/** Where a fixed vector that starts at `lane` is, in the stored scalable vector at `pointer`. */
const fixedPlace = (g: GenericBuilder, pointer: Node, type: Type, lane: number) => ({
  pointer: g.binary('add', pointer, (lane * elementBitsOf(type)) / 8),
  align: 1,
});

function spill(l: Lowering, value: Value): Node {
  const pointer = temporary(l, l.layout.storeSize(value.type));
  storeParts(l.g, value.type, l.parts(value), { pointer });
  return pointer;
}

/** Whether a fixed vector is laid out as the start of the scalable one's first register. */
const isLowPart = (l: Lowering, fixed: Type, whole: Type, lane: number): boolean =>
  lane === 0 && fillsRegisters(whole) && l.partTypes(fixed).length === 1;

export function lowerSubvector({ args: [vector, index], type }: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  const lane = Number(uniformInt(index)?.bits);
  const wanted = type as VectorType;
  if (wanted.scalable) {
    const lanes = Math.min(lanesPerPart(wanted), lanesOf(l.parts(vector)[0]));
    return asType(g, regroup(g, l.parts(vector), lanes).slice(lane / lanes, (lane + wanted.lanes) / lanes), type);
  }
  if (isLowPart(l, type, vector.type, lane)) return [g.bitcast(l.node(vector), l.partTypes(type)[0])];
  return hasByteLanes(type) ? loadValue(l, type, fixedPlace(g, spill(l, vector), type, lane)) : undefined;
}

export function lowerWithSubvector(
  { args: [vector, piece, index], type }: Instruction,
  l: Lowering,
): Parts | undefined {
  const { g } = l;
  const lane = Number(uniformInt(index)?.bits);
  const parts = l.parts(vector);
  const count = (piece.type as VectorType).lanes;
  if (isScalable(piece.type)) {
    const lanes = Math.min(lanesOf(parts[0]), lanesOf(l.node(piece)));
    const [whole, inserted] = [parts, l.parts(piece)].map((side) => regroup(g, side, lanes));
    return asType(g, whole.slice(0, lane / lanes).concat(inserted, whole.slice((lane + count) / lanes)), type);
  }
  if (isLowPart(l, piece.type, type, lane)) {
    const low = g.bitcast(l.node(piece), parts[0].type);
    const mask = lanesBefore(g, lanesOf(low), 0, g.constant(mt.i64, count));
    return parts.with(0, isUndefined(vector) ? low : g.pick(mask, low, parts[0]));
  }
  if (!hasByteLanes(type)) return undefined;
  const pointer = spill(l, vector);
  storeValue(l, piece.type, l.parts(piece), fixedPlace(g, pointer, type, lane));
  return loadParts(g, type, { pointer });
}

export function lowerBitcast({ operands: [source], type }: Instruction, l: Lowering): Parts | undefined {
  const linesUp =
    elementBitsOf(source.type) === elementBitsOf(type) || (fillsRegisters(source.type) && fillsRegisters(type));
  const [part] = l.partTypes(type);
  if (linesUp) return l.parts(source).map((piece) => l.g.bitcast(piece, part));
  return isStorable(source.type) && isStorable(type) ? loadParts(l.g, type, { pointer: spill(l, source) }) : undefined;
}
