/** Puts moves that must happen at once into an order, with what temporaries that takes. */
import { type MachineFunction, type MachineInstruction, type Slot, UNDEFINED } from '../machine';
import type { Reg, RegisterClass } from '../registers';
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
    const waiting = new Map<Location | Recipe, WantedMove>();
    const readers = new Map<Location | Recipe, number>();
    const countReader = ({ from }: WantedMove, change: number) =>
      readers.set(from.place, (readers.get(from.place) ?? 0) + change);
    for (const one of wanted) {
      if (one.from.place === one.to.place) continue;
      waiting.set(one.to.place, one);
      countReader(one, 1);
    }
    this.moves = [];
    this.isFree = (reg) => !readers.get(reg) && (waiting.has(reg) || !isLiveAfter(reg));

    /** Does a move whose destination nothing still reads, then the one that this unblocks, and so on. */
    const drain = (first: WantedMove | undefined) => {
      for (let one = first; one && !readers.get(one.to.place); one = waiting.get(one.from.place)) {
        waiting.delete(one.to.place);
        this.transfer(one.from, one.to);
        countReader(one, -1);
      }
    };
    // Slots go first, while the registers that are yet to be filled can serve as scratch.
    for (const one of waiting.values()) if (typeof one.to.place !== 'number') drain(one);
    for (const one of waiting.values()) drain(one);

    // Only cycles are left. Setting one value aside opens each.
    for (const one of waiting.values()) {
      const { from } = one;
      const aside = { ...from, place: from.allowed.find(this.isFree) ?? this.temporary('cycle', from.registers) };
      this.transfer(from, aside);
      countReader(one, -1);
      one.from = aside;
      countReader(one, 1);
      drain(waiting.get(from.place));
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
      this.withScratch(allowed, [source, destination], (scratch) => {
        this.add(source, scratch, from.registers);
        this.transfer({ place: scratch, allowed, registers }, to);
      });
    }
  }

  /** With no register free, borrows one and puts it back. */
  private withScratch(allowed: RegisterSet, busy: readonly unknown[], use: (scratch: Reg) => void): void {
    const free = allowed.find(this.isFree);
    if (free !== undefined) {
      use(free);
      return;
    }
    const borrowed = allowed.find((reg) => !busy.includes(reg)) as Reg;
    const whole = this.target.classOfPhysical(borrowed);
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
