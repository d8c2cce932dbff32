/** Puts moves that must happen at once into an order, with what temporaries that takes. */

import { type MachineFunction, type MachineInstruction, type Slot, UNDEFINED } from '../machine';
import type { Reg, RegisterClass } from '../registers';
import { groupAt } from '../registers';
import type { Target } from '../target';
import type { RegisterSet } from './register-sets';

export type Location = Reg | Slot;

/** A value that is made again, in place of being read from anywhere. */
export interface Recipe {
  readonly value: Reg;
  readonly instruction: MachineInstruction;
}

export interface Move {
  readonly kind: 'move';
  readonly from: Location | Recipe;
  readonly to: Location;
  readonly registers: RegisterClass;
}

/** One end of a wanted move, with the class that its slot is kept in and the registers that can carry it. */
export interface Holder<Place> {
  readonly place: Place;
  readonly registers: RegisterClass;
  readonly allowed: RegisterSet;
}

export interface WantedMove {
  from: Holder<Location | Recipe>;
  readonly to: Holder<Location>;
}

export const isRecipe = (place: Location | Recipe): place is Recipe => typeof place === 'object' && 'value' in place;

const placesOf = ({ place, registers }: Holder<Location | Recipe>): (Location | Recipe)[] =>
  typeof place === 'number' && registers.span ? groupAt(place, registers) : [place];

const never = (): boolean => false;

export class MoveOrderer {
  private readonly temporaries = new Map<string, Slot>();
  private moves: Move[] = [];
  private isFree: (reg: Reg) => boolean = never;

  constructor(
    private readonly fn: MachineFunction,
    private readonly target: Target,
  ) {}

  /** `isLiveAfter` tells the registers that hold something once the moves are done. */
  order(wanted: readonly WantedMove[], isLiveAfter: (reg: Reg) => boolean): Move[] {
    const { from, to } = wanted[0];
    if (wanted.length > 1 || typeof from.place !== 'number' || typeof to.place !== 'number')
      return this.untangle(wanted, isLiveAfter);
    return from.place === to.place ? [] : [{ kind: 'move', from: from.place, to: to.place, registers: from.registers }];
  }

  private untangle(wanted: readonly WantedMove[], isLiveAfter: (reg: Reg) => boolean): Move[] {
    /** By each place that it writes. */
    const waiting = new Map<Location | Recipe, WantedMove>();
    const readers = new Map<Location | Recipe, number>();
    const countReader = ({ from }: WantedMove, change: number) => {
      for (const place of placesOf(from)) readers.set(place, (readers.get(place) ?? 0) + change);
    };
    for (const one of wanted) {
      if (one.from.place === one.to.place) continue;
      for (const place of placesOf(one.to)) waiting.set(place, one);
      countReader(one, 1);
    }
    this.moves = [];
    this.isFree = (reg) => !readers.get(reg) && (waiting.has(reg) || !isLiveAfter(reg));

    /** Does the move into each of these places if nothing still reads its destination, then those that this unblocks, and so on. */
    const drain = (places: (Location | Recipe)[]) => {
      for (const place of places) {
        const one = waiting.get(place);
        if (!one || placesOf(one.to).some((written) => readers.get(written))) continue;
        for (const written of placesOf(one.to)) waiting.delete(written);
        this.transfer(one.from, one.to);
        countReader(one, -1);
        places.push(...placesOf(one.from));
      }
    };
    // Slots go first, while the registers that are yet to be filled can serve as scratch.
    for (const place of waiting.keys()) if (typeof place !== 'number') drain([place]);
    for (const place of waiting.keys()) drain([place]);
    // Only cycles are left. Setting one value aside opens each, but groups may need several set aside at once.
    let asides = 0;
    for (const one of waiting.values()) {
      const { from, to } = one;
      const isUnwanted = (reg: Reg) =>
        groupAt(reg, from.registers).every((each) => this.isFree(each) && !waiting.has(each));
      const purpose = `cycle ${this.fn.hasGroups ? asides++ : 0}`;
      const aside = { ...from, place: from.allowed.find(isUnwanted) ?? this.temporary(purpose, from.registers) };
      this.transfer(from, aside);
      countReader(one, -1);
      one.from = aside;
      countReader(one, 1);
      drain([...placesOf(from), to.place]);
    }
    return this.moves;
  }

  private transfer(from: Holder<Location | Recipe>, to: Holder<Location>): void {
    const source = from.place;
    const destination = to.place;
    if (isRecipe(source) && source.instruction.row === UNDEFINED) this.add(source, destination, from.registers);
    else if (typeof source === 'number' && typeof destination === 'number')
      this.add(source, destination, from.registers);
    else if (typeof destination === 'number' && from.allowed.includes(destination)) {
      this.add(source, destination, from.registers);
    } else if (typeof source === 'number' && to.allowed.includes(source)) this.add(source, destination, to.registers);
    else {
      // Memory is reached only through a register of the slot's own class.
      const { allowed, registers } = typeof source === 'number' ? to : from;
      this.withScratch(allowed, registers, [source, destination], (scratch) => {
        this.add(source, scratch, from.registers);
        this.transfer({ place: scratch, allowed, registers }, to);
      });
    }
  }

  /** With no register free, borrows one and puts it back. */
  private withScratch(
    allowed: RegisterSet,
    registers: RegisterClass,
    busy: readonly unknown[],
    use: (scratch: Reg) => void,
  ): void {
    const free = allowed.find((reg) => groupAt(reg, registers).every(this.isFree));
    if (free !== undefined) {
      use(free);
      return;
    }
    const borrowed = allowed.find((reg) => !busy.includes(reg)) as Reg;
    const whole = registers.span ? registers : this.target.classOfPhysical(borrowed);
    const slot = this.temporary(`borrowed ${borrowed}`, whole);
    this.add(borrowed, slot, whole);
    use(borrowed);
    this.add(slot, borrowed, whole);
  }

  private temporary(purpose: string, registers: RegisterClass): Slot {
    const key = `${purpose} ${registers.name} ${registers.bytes}`;
    const slot = this.temporaries.get(key) ?? this.fn.newSpillSlot(registers);
    this.temporaries.set(key, slot);
    return slot;
  }

  private add(from: Location | Recipe, to: Location, registers: RegisterClass): void {
    this.moves.push({ kind: 'move', from, to, registers });
  }
}
