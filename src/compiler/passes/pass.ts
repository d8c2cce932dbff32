/** What a pass is, and what it may ask of the driver. */
import type { IrFunction } from '../ir/function';
import type { Origin, Variable } from '../ir/origin';
import type { Capabilities } from './capabilities';

export type OptionValue = boolean | number | string;

export interface OptionSpec {
  readonly default: OptionValue;
  readonly description: string;
  /** For a string option. */
  readonly choices?: readonly string[];
  /** For a number option, which is a whole number. */
  readonly range?: readonly [min: number, max: number];
  /** Switching this on forces a transformation that the pass would refuse. The output is marked as wrong on purpose. */
  readonly unsound?: boolean;
}

/** A change that would let a pass go further. The pipeline turns it into an edit of the text or the settings. */
export type Suggestion =
  | { readonly kind: 'argument-attribute'; readonly arguments: readonly number[]; readonly attribute: string }
  | { readonly kind: 'instruction-flag'; readonly at: readonly Origin[]; readonly flag: string }
  | { readonly kind: 'no-errno' }
  | { readonly kind: 'wider-variables'; readonly variables: readonly Variable[] }
  | { readonly kind: 'target'; readonly target: string }
  | { readonly kind: 'enable-pass'; readonly pass: string }
  | { readonly kind: 'option'; readonly option: string; readonly value: OptionValue };

/** An instruction of the IR or of machine code. */
export interface Located {
  readonly origin: Origin;
}

/** `code` is stable, and is a key of the pass's `remarkCodes`. `message` is a plain sentence. */
export interface Remarks {
  applied(at: Located, code: string, message: string): void;
  missed(at: Located, code: string, message: string, suggestion?: Suggestion): void;
  note(at: Located, code: string, message: string): void;
}

/** Plain data for the panes, by kind. A pass adds its kind by augmenting this interface. */
// biome-ignore lint/suspicious/noEmptyInterface: filled by module augmentation
export interface Insights {}

/** The module's other functions, each as a copy that has been through the early passes. A copy must not be changed. */
export interface Callees {
  simplified(callee: IrFunction): IrFunction;
  /** Whether that copy has been made. */
  isSimplified(callee: IrFunction): boolean;
}

export interface PassContext {
  readonly callees: Callees;
  readonly target: Capabilities;
  readonly remarks: Remarks;
  /** Every option of this pass, with defaults filled in. */
  readonly options: Readonly<Record<string, OptionValue>>;
  /** Adds to one of the pass's `counters`. */
  count(counter: string, amount?: number): void;
  /** `describe` runs at once, and only if someone is looking. */
  explain<Kind extends keyof Insights>(kind: Kind, describe: () => Insights[Kind]): void;
}

export interface PassInfo {
  readonly name: string;
  /** One line for the pass list. */
  readonly description: string;
  /** The published design that it follows. */
  readonly after?: 'ART' | 'Polly' | 'ISPC' | 'Subzero' | 'LLVM';
  readonly options?: Readonly<Record<string, OptionSpec>>;
  /** What each remark code means. The manual is generated from these. */
  readonly remarkCodes?: Readonly<Record<string, string>>;
  /** What each counter counts. The report lists them all, also when zero. */
  readonly counters?: Readonly<Record<string, string>>;
}

export interface FunctionPass extends PassInfo {
  /** Rewrites `fn` in place. It must cope with any valid IR, whichever passes ran before. */
  run(fn: IrFunction, context: PassContext): void;
}
