/** What the page asks the compiler's worker, and what it hears back. The page imports the compiler's types from here. */
import type {
  Catalogue,
  Diagnostic,
  FunctionResult,
  ModuleOutline,
  Remark,
  Settings,
  Stage,
  Translation,
  WrittenSource,
} from '../compiler/pipeline/results';
import type { LanewiseDocument } from '../document/document';
import type { Diff } from '../listing/diff';
import type { MarkedLine } from './loop-marks';
import type { LoopRow } from './loop-table';
import type { Speeds } from './speeds';

export type * from '../compiler/pipeline/results';
export type { ControlFlow, ControlFlowBlock } from '../listing/control-flow';

/** What clang made of a source for one target. */
export interface Translated extends Translation {
  readonly written: WrittenSource;
}

export interface TranslatedProgram extends WrittenSource {
  /** The focus target comes first, so another's may be absent, or still be of the text before the last edit. */
  readonly byTarget: Readonly<Record<string, Translated>>;
}

/** What the compiler reads: IR text, or C with its IR. */
export type Program = string | TranslatedProgram;

/** One function of the loaded source, compiled one way. */
export interface Subject {
  readonly function: string;
  /** `stage` is that of a dump which our passes go on from. */
  readonly settings: Settings & { readonly target: string; readonly stage?: string };
  /** How its listings are printed and compared. */
  readonly view: View;
}

export type View = LanewiseDocument['view'];

export interface StageSummary extends Omit<Stage, 'lines' | 'insights'> {
  readonly added: number;
  readonly removed: number;
}

export interface PresentRequest extends Pick<LanewiseDocument, 'settings' | 'selection' | 'view'> {
  /** Targets to put beside a lone one, unless they are of its architecture. */
  readonly companions?: readonly string[];
  /** The function on screen, and what reading its text gave. */
  readonly last?: { readonly function: string; readonly diagnostics: readonly Diagnostic[] };
}

/** The function on screen, compiled for every chosen target. */
export interface Compilation {
  readonly catalogue: Catalogue;
  readonly targets: readonly string[];
  /** For the focus target. Whatever the document asked for and this version lacks is left out. */
  readonly settings: Subject['settings'];
  /** Why each of those was left out. */
  readonly ignored: readonly string[];
  /** Absent if the module defines no function. */
  readonly function: string | undefined;
  /** Of the focus target. */
  readonly stages: readonly StageSummary[];
  /** In a dump, the key of LLVM's stage whose IR our passes took. */
  readonly continuesFrom?: string;
  /** One for each of `targets`, if there is a function. */
  readonly results: readonly MarkedResult[];
  /** What the vectoriser said on each of `targets`. */
  readonly loops: readonly LoopRow[];
  /** For each of `targets` on which the function came with swaps. */
  readonly swaps: readonly SwapTally[];
}

export interface MarkedResult extends FunctionResult {
  readonly assembly: readonly MarkedLine[];
}

export interface SwapTally {
  readonly target: string;
  readonly before: number;
  readonly left: number;
  /** Absent if `swap-removal` is off. */
  readonly leftInLoops?: number;
}

export type DiffRequest = Pick<LanewiseDocument['selection'], 'stage' | 'against'>;

export interface StageDiff extends Diff {
  /** The keys of the stages that were really compared. The input has nothing before it. */
  readonly before: string | undefined;
  readonly after: string;
  readonly form: Stage['form'];
}

/** The result on screen. */
export interface Shown {
  /** Tells another program from an edit of this one. See `useArrivals`. */
  readonly arrival: number;
  readonly source: string;
  /** What questions about this result are asked of. */
  readonly program: Program;
  readonly outline: ModuleOutline;
  readonly compilation: Compilation;
  /** Absent if the module defines no function. */
  readonly subject: Subject | undefined;
}

/** All that the main panes show, in one answer so that they change together. */
export interface Presentation {
  readonly outline: ModuleOutline;
  /** Absent if the edit is broken, so that the last good result should stay. The catalogue is asked for once, apart. */
  readonly compilation?: Omit<Compilation, 'catalogue'>;
  readonly diff?: StageDiff;
}

/** What the rest of the module has to say, gathered a slice at a time. */
export interface Survey {
  readonly diagnostics: readonly Diagnostic[];
  readonly remarks: readonly Remark[];
  /** The index of the first function that is still to do. */
  readonly next: number;
}

/** A stage that changed what some source lines became. */
export interface Touch {
  readonly stage: string;
  readonly effect: 'rewritten' | 'removed';
}

export interface Measures {
  readonly instructions: number;
  readonly swaps: number;
  readonly vectorisedLoops: number;
}

export interface ComparedSide {
  readonly speeds?: Speeds;
  readonly settings: Subject['settings'];
  /** Absent if the function is missing on this side, or does not compile. */
  readonly measures: Measures | undefined;
}

export interface BaselineComparison {
  readonly function: string;
  readonly baseline: ComparedSide;
  readonly current: ComparedSide;
  readonly sameSource: boolean;
  readonly diff: Diff;
}

/** How an attempt at an exercise did on one goal. */
export interface GoalResult {
  readonly says: string;
  readonly isMet: boolean;
  readonly judged?: { readonly function: string; readonly target: string };
  readonly detail?: string;
}
