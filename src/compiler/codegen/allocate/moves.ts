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

export class MoveOrderer {
  private readonly temporaries = new Map<string, Slot>();
  private moves: Move[] = [];
  private isFree: (reg: Reg) => boolean = () => false;

  constructor(
    private readonly fn: MachineFunction,
    private readonly target: Target,
  ) {}

  /** `isFree` tells the registers that hold nothing before or after the moves. */
  order(wanted: readonly WantedMove[], isFree: (reg: Reg) => boolean): Move[] {
    this.moves = [];
    this.isFree = isFree;
    const waiting = new Map(wanted.filter(({ from, to }) => from.place !== to.place).map((one) => [one.to.place, one]));
    const readers = new Map<Location | Recipe, Set<WantedMove>>();
    for (const one of waiting.values())
      readers.set(one.from.place, (readers.get(one.from.place) ?? new Set()).add(one));

    /** Does a move whose destination nothing still reads, then the one that this unblocks, and so on. */
    const drain = (first: WantedMove) => {
      for (let one: WantedMove | undefined = first; one && !readers.get(one.to.place)?.size; ) {
        waiting.delete(one.to.place);
        this.transfer(one.from, one.to);
        readers.get(one.from.place)?.delete(one);
        one = waiting.get(one.from.place as Location);
      }
    };
    for (const one of waiting.values()) drain(one);

    // Only cycles are left. Setting one value aside opens each.
    for (const one of waiting.values()) {
      const spare = one.from.allowed.find(isFree);
      const aside = { ...one.from, place: spare ?? this.temporary('cycle', one.from.registers) };
      const unblocked = waiting.get(one.from.place as Location) as WantedMove;
      this.transfer(one.from, aside);
      readers.delete(one.from.place);
      one.from = aside;
      this.isFree = (reg) => reg !== spare && isFree(reg);
      drain(unblocked);
      this.isFree = isFree;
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
