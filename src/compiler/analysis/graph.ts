/** What the control-flow analyses need. Functions of the IR and of machine code both fit. */
import type { Analyses } from '../ir/function';

export interface GraphBlock<B> {
  readonly id: number;
  readonly predecessors: readonly B[];
  readonly successors: readonly B[];
}

export interface Graph<B extends GraphBlock<B>> {
  readonly entry: B;
  readonly blockIdLimit: number;
  readonly controlFlowRevision: number;
  /** For `cachedByControlFlow`. A `WeakMap` would keep every function alive until a full collection. */
  readonly analyses: Analyses;
}

let analysisCount = 0;

/** Remembers `compute`'s answer for a function until its control flow changes. */
export function cachedByControlFlow<Result>(
  compute: <B extends GraphBlock<B>>(graph: Graph<B>) => Result,
): <B extends GraphBlock<B>>(graph: Graph<B>) => Result {
  const slot = analysisCount++;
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
  const seen = new Uint8Array(graph.blockIdLimit);
  const visit = (block: B) => {
    seen[block.id] = 1;
    const { successors } = block;
    return { block, successors, left: successors.length };
  };
  const stack = [visit(graph.entry)];
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    if (top.left === 0) {
      order.push(top.block);
      stack.pop();
      continue;
    }
    const successor = top.successors[--top.left];
    if (!seen[successor.id]) stack.push(visit(successor));
  }
  return order.reverse();
}
