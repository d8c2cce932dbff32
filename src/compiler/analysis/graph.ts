/** What the control-flow analyses need. Functions of the IR and of machine code both fit. */

import type { Analyses } from '../ir/function';

export interface GraphBlock<B> {
  readonly id: number;
  readonly predecessors: readonly B[];
  readonly successors: readonly B[];
}

export interface AnyBlock extends GraphBlock<AnyBlock> {}

export interface Graph<B extends GraphBlock<B>> {
  readonly entry: B;
  readonly blockIdLimit: number;
  readonly controlFlowRevision: number;
  /** For `cachedByControlFlow`. A `WeakMap` would keep every function alive until a full collection. */
  readonly analyses: Analyses;
}

let analysisCount = 0;

/** An index into `Graph.analyses`. */
export const newAnalysisSlot = (): number => analysisCount++;

/** Remembers `compute`'s answer for a function until its control flow changes. */
export function cachedByControlFlow<G extends Pick<Graph<never>, 'analyses' | 'controlFlowRevision'>, Result>(
  compute: (graph: G) => Result,
): (graph: G) => Result {
  const slot = newAnalysisSlot();
  return (graph) => {
    const known = graph.analyses[slot];
    if (known?.revision === graph.controlFlowRevision) return known.result as Result;
    const result = compute(graph);
    graph.analyses[slot] = { revision: graph.controlFlowRevision, result };
    return result;
  };
}

/** The reachable blocks, each before its successors but for back edges. A first successor tends to come first. */
export function reversePostOrder<B extends GraphBlock<B>>(graph: Graph<B>): B[] {
  const order: B[] = [];
  /** By block id, once it is seen: its successors, and how many of them are yet to be followed. */
  const successors = new Array<readonly B[] | undefined>(graph.blockIdLimit);
  const left = new Array<number>(graph.blockIdLimit).fill(0);
  const stack = [graph.entry];
  while (stack.length > 0) {
    const block = stack[stack.length - 1];
    let own = successors[block.id];
    if (!own) {
      own = successors[block.id] = block.successors;
      left[block.id] = own.length;
    }
    if (left[block.id] === 0) {
      order.push(block);
      stack.pop();
      continue;
    }
    const successor = own[--left[block.id]];
    if (!successors[successor.id]) stack.push(successor);
  }
  return order.reverse();
}
