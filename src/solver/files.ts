/** The files that Z3 ships as. */
import type { PackedFile } from '../clang/files.ts';

export const SOLVER_FOLDER = 'z3';

export interface SolverFiles {
  /** Gzipped WebAssembly. */
  readonly program: PackedFile;
  /** The name of a module whose default export is a `SolverScript`. */
  readonly script: string;
}
