/** What the page, the compiler and the worker that times WebAssembly tell each other. */

/** A number that is `at` for the probed count, and grows by `step` with each one more. */
export interface Growing {
  readonly at: number;
  readonly step: number;
}

export type Argument =
  | { readonly kind: 'number'; readonly value: Growing; readonly isWide: boolean }
  | { readonly kind: 'pointer'; readonly buffer: number; readonly offset: Growing };

export interface BufferPlan {
  readonly name: string;
  readonly laneBytes: number;
  readonly isFloat: boolean;
  /** At the probed count. It grows with the count to the power `degree`. */
  readonly lanes: number;
  readonly degree: number;
  /** Repeated to fill it. */
  readonly pattern: Uint8Array;
}

/** How to call a function for any count. */
export interface Scenario {
  readonly symbol: string;
  readonly count: number;
  readonly returnsFloat: boolean;
  readonly args: readonly Argument[];
  readonly buffers: readonly BufferPlan[];
}

export interface Build {
  readonly title: string;
  readonly assembly: string;
}

/** Nanoseconds for each element: the median of the samples, and their quartiles. */
export interface Spread {
  readonly low: number;
  readonly median: number;
  readonly high: number;
}

export interface Point {
  readonly count: number;
  /** In the order of the builds. */
  readonly times: readonly Spread[];
}

export interface Measurement {
  readonly points: readonly Point[];
  /** Why there are no more points, if it is not that they took long enough. */
  readonly problem?: string;
  /** Whether the results differed only as floats do that were added in another order. */
  readonly roundsDifferently: boolean;
  readonly cyclesPerNanosecond: number;
}
