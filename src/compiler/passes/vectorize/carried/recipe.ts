/** How header phis that are no inductions are widened. Each kind is one file, with an entry in `index.ts`. */
import type { Evolution } from '../../../analysis/induction';
import type { Type } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { Control } from '../analyse/control';
import type { VectorBody } from '../widen/body';
import type { Aftermath } from '../widen/frame';
import type { Copy } from '../widen/values';
import type { Reduction } from './chain';
import type { Cursor } from './cursor';

export interface CarriedRecipe {
  readonly phis: readonly Instruction[];
  /** A noun for the verdict, such as "add reduction". */
  readonly name: string;
  /** How it works, as a sentence for a remark. */
  readonly explanation?: string;
  /** The values of the body whose vectors it needs. */
  readonly inputs: readonly Value[];
  /** The values that lanes do not hold as the scalar loop does. Only those that its phis take are known after the loop. */
  readonly partial: ReadonlySet<Instruction>;
  /** The lanes of the vectors that each copy of the body carries. */
  readonly laneTypes: readonly Type[];
  /** Whether it works under an active-lane mask, at any vector length. */
  readonly isPredicable?: boolean;
  /** Whether it does not matter which lane holds which iteration. */
  readonly isSymmetric?: boolean;
  /** The vector loop gives up at a trip in which one of these is a NaN. */
  readonly numbers?: readonly Value[];
  /** The vector loop does no more iterations than this. */
  readonly mostIterations?: number;
  readonly reduction?: Reduction;
  readonly cursor?: Cursor;
  widen(body: VectorBody): CarriedLanes;
}

/** A recipe at work in one vector loop. */
export interface CarriedLanes {
  /** Before the rest of a copy is built. */
  open?(copy: Copy): void;
  /** The vector of a phi that other instructions use. A cursor gives its scalar. */
  vector?(copy: Copy): Value;
  /** After the copy's loads and stores. */
  update(copy: Copy): void;
  /** The value of each phi in the first iteration that the vector loop did not do. */
  resume(after: Aftermath): readonly Value[];
}

/** What a matcher may ask about the loop. */
export class CarriedValues {
  private readonly cycles = new Map<Instruction, Set<Instruction>>();

  constructor(
    readonly control: Control,
    readonly evolution: Evolution,
    /** The header phis that are no inductions. */
    readonly phis: readonly Instruction[],
  ) {}

  /** Whatever is computed from `phi` in one iteration, or steered by that. It ends at the header phis that take it. */
  dependentsOf(phi: Instruction): Set<Instruction> {
    const { control } = this;
    const dependents = new Set([phi]);
    const depends = (value: Value): boolean => value.kind === 'instruction' && dependents.has(value);
    for (const instruction of control.instructions) {
      if (!control.isHeaderPhi(instruction) && control.inputsOf(instruction).some(depends)) dependents.add(instruction);
    }
    for (const other of this.phis.filter((other) => depends(control.nextOf(other)))) dependents.add(other);
    return dependents;
  }

  /** The instructions through which `phi` depends on its own earlier values. Empty if it does not. */
  cycleOf(phi: Instruction): ReadonlySet<Instruction> {
    let cycle = this.cycles.get(phi);
    if (!cycle) {
      const { control } = this;
      const sourcesOf = (value: Value) =>
        control.sliceOf([value], (other) => (this.phis.includes(other) ? [control.nextOf(other)] : []));
      const sources = sourcesOf(control.nextOf(phi));
      const others = this.phis.filter((other) => sources.has(other) && sourcesOf(other).has(phi));
      const dependents = others.flatMap((other) => [...this.dependentsOf(other)]);
      cycle = new Set(sources.has(phi) ? dependents.filter((member) => sources.has(member)) : []);
      this.cycles.set(phi, cycle);
    }
    return cycle;
  }

  /** Whether the body uses the running value for more than the next one. */
  isWatched(phi: Instruction): boolean {
    return this.dependentsOf(phi).size > this.cycleOf(phi).size;
  }
}

export type Matcher = (phi: Instruction, values: CarriedValues) => CarriedRecipe | undefined;
