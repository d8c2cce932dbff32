/** Keeps a memory cell in a register while a loop runs: one load before it, and one store at each exit. */

import { accessedLocation, accessedPointer, accessedType, underlyingObjects } from '../../analysis/aliasing';
import { isDereferenceable } from '../../analysis/dereferenceable';
import type { Evolution } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { dropGuardedFacts, isSimpleAccess, mayReadMemory, mayWriteMemory } from '../../ir/effects';
import { type Block, instructionsIn } from '../../ir/function';
import { mention } from '../../ir/printer';
import { elementBits, elementOf, isAggregate, laneCount } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { type LoopForm, type Obstacle, SsaUpdater } from '../loops';
import { strictAliasingNote } from '../loops/strict-aliasing';
import { suggestNoalias } from '../loops/suggest-noalias';
import type { PassContext } from '../pass';

/** Loads and stores of one type at one invariant address, and nothing else in the loop can touch it. */
export interface Cell {
  /** The store that shows that the cell may be written. */
  readonly store: Instruction;
  /** In program order. */
  readonly accesses: readonly Instruction[];
  /** The loads and stores that a test before the loop must show to miss it. */
  readonly rivals: readonly Instruction[];
}

/** Each candidate is compared with every access, so larger loops are left alone. */
const MAX_ACCESSES = 256;

export const promotionCounters = { cellsPromoted: 'Memory cells kept in a register during a loop.' };

export const promotionRemarkCodes = {
  promoted: 'A memory cell is loaded before the loop and stored after it.',
  'cell-aliased': 'Something else in the loop may touch a cell, which therefore stays in memory or needs a test.',
  'cell-conditional': 'A cell stays in memory, because the loop may never write it.',
};

/** Finds the cells to promote, and makes the remarks. `canTest` says whether a cell may have its rivals. */
export function planPromotion(
  loop: Loop,
  evolution: Evolution,
  { remarks, count }: PassContext,
  canTest?: (cell: Cell) => boolean,
): Cell[] {
  const cells = findCells(loop, evolution, canTest, ({ at, code, message }, store) => {
    if (evolution.loops.loopOf(store.block) === loop) remarks.missed(at, code, message, suggestNoalias(store, at));
  });
  count('cellsPromoted', cells.length);
  for (const { store, accesses, rivals } of cells) {
    const message = `The value at ${mention(accessedPointer(store))} stays in a register until the loop ends.`;
    remarks.applied(store, 'promoted', message + strictAliasingNote(loop, evolution, accesses));
    if (rivals.length === 0) continue;
    const proviso = `That is so only if a test before the loop shows that this ${rivals[0].opcode} never touches it.`;
    remarks.missed(rivals[0], 'cell-aliased', `${message} ${proviso}`, suggestNoalias(store, rivals[0]));
  }
  return cells;
}

