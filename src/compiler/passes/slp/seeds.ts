/** Finds the stores that packing starts from: those to adjacent addresses in one block. */
import { type Aliasing, accessedPointer, accessedType } from '../../analysis/aliasing';
import { isSimpleAccess } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { elementBits, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';

/** Scalar instructions, one for each lane of a vector. */
export type Lanes = readonly Instruction[];

/** Stores of one type at constant distances from the first, by that distance in bytes. */
interface Neighbours {
  readonly first: Instruction;
  readonly byOffset: Map<number, Instruction>;
}

const MIN_VECTOR_BITS = 128;
/** How many differently indexed parts of one object are followed at a time. */
const MAX_OPEN = 8;

export function isElementType(type: Type): boolean {
  if (type.kind === 'int') return type.bits >= 8 && type.bits <= 64 && (type.bits & (type.bits - 1)) === 0;
  return type.text === 'float' || type.text === 'double';
}

/** For each run of adjacent stores, the vectors that it fills, by rising address. */
export function findSeeds(block: Block, aliasing: Aliasing, vectorBits: number): Lanes[][] {
  const stores: Instruction[] = [];
  for (let next = block.first; next; next = next.next) {
    if (next.opcode === 'store' && isSimpleAccess(next) && isElementType(accessedType(next))) stores.push(next);
  }
  if (stores.length < 2) return [];
  return groupNeighbours(stores, aliasing)
    .flatMap(adjacentRuns)
    .map((run) => cutIntoVectors(run, vectorBits))
    .filter((vectors) => vectors.length > 0);
}

function groupNeighbours(stores: Lanes, aliasing: Aliasing): Neighbours[] {
  const all: Neighbours[] = [];
  const open = new Map<Value | undefined, Neighbours[]>();
  for (const store of stores) {
    const pointer = accessedPointer(store);
    const object = aliasing.objectsOf(pointer)?.[0];
    const groups = open.get(object) ?? [];
    const offsetIn = ({ first }: Neighbours) => Number(aliasing.distance(accessedPointer(first), pointer));
    const group = groups.find(
      (each) => accessedType(each.first) === accessedType(store) && Number.isSafeInteger(offsetIn(each)),
    );
    if (group && !group.byOffset.has(offsetIn(group))) group.byOffset.set(offsetIn(group), store);
    else {
      // A second store to one place starts afresh.
      all.push({ first: store, byOffset: new Map([[0, store]]) });
      open.set(object, all.slice(-1).concat(groups.slice(0, MAX_OPEN - 1)));
    }
  }
  return all;
}

function adjacentRuns({ first, byOffset }: Neighbours): Lanes[] {
  const bytes = elementBits(accessedType(first)) / 8;
  const runs: Lanes[] = [];
  for (const start of byOffset.keys()) {
    if (byOffset.has(start - bytes)) continue;
    const run: Instruction[] = [];
    for (let store = byOffset.get(start); store; store = byOffset.get(start + run.length * bytes)) run.push(store);
    runs.push(run);
  }
  return runs;
}

function cutIntoVectors(run: Lanes, vectorBits: number): Lanes[] {
  const vectors: Lanes[] = [];
  let taken = 0;
  for (let bits = vectorBits; bits >= MIN_VECTOR_BITS; bits /= 2) {
    const count = bits / elementBits(accessedType(run[0]));
    for (; taken + count <= run.length; taken += count) vectors.push(run.slice(taken, taken + count));
  }
  return vectors;
}
