/**
 * Cuts in two the store of a vector whose halves the loop loads back one at a time. Each half is then a cell.
 *
 *   for (…) { x = m[0..3]; y = m[4..7]; …; m[0..7] = concat(p, q); }   =>   m[0..3] = p; m[4..7] = q;
 */
import { accessedPointer } from '../../analysis/aliasing';
import { alignmentAtOffset } from '../../analysis/dereferenceable';
import type { Evolution } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { isSimpleAccess } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { Flag } from '../../ir/opcodes';
import { asOpcode, type Instruction } from '../../ir/values';
import { readPart } from '../mem2reg/reinterpret';
import { isWholeBytes } from '../simplify/memory';

export interface JoinedStore {
  readonly store: Instruction;
  /** Of its lower half. */
  readonly load: Instruction;
}

const MAX_WRITES = 16;

export function findJoinedStores(loop: Loop, evolution: Evolution): JoinedStore[] {
  const invariance = evolution.invarianceIn(loop);
  if (invariance.writes.length > MAX_WRITES) return [];
  const { layout } = evolution.fn.module;
  return invariance.writes.flatMap((store) => {
    const joined = isSimpleAccess(store) ? asOpcode(store.operands[0], 'shufflevector') : undefined;
    if (!joined || !isWholeBytes(joined.type, layout) || !invariance.isInvariant(accessedPointer(store))) return [];
    const load = instructionsIn(loop.blocks).find(
      (each) =>
        each.opcode === 'load' &&
        each.type.kind === 'vector' &&
        isWholeBytes(each.type, layout) &&
        2 * layout.storeSize(each.type) === layout.storeSize(joined.type) &&
        evolution.aliasing.distance(accessedPointer(each), accessedPointer(store)) === 0n,
    );
    return load ? { store, load } : [];
  });
}

export function splitStore({ store, load: { type } }: JoinedStore): void {
  const b = Builder.before(store);
  const [value, pointer] = store.operands;
  for (const offset of [0, b.fn.module.layout.storeSize(type)]) {
    const half = b.store(
      readPart(value, offset, type, b),
      b.offset(pointer, offset, Flag.inbounds),
      alignmentAtOffset(store.align, offset),
    );
    half.metadata = store.metadata;
  }
  store.erase();
}