function findCells(
  loop: Loop,
  evolution: Evolution,
  canTest: ((cell: Cell) => boolean) | undefined,
  refuse: (obstacle: Obstacle, other: Instruction) => void,
): Cell[] {
  const { aliasing } = evolution;
  const invariance = evolution.invarianceIn(loop);
  const isCandidate = (write: Instruction) => isSimpleAccess(write) && invariance.isInvariant(accessedPointer(write));
  if (!invariance.writes.some(isCandidate) || loop.exitBlocks().length === 0) return [];
  const candidates = new Set(invariance.writes.filter(isCandidate));
  const touching = instructionsIn(loop.blocks).filter(
    (instruction) => mayReadMemory(instruction) || mayWriteMemory(instruction),
  );
  if (touching.length > MAX_ACCESSES) return [];

  const cells: Cell[] = [];
  for (const first of candidates) {
    const location = accessedLocation(first);
    const isSame = (other: Instruction) =>
      isSimpleAccess(other) &&
      accessedType(other) === accessedType(first) &&
      aliasing.alias(accessedLocation(other), location) === 'must';
    const accesses = touching.filter(isSame);
    // The type and scopes of one access say nothing of the cell in a run of the loop that skips that access.
    const witnesses = accesses.some(({ metadata }) => metadata.length > 0)
      ? accesses.map(accessedLocation)
      : [location];
    const isRelated = (other: Instruction) =>
      witnesses.some((each) => aliasing.mayRead(other, each, loop) || aliasing.mayWrite(other, each, loop));
    for (const access of accesses) candidates.delete(access);
    const stores = accesses.filter((access) => access.opcode === 'store');
    const store = stores.find(
      (one) => isCandidate(one) && (invariance.isCertainToRun(one) || isOwnStack(one, evolution)),
    );
    const isRival = (access: Instruction) => !accesses.includes(access) && isRelated(access);
    const rival = touching.find(isRival);
    const rivals = rival && store && canTest && isSimpleAccess(rival) ? touching.filter(isRival) : [];
    const isTested =
      store && rivals.length > 0 && rivals.every(isSimpleAccess) && canTest?.({ store, accesses, rivals });
    const other = (isTested ? undefined : rival) ?? invariance.interruption;
    const subject = `The value at ${mention(location.pointer)} stays in memory`;
    if (other) {
      const message = `${subject}: this ${other.opcode} may see or change it while the loop runs.`;
      refuse({ at: other, code: 'cell-aliased', message }, first);
    } else if (!store) {
      const message = `${subject}: this store may never run, and a store after the loop always would.`;
      refuse({ at: first, code: 'cell-conditional', message }, first);
    } else cells.push({ store, accesses, rivals });
  }
  return cells;
}

/** No other thread can see a store added here, it cannot fault, and it puts back every bit that was loaded. */
function isOwnStack(store: Instruction, { aliasing, fn }: Evolution): boolean {
  const { pointer, size } = accessedLocation(store);
  const type = accessedType(store);
  if (isAggregate(type) || (elementOf(type).kind !== 'pointer' && (laneCount(type) * elementBits(type)) % 8 !== 0))
    return false;
  const isStack = underlyingObjects(pointer)?.every((object) => object.kind === 'instruction');
  return !!isStack && aliasing.isPrivate(pointer) && !!size && isDereferenceable(pointer, size, store.align, fn);
}

export function promoteCell({ store, accesses }: Cell, form: LoopForm): void {
  const type = accessedType(store);
  const { align, origin } = store;
  const builder = Builder.atEnd(form.preheader, origin);
  const pointer = accessedPointer(store);
  hoist(pointer, form);
  const initial = builder.named('promoted', builder.load(type, pointer, align));

  const lastStores = new Map<Block, Instruction>();
  const previousStores = new Map<Instruction, Instruction | undefined>();
  for (const access of accesses) {
    if (access.opcode === 'store') lastStores.set(access.block, access);
    else previousStores.set(access, lastStores.get(access.block));
  }
  const updater = new SsaUpdater({ type, origin, name: 'promoted' }, (block): Value | undefined =>
    block === form.preheader ? initial : lastStores.get(block)?.operands[0],
  );
  // A store may store one of these loads, so a stand-in use holds each value until the phis are complete.
  const reads = [...previousStores].map(([load, previous]) => {
    const read = Builder.before(load).freeze(previous?.operands[0] ?? updater.atStart(load.block));
    return { load, read: read as Instruction };
  });
  for (const exit of form.exits) {
    Builder.before(exit.insertionPoint as Instruction, origin).store(updater.atStart(exit), pointer, align);
  }
  updater.finish();
  for (const { load, read } of reads) {
    load.replaceWith(read.operands[0]);
    read.erase();
  }
  for (const access of accesses) if (access.parent) access.erase();
}

/** `Invariance` has bounded the depth of an invariant's operands. */
function hoist(invariant: Value, form: LoopForm): void {
  if (invariant.kind !== 'instruction' || !form.blocks.includes(invariant.block)) return;
  for (const operand of invariant.operands) hoist(operand, form);
  dropGuardedFacts(invariant);
  invariant.moveBefore(form.preheader.terminator);
}
