/** The hierarchy of natural loops. */

import type { Block } from '../ir/function';
import { type DominatorTree, dominatorsOf } from './dominators';
import { type AnyBlock, cachedByControlFlow, type Graph, type GraphBlock } from './graph';

export class Loop<B extends GraphBlock<B> = Block> {
  parent: Loop<B> | undefined = undefined;
  readonly children: Loop<B>[] = [];
  /** In reverse post-order, so the header is first. Includes the blocks of inner loops. */
  readonly blocks: B[] = [];
  /** 1 for an outermost loop. */
  depth = 1;
  /** In `innerToOuter`, where it ends a run of `size` loops: those inside it, and itself. */
  place = 0;
  size = 1;

  constructor(
    readonly header: B,
    /** The blocks that branch back to the header. */
    readonly latches: readonly B[],
    private readonly forest: LoopForest<B>,
  ) {}

  contains(block: B): boolean {
    const own = this.forest.loopOf(block);
    return own !== undefined && own.place <= this.place && own.place > this.place - this.size;
  }

  /** The only block outside that branches to the header. */
  get soleEntry(): B | undefined {
    let entry: B | undefined;
    for (const block of this.header.predecessors) {
      if (this.contains(block)) continue;
      if (entry) return undefined;
      entry = block;
    }
    return entry;
  }

  /** The only way in, if that block has no other successor. */
  get preheader(): B | undefined {
    const entry = this.soleEntry;
    return entry?.successors.length === 1 ? entry : undefined;
  }

  /** The blocks inside that can leave. */
  exitingBlocks(): B[] {
    const exiting: B[] = [];
    for (const block of this.blocks) if (this.canLeaveFrom(block)) exiting.push(block);
    return exiting;
  }

  canLeaveFrom(block: B): boolean {
    for (const successor of block.successors) if (!this.contains(successor)) return true;
    return false;
  }

  /** The blocks outside that it can leave to. */
  exitBlocks(): B[] {
    const exits = new Set<B>();
    for (const { successors } of this.blocks) for (const next of successors) if (!this.contains(next)) exits.add(next);
    return [...exits];
  }
}

export class LoopForest<B extends GraphBlock<B> = Block> {
  readonly roots: Loop<B>[] = [];
  /** Every loop, after the loops inside it; siblings in program order. */
  readonly innerToOuter: Loop<B>[] = [];
  /** Edges that close a cycle with several entries. Such a cycle is no `Loop`. */
  readonly irreducibleEdges: { readonly from: B; readonly to: B }[] = [];
  private readonly innermost: (Loop<B> | undefined)[];

  constructor(graph: Graph<B>) {
    const tree = dominatorsOf(graph);
    this.innermost = new Array(graph.blockIdLimit);
    for (let rank = tree.order.length - 1; rank >= 0; rank--) this.discover(tree.order[rank], tree);

    for (const block of tree.order) {
      const own = this.loopOf(block);
      if (own?.header === block) {
        own.depth = (own.parent?.depth ?? 0) + 1;
        (own.parent?.children ?? this.roots).push(own);
      }
      for (let loop = own; loop; loop = loop.parent) loop.blocks.push(block);
    }
    const stack = this.roots.slice();
    for (let loop = stack.pop(); loop; loop = stack.pop()) {
      this.innerToOuter.push(loop);
      for (const child of loop.children) stack.push(child);
    }
    this.innerToOuter.reverse();
    let place = 0;
    for (const loop of this.innerToOuter) {
      loop.place = place++;
      if (loop.parent) loop.parent.size += loop.size;
    }
  }

  /** The innermost loop that holds `block`. */
  loopOf(block: B): Loop<B> | undefined {
    return block.id < this.innermost.length ? this.innermost[block.id] : undefined;
  }

  depthOf(block: B): number {
    return this.loopOf(block)?.depth ?? 0;
  }

  /** Walks back from the latches, adopting the loops found before, which are inner ones. */
  private discover(header: B, tree: DominatorTree<B>): void {
    let latches: B[] | undefined;
    for (const from of header.predecessors) {
      if (tree.rank(from) < tree.rank(header)) continue;
      if (!tree.dominates(header, from)) this.irreducibleEdges.push({ from, to: header });
      else if (latches) latches.push(from);
      else latches = [from];
    }
    if (!latches) return;

    const loop = new Loop(header, latches, this);
    this.innermost[header.id] = loop;
    const pending = latches.slice();
    for (let block = pending.pop(); block; block = pending.pop()) {
      let owner = this.loopOf(block);
      while (owner?.parent) owner = owner.parent;
      if (owner === loop || !tree.isReachable(block)) continue;
      if (owner) owner.parent = loop;
      else this.innermost[block.id] = loop;
      for (const predecessor of (owner?.header ?? block).predecessors) pending.push(predecessor);
    }
  }
}

const cached = cachedByControlFlow((graph: Graph<AnyBlock>): unknown => new LoopForest(graph));

export function loopsOf<B extends GraphBlock<B>>(graph: Graph<B>): LoopForest<B> {
  return cached(graph) as LoopForest<B>;
}
