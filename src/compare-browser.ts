/** `lanewise/compare` in a browser, and its types everywhere. It is apart from `compile`, which stays small. */
import type { SourceOptions } from './clang-browser.js';
import { browserHost, fetchSolver } from './library/browser-host';
import { comparerOn } from './library/compare-source';

export interface CompareOptions extends Pick<SourceOptions, 'target' | 'cflags' | 'headers' | 'clangUrl'> {
  /** `ir` by default. */
  readonly language?: 'ir' | 'c' | 'c++';
  /** In seconds, for the proof. 10 by default. */
  readonly timeLimit?: number;
  /** In a browser, where the package's folder `dist/z3/` is served. By default, where it lies beside this module. */
  readonly solverUrl?: string | URL;
}

/** A lane is a number, `poison`, `null`, or a pointer such as `&a+16`, which counts bytes. */
export interface NamedLanes {
  readonly name: string;
  readonly type: string;
  readonly lanes: readonly string[];
}

export type Comparison =
  | { readonly verdict: 'proved' }
  /** For the arguments in `counts` between `from`, which is 0 or 1, and `bound`. If it names none, for runs in which no loop makes more trips. */
  | { readonly verdict: 'bounded'; readonly from: number; readonly bound: number; readonly counts: readonly string[] }
  /** They agreed on `runs` inputs, and `reason` says why there is no proof. */
  | { readonly verdict: 'tested'; readonly runs: number; readonly reason: string }
  | {
      readonly verdict: 'different';
      readonly difference: string;
      readonly inputs: {
        readonly args: readonly NamedLanes[];
        readonly buffers: readonly (NamedLanes & { readonly misalignment?: number })[];
        readonly globals?: readonly NamedLanes[];
      };
    };

/**
 * May the function `rewrite` stand in for `original`? Z3 is loaded when a proof is first needed, and works on the
 * calling thread. Rejects for a wrong argument, and with a `SyntaxError` for a fault in the source.
 */
export const compare: (
  source: string,
  original: string,
  rewrite: string,
  options?: CompareOptions,
) => Promise<Comparison> = comparerOn(browserHost, fetchSolver);
