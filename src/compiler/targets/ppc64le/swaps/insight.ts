/**
 * What `swap-removal` publishes for the swap-web pane: plain data, with every sentence already written.
 * A target without this pass (POWER9, say) publishes nothing.
 */
import type { Origin } from '../../../ir/origin';

export type SwapMode = 'classic' | 'placement';

/** Whether a register holds its halves as the program means them, exchanged, or both at once because they are equal. */
export type LaneOrder = 'true' | 'swapped' | 'either';

/**
 * `load` and `store` exchange the halves. `boundary` is an argument, a result or a call's operand, whose order the ABI
 * fixes. An `operation` ignores lane order, and a `lane-operation` does not.
 */
export type WebNodeKind = 'load' | 'store' | 'swap' | 'operation' | 'lane-operation' | 'constant' | 'phi' | 'boundary';

export interface WebNode {
  /** Unique in the function: the machine instruction's or phi's id. The mode that did not run inserts negative ones. */
  readonly id: number;
  readonly kind: WebNodeKind;
  /** For small boxes: `vadduwm`, `phi`, `argument`. */
  readonly mnemonic: string;
  /** The instruction, with virtual registers. */
  readonly text: string;
  /** One sentence on what the instruction does. */
  readonly doc: string;
  readonly origin: Origin;
  /** Its block's name. */
  readonly block: string;
  /** The innermost loop around it, as an index into `SwapWebs.loops`. */
  readonly loop?: number;
}

/** A value, from the node that makes it to one that reads it. Each pair of nodes has at most one. */
export interface WebEdge {
  readonly from: number;
  readonly to: number;
  readonly order: LaneOrder;
  /** How many lanes to draw in its glyph: 2, 4, 8 or 16. */
  readonly lanes: number;
  /** Whether it comes round a loop, into a phi. */
  readonly isBackEdge?: boolean;
}

export interface SwapCount {
  readonly total: number;
  readonly inLoops: number;
}

export type NodeChange =
  /** `why` is one sentence. A node that is removed need not be a swap: a shuffle may become idle. */
  | { readonly id: number; readonly fate: 'removed' | 'kept' | 'inserted'; readonly why: string }
  /** `text` is the new instruction, and `why` is like "Lane 1 becomes lane 3." */
  | { readonly id: number; readonly fate: 'rewritten'; readonly why: string; readonly text: string };

export interface Blame {
  readonly node: number;
  /** One of the pass's remark codes. */
  readonly code: string;
  readonly reason: string;
}

/** Classic mode takes gather, join, reject, mark and rewrite. Placement has cut in place of reject. */
export interface WebStep {
  readonly phase: 'gather' | 'join' | 'reject' | 'cut' | 'mark' | 'rewrite';
  /** A sentence or two on what the step did to this web. */
  readonly text: string;
  /** The nodes to emphasise. Steps up to `mark` are about the graph before, and `rewrite` about the graph after. */
  readonly nodes: readonly number[];
}

export interface WebOutcome {
  /** `cleared`: no swap is left. `forced`: the web was rejected, and its swaps were removed anyway, so it is wrong. */
  readonly status: 'cleared' | 'reduced' | 'unchanged' | 'rejected' | 'forced';
  /** One sentence. */
  readonly verdict: string;
  readonly after: SwapCount;
  /** Why the web was rejected, or what makes the remaining swaps necessary. The chief one is first. */
  readonly blame: readonly Blame[];
  /** Every swap has one, and so has every other node that changed. */
  readonly changes: readonly NodeChange[];
  /** The graph after has the web's nodes, less those removed, and these. */
  readonly inserted: readonly WebNode[];
  /** The edges of the graph after. */
  readonly edges: readonly WebEdge[];
  /** The nodes that work on swapped values afterwards: one side of the cut. */
  readonly swapped: readonly number[];
  readonly steps: readonly WebStep[];
}

/** Vector instructions joined by the values that they pass to each other. Only webs with a swap are listed. */
export interface SwapWeb {
  /** From 1, in program order. Remarks use the same number. */
  readonly number: number;
  /** The graph before the pass. Nodes are in program order. */
  readonly nodes: readonly WebNode[];
  readonly edges: readonly WebEdge[];
  readonly before: SwapCount;
  /** Both, whichever ran. */
  readonly outcomes: Readonly<Record<SwapMode, WebOutcome>>;
}

export interface WebLoop {
  /** The name of its header block. */
  readonly header: string;
  readonly parent?: number;
  /** 1 for an outermost loop. */
  readonly depth: number;
}

export interface SwapWebs {
  /** The mode whose outcome is in the code. */
  readonly mode: SwapMode;
  readonly webs: readonly SwapWeb[];
  readonly loops: readonly WebLoop[];
  /** For the whole function. */
  readonly before: SwapCount;
  readonly after: Readonly<Record<SwapMode, SwapCount>>;
  /** Webs that were handled, but are too many or too large to describe. */
  readonly omitted: number;
}

declare module '../../../passes/pass' {
  interface Insights {
    swapWebs: SwapWebs;
  }
}
