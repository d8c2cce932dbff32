/** Lanewise as a library, for Node and for browsers. */
import type { ModuleOutput, OutputForm, Settings } from './compiler/pipeline/results';
import { Session } from './compiler/pipeline/session';

export type { Diagnostic, Report } from './compiler/pipeline/results';

export interface CompileOptions extends Settings {
  /** `asm` by default; `ir` stops after the IR passes. */
  readonly emit?: OutputForm;
}

export type CompileResult = ModuleOutput;

/**
 * Compiles LLVM IR text. A fault in the source comes back in `diagnostics`.
 * Throws a `RangeError` only for an unknown target, pass or option, or a value that an option cannot have.
 */
export function compile(source: string, { emit = 'asm', ...settings }: CompileOptions = {}): CompileResult {
  if (emit !== 'asm' && emit !== 'ir') throw new RangeError(`emit is "asm" or "ir", not "${emit}"`);
  const session = new Session();
  session.load(source);
  return session.output(emit, settings);
}
