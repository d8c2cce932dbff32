/** What memory is known to hold, along a walk of the dominator tree. */

import type { MemoryLocation } from '../../analysis/aliasing';
import { Aliasing, accessedLocation, accessedPointer, accessedType } from '../../analysis/aliasing';
import type { DominatorTree } from '../../analysis/dominators';
import { hasSideEffects, isSimpleAccess, mayNotReturn, mayWriteMemory } from '../../ir/effects';
import type { Block, IrFunction } from '../../ir/function';
import { appended } from '../../ir/lists';
import type { Instruction, Value } from '../../ir/values';
import { isWholeBytes } from '../simplify/memory';
import { type Place, Places } from './places';

/** How far to look, in instructions that write and in blocks, before assuming the worst. */
const MAX_WRITES_CROSSED = 64;
const MAX_BLOCKS_SEARCHED = 32;

/** The writes that may have run on the way here, latest first. Without a `writer`, anything may have been written. */
interface History {
  readonly writer: Instruction | undefined;
  readonly earlier: History | undefined;
}

interface Sighting {
  readonly access: Instruction;
  /** The history just after it. */
  readonly history: History;
}

export const heldValue = (access: Instruction): Value => (access.opcode === 'store' ? access.operands[0] : access);

export class AvailableMemory {
  readonly aliasing: Aliasing;
  private readonly sightings = new Map<Place, Sighting[]>();
  private readonly places: Places;
  /** These go by block id. */
  private readonly historyAtExit: History[];
  private readonly writers: (Instruction[] | undefined)[];
  private history: History = { writer: undefined, earlier: undefined };
  private block: Block;

  constructor(
    fn: IrFunction,
    private readonly tree: DominatorTree,
  ) {
    this.aliasing = new Aliasing(fn);
    this.places = new Places(fn.module.layout);
    this.block = fn.entry;
    this.historyAtExit = new Array(fn.blockIdLimit);
    this.writers = new Array(fn.blockIdLimit);
  }

  /** Blocks must come in pre-order. */
  enter(block: Block): void {
    this.historyAtExit[this.block.id] = this.history;
    this.block = block;
    const parent = this.tree.immediateDominator(block);
    if (!parent) return;
    this.history = this.historyAtExit[parent.id];
    if (block.predecessors.length === 1) return;
    const between = new Set(block.predecessors);
    for (const other of between) {
      if (other === parent) continue;
      if (between.size > MAX_BLOCKS_SEARCHED || this.writersOf(other).length > MAX_WRITES_CROSSED) {
        this.history = { writer: undefined, earlier: undefined };
        return;
      }
      for (const writer of this.writersOf(other)) this.history = { writer, earlier: this.history };
      for (const predecessor of other.predecessors) between.add(predecessor);
    }
  }

  /** To be told of every instruction that stays. */
  record(instruction: Instruction): void {
    if (mayWriteMemory(instruction)) this.history = { writer: instruction, earlier: this.history };
    if (!isSimpleAccess(instruction)) return;
    const place = this.placeOf(instruction);
    this.sightings.set(place, appended(this.sightings.get(place), { access: instruction, history: this.history }));
  }

  /** An earlier load or store of the same type and place, whose value the memory still holds. */
  earlierAccess(access: Instruction): Instruction | undefined {
    const latest = this.latestAt(this.placeOf(access));
    if (!latest || accessedType(latest.access) !== accessedType(access)) return undefined;
    // A store may give the memory a new type, so its own says nothing of the writes before it.
    const location = { ...accessedLocation(access), access: access.opcode === 'load' ? access : undefined };
    return this.isUnwrittenSince(latest, location) ? latest.access : undefined;
  }

  /** The narrower stores that together wrote all of an integer, in order of address. A processor cannot forward those. */
  earlierParts(load: Instruction): Instruction[] | undefined {
    const { layout } = load.block.parent.module;
    const { type } = load;
    if (type.kind !== 'int' || type.bits > 64 || !isWholeBytes(type, layout)) return undefined;
    const parts: Instruction[] = [];
    let place: Place | undefined = this.placeOf(load);
    for (let left = type.bits / 8; left > 0; ) {
      const latest = place && this.latestAt(place);
      if (!place || latest?.access.opcode !== 'store') return undefined;
      const [stored, location] = [accessedType(latest.access), accessedLocation(latest.access)];
      const size =
        (stored.kind === 'int' || stored.kind === 'float') && isWholeBytes(stored, layout) ? location.size : undefined;
      if (!size || size > left || !this.isUnwrittenSince(latest, { pointer: location.pointer, size })) return undefined;
      parts.push(latest.access);
      place = this.places.after(place, size);
      left -= size;
    }
    return parts.length > 1 ? parts : undefined;
  }

  private latestAt(place: Place): Sighting | undefined {
    const sightings = this.sightings.get(place);
    while (sightings?.length && this.isStale(sightings[sightings.length - 1])) sightings.pop();
    return sightings?.at(-1);
  }

  private isUnwrittenSince(sighting: Sighting, location: MemoryLocation): boolean {
    let history: History | undefined = this.history;
    for (let crossed = 0; history !== sighting.history; crossed++) {
      if (!history?.writer || crossed > MAX_WRITES_CROSSED) return false;
      if (history.writer.parent && this.aliasing.mayWrite(history.writer, location)) return false;
      history = history.earlier;
    }
    return true;
  }

  /** An earlier store in this block that `store` overwrites before anything can see it. */
  overwrittenStore(store: Instruction): Instruction | undefined {
    const earlier = this.sightings.get(this.placeOf(store))?.at(-1)?.access;
    if (earlier?.opcode !== 'store' || earlier.parent !== store.parent) return undefined;
    if (accessedType(earlier) !== accessedType(store)) return undefined;
    const location = accessedLocation(earlier);
    let crossed = 0;
    for (let between = store.previous; between && between !== earlier; between = between.previous) {
      if (++crossed > MAX_WRITES_CROSSED || this.aliasing.mayRead(between, location)) return undefined;
      if (mayNotReturn(between) || (between.opcode === 'call' && hasSideEffects(between))) return undefined;
    }
    return earlier;
  }

  private placeOf(access: Instruction): Place {
    return this.places.of(accessedPointer(access));
  }

  private isStale({ access: { parent } }: Sighting): boolean {
    return !parent || !this.tree.dominates(parent, this.block);
  }

  private writersOf(block: Block): readonly Instruction[] {
    const writers = this.writers[block.id] ?? block.instructions().filter(mayWriteMemory);
    this.writers[block.id] = writers;
    return writers;
  }
}
