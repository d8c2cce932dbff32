/** What the SCoP pane shows. Plain data. */
import type { Origin } from '../../ir/origin';

export interface AccessView {
  readonly kind: 'array' | 'scalar' | 'phi';
  /** `may-write` is a write that the statement does not always make. */
  readonly mode: 'read' | 'write' | 'may-write';
  /** `A[i0 + 1]`, or a value's name. */
  readonly text: string;
  readonly origin: Origin;
}

export interface InstructionView {
  readonly text: string;
  readonly origin: Origin;
  /** The forwardings whose tree it belongs to: as an original before the pass, and as a copy after it. */
  readonly trees: readonly number[];
  /** Nothing needs it any more. */
  readonly isDead: boolean;
}

export interface StatementView {
  /** The same before and after. */
  readonly index: number;
  readonly name: string;
  readonly origin: Origin;
  readonly counters: readonly string[];
  readonly constraints: readonly string[];
  /** If not, the statement runs in only some of the iterations that the constraints allow. */
  readonly isDomainExact: boolean;
  /** It holds the arms of a branch that is not affine. */
  readonly isRegion: boolean;
  readonly instructions: readonly InstructionView[];
  readonly accesses: readonly AccessView[];
}

/** A value that travels from one statement to another, or round a loop, in a register. */
export interface ScalarDependence {
  readonly kind: 'scalar' | 'phi';
  readonly value: string;
  readonly from: number;
  readonly to: number;
  /** The attempt to remove it, by its place in `forwardings`. */
  readonly forwarding: number | undefined;
}

export interface ScopModel {
  readonly statements: readonly StatementView[];
  readonly dependences: readonly ScalarDependence[];
}

export interface TreeRow {
  readonly depth: number;
  readonly value: string;
  /** What is done about it, such as `copied`, `constant` or `loaded from B[i0]`. */
  readonly treatment: string;
  readonly isLeaf: boolean;
}

export interface ForwardingView {
  readonly value: string;
  readonly to: number;
  readonly isForwarded: boolean;
  /** The remark, and the instruction that it points at. */
  readonly message: string;
  readonly origin: Origin;
  /** In pre-order. Empty for a refusal. */
  readonly tree: readonly TreeRow[];
}

export interface ScopView {
  readonly name: string;
  readonly origin: Origin;
  readonly before: ScopModel;
  readonly after: ScopModel;
  readonly forwardings: readonly ForwardingView[];
}

export interface ScopInsight {
  readonly scops: readonly ScopView[];
  /** Why the other loops are in no SCoP. */
  readonly rejections: readonly { readonly message: string; readonly origin: Origin }[];
  /** SCoPs that were handled, but are too many or too large to describe. */
  readonly omitted: number;
}

declare module '../pass' {
  interface Insights {
    scops: ScopInsight;
  }
}
