/** What the page is told about each loop. Lines count from the function's `define`. */

export interface VerdictObstacle {
  readonly code: string;
  readonly message: string;
  readonly lines: readonly number[];
}

export interface Candidate {
  readonly mode: 'traditional' | 'predicated';
  /** Times `vscale`, if scalable. */
  readonly lanes: number;
  readonly scalable: boolean;
  /** In a strip-mined loop, LMUL: how many registers hold a vector of the widest element. */
  readonly group?: number;
  /** For one iteration of the scalar loop, in cycles. */
  readonly cost: number;
  /** Why it was not chosen, as a phrase. */
  readonly lost?: string;
}

export interface GovernedBlock {
  readonly name: string;
  /** A formula over the loop's own conditions, such as `active ∧ %c ∧ ¬%d`. */
  readonly predicate: string;
  readonly instructions: readonly { readonly text: string; readonly lines: readonly number[] }[];
}

export interface LoopVerdict {
  /** The name of the header, with its `%`. */
  readonly loop: string;
  /** The lines of its back edge, which name the same loop on every target. */
  readonly lines: readonly number[];
  readonly depth: number;
  /** For an inlined copy, the line of the function's own call, counted as `lines` are. */
  readonly inlinedAt?: number;
  /** One sentence. */
  readonly summary: string;
  /** Empty if it was vectorised. */
  readonly obstacles: readonly VerdictObstacle[];
  readonly scalarCost?: number;
  readonly candidates: readonly Candidate[];
  /** Why other plans were not even priced, in sentences. */
  readonly ruledOut?: readonly string[];
  readonly chosen?: Candidate & {
    /** Whether the lanes go across the loops inside it, by `outer-vectorize`. */
    readonly isOuter?: boolean;
    readonly unroll: number;
    /** Whether a scalar loop finishes what the vector loops leave. */
    readonly hasScalarTail: boolean;
    readonly idioms: readonly string[];
    /** How it goes beyond a plain vector loop, in sentences. */
    readonly techniques: readonly string[];
    readonly runTimeTests: readonly string[];
    /** For a predicated loop, or one with branches inside. */
    readonly blocks: readonly GovernedBlock[];
  };
}

declare module '../pass' {
  interface Insights {
    loopVerdict: LoopVerdict;
  }
}
