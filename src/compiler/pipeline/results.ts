/** What the compiler is asked and what it answers. All of it is plain data, so it can cross to and from a worker. */
import type { Diagnostic, ListingLine, RowUse } from '../ir/diagnostic';
import type { Insights, OptionSpec, OptionValue, PassInfo } from '../passes/pass';

export type { Diagnostic, Insights, ListingLine, OptionSpec, OptionValue, PassInfo, RowUse };

export interface Settings {
  /** By default from the module's triple, CPU, features or `RUN:` line, else `ppc64le-pwr8`. */
  readonly target?: string;
  /** The optional passes, in order; by default all. A machine pass runs at its own place, wherever it is listed. */
  readonly passes?: readonly string[];
  /** Passes to leave out. A trace still lists them, as off. */
  readonly disable?: readonly string[];
  /** By `PASS.OPTION`. */
  readonly options?: Readonly<Record<string, OptionValue>>;
  /** `att`, the default, or `intel`. It matters only on x86. */
  readonly syntax?: string;
}

/** The text that a front end made the IR from, with debug information. Lines and columns are then this text's. */
export interface WrittenSource {
  readonly language: 'c' | 'c++';
  readonly file: string;
  readonly text: string;
  readonly flags: string;
}

/** What a front end made of a source. */
export interface Translation {
  /** Absent after an error. */
  readonly ir?: string;
  readonly diagnostics: readonly Diagnostic[];
}

export interface FunctionOutline {
  /** Unescaped, without `@`. */
  readonly name: string;
  /** The line of its `define`. Add it to a `ListingLine`'s origin to get a source line. */
  readonly line: number;
  readonly endLine: number;
  /** Set if it came with a standard library, in a module that also has functions of the user's. */
  readonly isLibrary?: boolean;
  /** In a dump, the first and last line of each print of it. */
  readonly copies?: readonly (readonly [line: number, endLine: number])[];
}

/** What reading the source gives, before any function is compiled. */
export interface ModuleOutline {
  readonly diagnostics: readonly Diagnostic[];
  /** The definitions that were read without error, in the order of the text. */
  readonly functions: readonly FunctionOutline[];
  readonly triple: string | undefined;
  readonly defaultTarget: string;
}

/** Puts `text` before this column of this line. Both count from 1. */
export interface TextInsertion {
  readonly line: number;
  readonly column: number;
  readonly text: string;
  /** How many characters of the line it takes the place of. */
  readonly replaces?: number;
}

/** A one-click change. `title` is its button's text, such as "Add noalias to %a". */
export type Fix = { readonly title: string } & (
  | { readonly kind: 'edit'; readonly insertions: readonly TextInsertion[] }
  | { readonly kind: 'flags' /** All of clang's flags, old and new. */; readonly flags: string }
  | { readonly kind: 'target'; readonly target: string }
  | { readonly kind: 'enable-pass'; readonly pass: string }
  | { readonly kind: 'option' /** `PASS.OPTION` */; readonly option: string; readonly value: OptionValue }
);

export interface Remark {
  readonly pass: string;
  readonly function: string;
  readonly kind: 'applied' | 'missed' | 'note';
  readonly code: string;
  /** In the source, from 1. */
  readonly line: number;
  readonly column: number;
  readonly message: string;
  /** The place in the program that the IR was made from, if its debug information gives one. */
  readonly source?: { readonly file: string; readonly line: number; readonly column: number };
  readonly fix?: Fix;
}

/** By pass, then by counter. */
export type Counters = Readonly<Record<string, Readonly<Record<string, number>>>>;

/** What compiling one function for one target said and counted. */
export interface FunctionSummary extends FunctionOutline {
  readonly target: string;
  /** False if one of `diagnostics` is an error. */
  readonly compiled: boolean;
  readonly diagnostics: readonly Diagnostic[];
  /** The pass or stage in which Lanewise itself failed, if it did. */
  readonly internalErrorIn?: string;
  readonly remarks: readonly Remark[];
  /** Those above zero. */
  readonly counters: Counters;
  /** The unsound options in force, as `PASS.OPTION`. If there are any, the output may be wrong on purpose. */
  readonly forcedBy: readonly string[];
}

export interface FunctionResult extends FunctionSummary {
  /** Empty unless `compiled`. An instruction's line has an `id`; labels, comments and directives have none. */
  readonly assembly: readonly ListingLine[];
}

/** What a pass gave to `explain`. */
export type Insight = {
  [Kind in keyof Insights]: { readonly kind: Kind; readonly data: Insights[Kind] };
}[keyof Insights];

export interface Stage {
  /** Unique in the trace: the name, with `#2` and so on where a pass repeats. */
  readonly key: string;
  /** `input`, an optional pass, or a step of code generation. The last of a whole trace is `assembly`. */
  readonly name: string;
  readonly description: string;
  /** Whose stage it is, for people. Absent for Lanewise's own. */
  readonly provider?: string;
  readonly form: 'ir' | 'machine';
  /** Whether the interpreter or the simulator can run what it leaves. */
  readonly canRun: boolean;
  /** Whether it can be switched off. */
  readonly optional: boolean;
  readonly status: 'changed' | 'unchanged' | 'off' | 'failed';
  /** The function after this stage. Unless it changed, this is the very array of the stage before. */
  readonly lines: readonly ListingLine[];
  readonly insights: readonly Insight[];
}

/** Every stage of one function, up to the first that fails. */
export interface Trace {
  readonly result: FunctionResult;
  readonly stages: readonly Stage[];
}

export type OutputForm = 'ir' | 'asm';

/** A whole module as text: its optimised IR or its assembly. */
export interface ModuleOutput {
  readonly target: string;
  /** False if one of `diagnostics` is an error. `text` then has just the functions that compiled. */
  readonly ok: boolean;
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly report: Report;
}

export interface Report {
  readonly version: 1;
  readonly target: string;
  /** One that is `dropped` has no code in the output, because nothing needs it. */
  readonly functions: readonly { readonly name: string; readonly compiled: boolean; readonly dropped?: true }[];
  /** Every counter of every pass that was switched on, summed over the module. */
  readonly stats: Counters;
  readonly remarks: readonly Omit<Remark, 'column' | 'fix'>[];
}

export interface CataloguePass extends PassInfo {
  readonly form: 'ir' | 'machine';
  /** For a machine pass, the targets that have it. */
  readonly targets?: readonly string[];
}

export interface CatalogueTarget {
  readonly name: string;
  readonly description: string;
  /** For people: `POWER8`. */
  readonly title: string;
  /** These ask `llc` for the same machine. */
  readonly triple: string;
  readonly llcFlags: readonly string[];
  readonly hasIntelSyntax?: boolean;
}

export interface Catalogue {
  /** The optional passes in their default order. */
  readonly passes: readonly CataloguePass[];
  readonly orderingReasons: readonly { readonly first: string; readonly later: string; readonly because: string }[];
  readonly targets: readonly CatalogueTarget[];
}

/** The passes that give a loop lanes. */
export const LOOP_VECTORISERS: readonly string[] = ['outer-vectorize', 'vectorize'];
