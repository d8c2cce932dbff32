/**
 * Vectors whose lanes take turns in memory, on a target that sorts them as it loads and stores.
 *
 *   %all = load <12 x i32>, ptr %p
 *   %y = shufflevector %all, poison, <1, 4, 7, 10>    =>    member 1 of load.members %p
 */
import { range } from '../../ir/lists';
import { Flag } from '../../ir/opcodes';
import { laneCount, type Type } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { mt } from '../machine-types';
import { isIdentityMask, type Mask } from '../select/shuffle-masks';
import { advance } from './addresses';
import type { GenericBuilder } from './builder';
import { isPlainVector, type Parts } from './forms';
import { matchExtendedField } from './idioms';
import type { Lowering } from './lowering';
import { shuffleParts } from './shuffles';

export const MAX_MEMBERS = 4;
/** The most members first: every fourth lane is also every second of every second. */
const COUNTS = [4, 3, 2];

/** The vectors of a load that gives `immediate` of them. */
export const loadedMembers = (g: GenericBuilder, load: Node): Node[] =>
  range(load.immediate).map((immediate) => g.append('member', load.type, [load], { immediate }));

/** Each register's worth of the members has a run of memory to itself. */
function addressOfRun(g: GenericBuilder, pointer: Node, like: Node, bytes: number): Node {
  return like.type.isScalable ? advance(g, pointer, bytes) : g.binary('add', pointer, bytes);
}

/** Gives the parts of each of `count` members, which are like `like`. `bytes` of each register are used. */
export function loadMembers(
  g: GenericBuilder,
  pointer: Node,
  like: Parts,
  count: number,
  bytes = like[0].type.bits / 8,
): Parts[] {
  const runs = like.map((part, run) => {
    const address = addressOfRun(g, pointer, part, bytes * count * run);
    return loadedMembers(g, g.effect('load.members', part.type, [address], { immediate: count, bytes }));
  });
  return range(count).map((member) => runs.map((run) => run[member]));
}

export function storeMembers(
  g: GenericBuilder,
  pointer: Node,
  members: readonly Parts[],
  bytes = members[0][0].type.bits / 8,
): void {
  members[0].forEach((part, run) => {
    const address = addressOfRun(g, pointer, part, bytes * members.length * run);
    g.effect('store.members', mt.void, [...members.map((member) => member[run]), address], { bytes });
  });
}

/** How many bytes of each register a fixed vector fills as `count` members, if the target can move it so. */
function bytesPerMember(l: Lowering, op: Operation, type: Type, count: number): number | undefined {
  const lanes = laneCount(type) / count;
  if (!isPlainVector(type) || !Number.isInteger(lanes) || lanes < 2 || !l.g.rules.knows(op, l.partTypes(type)[0]))
    return undefined;
  const bytes = (lanes * l.bitsOf(type)) / 8;
  return bytes === 8 ? 8 : bytes % 16 === 0 ? 16 : undefined;
}

/** The member that all these lanes of a vector of `count` members belong to. */
function memberOf(lanes: Mask, count: number): number | undefined {
  const member = (lanes.find((lane) => lane >= 0) ?? 0) % count;
  return lanes.every((lane) => lane < 0 || lane % count === member) ? member : undefined;
}

const lanesOfMember = (mask: Mask, count: number, member: number): Mask =>
  mask.filter((_, lane) => lane % count === member);

/** Whether `user` only takes a member of `load`, or reorders the members of each structure to store them. */
function wantsMembers(user: Instruction, load: Instruction, count: number): boolean {
  const { opcode, operands, indices } = user;
  const total = laneCount(load.type);
  if (opcode !== 'shufflevector' || operands[0] !== load || indices.some((lane) => lane >= total)) return false;
  // A member that is extended to the size of a structure is already in its place.
  if (count * indices.length === total)
    return memberOf(indices, count) !== undefined && !user.hasUser((next) => matchExtendedField(next) !== undefined);
  const isStored = !user.hasUser((next) => next.opcode !== 'store');
  return (
    count === 3 &&
    isStored &&
    range(count).every((member) => isMember(lanesOfMember(indices, count, member), count, total))
  );
}

const isMember = (lanes: Mask, count: number, total: number): boolean =>
  count * lanes.length === total &&
  memberOf(lanes, count) !== undefined &&
  isIdentityMask(lanes.map((lane) => Math.floor(lane / count)));

const sortedLoads = new WeakMap<Parts, readonly Parts[]>();

/** Loads the members too, if they are all that is wanted. The plain load that gave `parts` then goes unused. */
export function sortLoad(load: Instruction, parts: Parts, l: Lowering): void {
  if (load.has(Flag.volatile) || !l.g.rules.knows('load.members', parts[0].type)) return;
  for (const count of COUNTS) {
    const bytes = bytesPerMember(l, 'load.members', load.type, count);
    if (!bytes || !load.firstUse || load.hasUser((user) => !wantsMembers(user, load, count))) continue;
    const like = parts.slice(0, Math.ceil(parts.length / count));
    sortedLoads.set(parts, loadMembers(l.g, l.node(load.operands[0]), like, count, bytes));
    return;
  }
}

/** These lanes of `vector`, if they come from one member that was loaded. */
export function fromLoadedMember(vector: Value, lanes: Mask, l: Lowering): Parts | undefined {
  const members = asOpcode(vector, 'load') && sortedLoads.get(l.parts(vector));
  const member = members && memberOf(lanes, members.length);
  if (!members || member === undefined) return undefined;
  const within = lanes.map((lane) => Math.floor(lane / members.length));
  return shuffleParts(l, members[member], members[member], laneCount(vector.type) / members.length, within);
}

const MAX_SHUFFLES = 4;

/** These lanes of `vector`, if behind its shuffles they lie in a row and start a register or its upper half. */
function inRow(vector: Value, lanes: Mask, l: Lowering, depth = 0): Parts | undefined {
  const shuffle = depth < MAX_SHUFFLES ? asOpcode(vector, 'shufflevector') : undefined;
  if (shuffle) {
    const size = laneCount(shuffle.operands[0].type);
    const sources = lanes.map((lane) => (lane < 0 ? -1 : shuffle.indices[lane]));
    const side = sources.some((lane) => lane >= size) ? 1 : 0;
    const isOneSided = sources.every((lane) => lane < 0 || Math.floor(lane / size) === side);
    const deeper =
      isOneSided &&
      inRow(
        shuffle.operands[side],
        sources.map((lane) => lane % size),
        l,
        depth + 1,
      );
    if (deeper) return deeper;
  }
  const loaded = fromLoadedMember(vector, lanes, l);
  const [first] = lanes;
  if (loaded || first % lanes.length !== 0 || lanes.some((lane, at) => lane !== first + at)) return loaded;
  const parts = l.parts(vector);
  return shuffleParts(l, parts, parts, laneCount(vector.type), lanes);
}

/** Stores a shuffle that only makes vectors take turns. Gives false for any other store. */
export function storeSorted(store: Instruction, l: Lowering): boolean {
  const [value, pointer] = store.operands;
  if (!asOpcode(value, 'shufflevector')?.hasOneUse || store.has(Flag.volatile)) return false;
  const all = range(laneCount(value.type));
  return COUNTS.some((count) => {
    const bytes = bytesPerMember(l, 'store.members', value.type, count);
    const members = bytes ? range(count).map((member) => inRow(value, lanesOfMember(all, count, member), l)) : [];
    if (!bytes || !members.every((member) => member !== undefined)) return false;
    storeMembers(l.g, l.node(pointer), members, bytes);
    return true;
  });
}
