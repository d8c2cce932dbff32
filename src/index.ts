/**
 * Lanewise as a library, for Node and for browsers. The types here are the whole promise: they name nothing inside
 * the compiler, which must fit them.
 */
import { compileIr } from './library/compile-ir';
import { estimateCycles } from './library/estimate-cycles';

export interface CompileOptions {
  /** `asm` by default; `ir` stops after the IR passes. */
  readonly emit?: 'asm' | 'ir';
  /** By default from the module's triple, CPU, features or `RUN:` line, else `ppc64le-pwr8`. */
  readonly target?: string;
  /** Just these optional passes, in this order. */
  readonly passes?: readonly string[];
  readonly disable?: readonly string[];
  /** By `PASS.OPTION`. */
  readonly options?: Readonly<Record<string, boolean | number | string>>;
  /** Of x86 assembly. `att` by default. */
  readonly syntax?: 'att' | 'intel';
}

/** Lines and columns count from 1. */
export interface Diagnostic {
  readonly severity: 'error' | 'warning' | 'note';
  readonly line: number;
  readonly column: number;
  readonly message: string;
  readonly function?: string;
}

export interface Remark {
  readonly pass: string;
  readonly function: string;
  readonly kind: 'applied' | 'missed' | 'note';
  /** Stable, unlike `message`. */
  readonly code: string;
  readonly line: number;
  readonly message: string;
  /** The place in the program that the IR was made from, if its debug information gives one. */
  readonly source?: { readonly file: string; readonly line: number; readonly column: number };
}

export interface Report {
  readonly version: 1;
  readonly target: string;
  /** One that is `dropped` has no code in the output, because nothing needs it. */
  readonly functions: readonly { readonly name: string; readonly compiled: boolean; readonly dropped?: true }[];
  /** By pass, then by counter, summed over the module. */
  readonly stats: Readonly<Record<string, Readonly<Record<string, number>>>>;
  readonly remarks: readonly Remark[];
}

export interface CompileResult {
  /** False if one of `diagnostics` is an error. `text` then has just the functions that compiled. */
  readonly ok: boolean;
  readonly target: string;
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly report: Report;
}

/**
 * Compiles LLVM IR text. A fault in the source comes back in `diagnostics`. Throws a `TypeError` for an argument of
 * the wrong type, and a `RangeError` for an unknown key, target, pass or option, or a value that an option cannot have.
 */
export function compile(source: string, options: CompileOptions = {}): CompileResult {
  return compileIr(source, options);
}

export interface CyclesOptions extends Omit<CompileOptions, 'emit' | 'syntax'> {
  /** By llvm-mca's name. By default the target's first. */
  readonly cpu?: string;
}

export interface LoopEstimate {
  readonly function: string;
  /** Of the loop's header, in the assembly that `compile` gives. */
  readonly label: string;
  /** Of its back edge, in the source. */
  readonly line: number;
  /** For one trip. */
  readonly cycles: number;
  /** How many iterations of the written loop one trip does. */
  readonly elements: number;
  /** For a loop that Lanewise vectorised: how many times as fast as the scalar loop it is. */
  readonly gain?: number;
  /** Whether it only finishes what a wider loop leaves. */
  readonly remainder: boolean;
  /** What limits it, in a sentence. */
  readonly bound: string;
  /** What the estimate leaves out, a sentence each. */
  readonly caveats: readonly string[];
  /** Its hot path, as llvm-mca reads it. */
  readonly assembly: string;
}

export interface CyclesResult extends Pick<CompileResult, 'ok' | 'target' | 'diagnostics'> {
  readonly cpu: string;
  readonly loops: readonly LoopEstimate[];
}

/** Compiles LLVM IR text, and estimates the speed of each inner loop. It reports faults as `compile` does. */
export function cycles(source: string, options: CyclesOptions = {}): CyclesResult {
  return estimateCycles(source, options);
}
