/** What is told of each inner loop's speed. All of it is plain data. */
import type { Limit } from '../../codegen/timing/estimate';
import type { Run } from '../../codegen/timing/timeline';
import type { ListingLine } from '../results';

export type { Limit, Run };

export interface LoopCycles {
  readonly function: string;
  /** Of its header, in the assembly. */
  readonly label: string;
  /** Of its back edge, counted from the function's `define`. Loops that were made from one loop share them. */
  readonly lines: readonly number[];
  /** For one trip. */
  readonly cycles: number;
  /** How many iterations of the loop as it was written one trip does. */
  readonly elements: number;
  readonly isVector: boolean;
  /** Whether a wider loop from the same lines does most of the work. */
  readonly isRemainder: boolean;
  /** How many times as fast as with the vectorising passes off. Only for a loop that they changed. */
  readonly gain?: number;
  readonly limit: Limit;
  /** One sentence. */
  readonly bound: string;
  /** What the figure leaves out, a sentence each. */
  readonly caveats: readonly string[];
  readonly hotPath: readonly ListingLine[];
}

export interface TimedInstruction {
  readonly id: number;
  readonly microOps: number;
  readonly latency: number;
  /** What it adds to the slowest chain, if it is on that. */
  readonly chainCycles?: number;
}

export interface PortPressure {
  readonly name: string;
  readonly count: number;
  /** For each trip, on each of them. */
  readonly cycles: number;
  readonly isBusiest: boolean;
  /** Whose work that is, by place in `instructions`. */
  readonly shares: readonly { readonly instruction: number; readonly cycles: number }[];
}

/** The reasons behind a `LoopCycles`. */
export interface CyclesDetail {
  readonly limits: Readonly<Record<Limit, number>>;
  readonly instructions: readonly TimedInstruction[];
  /** Those with any work. */
  readonly ports: readonly PortPressure[];
  /** By trip, then by instruction. */
  readonly timeline: readonly (readonly Run[])[];
}
