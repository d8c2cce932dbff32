/** What the page asks about two functions, and what it is told. */
import type { Equivalence } from '../compiler/compare/results';
import type { Speed } from '../compiler/compare/speed';
import type { SourceNames } from '../compiler/exec/renaming';
import type { SolverFiles } from '../solver/files';
import type { Program } from './protocol';

export type { Equivalence, Speed };

/** What a function is compared with. With no field, it is the function itself as it was written. */
export interface Reference {
  /** Another function of the source. */
  readonly function?: string | undefined;
  /** The key of an earlier stage. */
  readonly stage?: string | undefined;
  /** An earlier source. */
  readonly program?: Program | undefined;
}

export interface SolverSite {
  /** Its address, with the final slash. */
  readonly folder: string;
  readonly files: SolverFiles;
  readonly seconds: number;
}

export interface EquivalenceRequest {
  readonly original: Reference;
  /** The rewrite is the subject's function: at this stage, or else as it was written. */
  readonly stage?: string | undefined;
}

export type EquivalenceAnswer =
  | { readonly result: Equivalence; readonly names: SourceNames; readonly problem?: undefined }
  /** A sentence on why the two cannot be compared. */
  | { readonly problem: string };

export interface SpeedPair {
  readonly cpu: string;
  /** The original's and the rewrite's. One that does not compile has none. */
  readonly speeds: readonly (Speed | undefined)[];
}
