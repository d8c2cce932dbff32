/** What the Lanes pane asks of a run, and what it is shown. */
import type { InstructionCounts } from '../../compiler/exec/execution';
import type { Inputs } from '../../compiler/exec/inputs/inputs';
import type { SourceNames } from '../../compiler/exec/renaming';
import type { Reference } from '../equivalence-protocol';
import type { ListingLine } from '../protocol';

export type { StageCheck } from '../../compiler/pipeline/check';
export type { Inputs, InstructionCounts, SourceNames };

/** How inputs are made up. */
export interface Filling {
  /** For the arguments that bound loops. */
  readonly count: number;
  readonly style: Inputs['style'];
  readonly vscale: number;
}

export interface RunRequest {
  /** The key of a stage. */
  readonly stage: string;
  readonly filling: Filling;
  /** These take the place of made-up ones. */
  readonly inputs: Inputs | undefined;
  /** What its results should be those of. */
  readonly against?: Reference | undefined;
}

export interface Notation {
  /** A scalar type as LLVM spells it, or `auto` for the one that each value was made as. */
  readonly element: string;
  /** `auto` is signed, but for narrow lanes that the function treats as unsigned. */
  readonly format: 'auto' | 'signed' | 'unsigned' | 'hex';
}

/**
 * A count of instructions run, the first that works on a vector (in an inner loop, if any does), or the last that
 * writes a wrong lane. A place holds across stages and edits: the step from the same source line, for the same time.
 */
export type Moment = number | 'first-vector' | 'difference' | Place;

export interface Place {
  /** Counted from the function's `define`. */
  readonly line: number;
  /** How many steps before it came from that line. */
  readonly visit: number;
}

export interface Cell {
  readonly text: string;
  /** From 0 up to 1. It follows a lane from instruction to instruction. */
  readonly hue?: number | undefined;
  readonly isInactive?: boolean | undefined;
  /** `read` and `changed` are by the current instruction, and `written` by an earlier one. */
  readonly mark?: 'read' | 'changed' | 'written' | undefined;
  /** What the function as it was written leaves here, if this stage leaves something else. */
  readonly expected?: string | undefined;
}

/** A register, an IR value or a stretch of memory. */
export interface Strip {
  readonly name: string;
  readonly type: string;
  readonly cells: readonly Cell[];
  /** The index of the first cell. */
  readonly first: number;
  /** How many lanes there are in all, shown or not. */
  readonly length: number;
  readonly isMemory?: boolean;
}

export interface Wire {
  readonly input: number;
  readonly from: number;
  readonly output: number;
  readonly to: number;
  /** Whether the lane arrives unchanged. */
  readonly isCopy: boolean;
}

export interface StepPicture {
  readonly text: string;
  readonly doc: string | undefined;
  /** Its place in the listing. Absent inside another function. */
  readonly line: number | undefined;
  readonly function: string;
  readonly inputs: readonly Strip[];
  readonly outputs: readonly Strip[];
  readonly wires: readonly Wire[];
}

export interface Ending {
  readonly kind: 'returned' | 'exited' | 'undefined' | 'unsupported' | 'limit';
  /** A sentence. */
  readonly text: string;
  /** How the results differ from those of the function as it was written, if they do. */
  readonly difference: string | undefined;
}

export interface RunView {
  readonly form: 'ir' | 'machine';
  readonly listing: readonly ListingLine[];
  /** From 1 to `steps`. Registers and memory are as this step leaves them. */
  readonly step: number;
  readonly steps: number;
  /** Absent if the step comes from no line of the function. */
  readonly place: Place | undefined;
  readonly previousVector: number | undefined;
  readonly nextVector: number | undefined;
  /** For each line of the listing, the next step that runs it, or else the first. */
  readonly visits: readonly (number | undefined)[];
  readonly current: StepPicture;
  readonly registers: readonly Strip[];
  readonly memory: readonly Strip[];
  /** What has been printed so far. */
  readonly output: string;
  readonly ending: Ending;
}

/** The inputs are given even if the run cannot start, so that they can be put right. */
export interface RunAnswer {
  /** The bits of a scalable vector for each unit of `vscale`, if not 128. */
  readonly vscaleBits?: number;
  readonly inputs: Inputs | undefined;
  /** Whether they are the typed ones, changed to suit the function as it is now. */
  readonly isRefitted: boolean;
  /** The writable globals that the function reads, with what they start with. */
  readonly globals: Inputs['args'];
  readonly names: SourceNames;
  readonly view?: RunView;
  /** Why there is no view. */
  readonly problem?: string;
}

export interface Tally {
  readonly counts: InstructionCounts;
  readonly isComplete: boolean;
}
