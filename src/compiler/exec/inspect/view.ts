/** What the page shows of a paused run. All of it is plain data, and lanes are spelled as inputs spell them. */
import type { InstructionCounts } from '../execution';
import type { HaltKind, Place } from '../stop';
import type { Holder, LaneSource } from './state';

export interface ValueView {
  readonly name: string;
  readonly kind: Holder['kind'];
  /** Of one lane, as LLVM spells it. */
  readonly type: string;
  /** `poison` for a lane that is; in memory, the empty string for one that holds no value. */
  readonly lanes: readonly string[];
  /** The lanes that the last move changed. */
  readonly changed: readonly number[];
}

export interface MemoryView extends ValueView {
  /** In bytes. A large object shows only its start. */
  readonly size: number;
  /** The lanes that the last instruction read and wrote. */
  readonly read: readonly number[];
  readonly written: readonly number[];
}

export interface FlowOperand {
  readonly name: string;
  readonly lanes: number;
  readonly values: readonly string[];
}

/** The next instruction, on the values that it now has. A load's input and a store's output are named `memory`. */
export interface FlowView {
  readonly inputs: readonly FlowOperand[];
  readonly output: FlowOperand;
  /** For each lane of the output, the input lanes that make it. */
  readonly sources: readonly (readonly LaneSource[])[];
  /** The lanes of the output that a mask or predicate switches off. */
  readonly inactive: readonly number[];
}

export type EndView =
  | { readonly kind: 'returned'; readonly result: readonly string[] }
  /** `message` is one sentence, without its full stop. */
  | { readonly kind: HaltKind; readonly message: string };

export interface StepView {
  /** How many steps have been taken. */
  readonly step: number;
  /** The instruction that runs next, or that ended the run. It may be in a callee. */
  readonly at: Place;
  /** How many calls are under way. */
  readonly depth: number;
  readonly end: EndView | undefined;
  readonly counts: Readonly<InstructionCounts>;
  /** The lane type that untyped registers are shown in. */
  readonly laneType: string;
  readonly values: readonly ValueView[];
  /** The buffers, and the globals that the run has touched. */
  readonly memory: readonly MemoryView[];
  /** The names among `values` that the next instruction reads and writes. */
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  readonly flow: FlowView | undefined;
  readonly output: string;
}
