/** Dominators, by the iteration of Cooper, Harvey and Kennedy. */

import type { Block } from '../ir/function';
import type { Instruction, Value } from '../ir/values';
import { type AnyBlock, cachedByControlFlow, type Graph, type GraphBlock, reversePostOrder } from './graph';

export class DominatorTree<B extends GraphBlock<B> = Block> {
  /** The reachable blocks in reverse post-order. */
  readonly order: readonly B[];
  /** By block id: the place in `order`, or -1. The other arrays go by that place. */
  private readonly ranks: number[];
  private readonly parents: number[];
  /** A subtree takes up `sizes` places of a pre-order walk, from `starts`. */
  private readonly starts: number[];
  private readonly sizes: number[];

  constructor(graph: Graph<B>) {
    this.order = reversePostOrder(graph);
    const count = this.order.length;
    this.ranks = new Array<number>(graph.blockIdLimit).fill(-1);
    for (let rank = 0; rank < count; rank++) this.ranks[this.order[rank].id] = rank;
    this.parents = new Array<number>(count).fill(-1);
    this.sizes = new Array<number>(count).fill(1);
    this.starts = new Array<number>(count).fill(0);
    this.findParents();

    for (let rank = count - 1; rank > 0; rank--) this.sizes[this.parents[rank]] += this.sizes[rank];
    const taken = new Array<number>(count).fill(1);
    for (let rank = 1; rank < count; rank++) {
      const parent = this.parents[rank];
      this.starts[rank] = this.starts[parent] + taken[parent];
      taken[parent] += this.sizes[rank];
    }
  }

  /** The block's place in `order`, or -1 if it is unreachable or newer than the tree. */
  rank(block: B): number {
    return block.id < this.ranks.length ? this.ranks[block.id] : -1;
  }

  isReachable(block: B): boolean {
    return this.rank(block) >= 0;
  }

  immediateDominator(block: B): B | undefined {
    const rank = this.rank(block);
    return rank > 0 ? this.order[this.parents[rank]] : undefined;
  }

  /** A block dominates itself, and every block dominates an unreachable one. */
  dominates(above: B, below: B): boolean {
    const high = this.rank(above);
    const low = this.rank(below);
    if (low < 0 || high < 0) return low < 0;
    const distance = this.starts[low] - this.starts[high];
    return distance >= 0 && distance < this.sizes[high];
  }

  commonDominator(a: B, b: B): B {
    return this.order[this.meet(this.rank(a), this.rank(b))];
  }

  /** The reachable blocks, each followed at once by all that it dominates. */
  preOrder(): B[] {
    const walk = new Array<B>(this.order.length);
    for (let rank = 0; rank < walk.length; rank++) walk[this.starts[rank]] = this.order[rank];
    return walk;
  }

  private findParents(): void {
    this.parents[0] = 0;
    for (let changed = true; changed; ) {
      changed = false;
      for (let rank = 1; rank < this.order.length; rank++) {
        let parent = -1;
        for (const predecessor of this.latestFirst(this.order[rank].predecessors)) {
          const source = this.ranks[predecessor.id];
          if (source >= 0 && this.parents[source] >= 0) parent = parent < 0 ? source : this.meet(parent, source);
        }
        changed ||= parent !== this.parents[rank];
        this.parents[rank] = parent;
      }
    }
  }

  /** So that the meet of a long ladder of predecessors climbs it only once. */
  private latestFirst(blocks: readonly B[]): readonly B[] {
    return blocks.length > 8 ? blocks.toSorted((a, b) => this.rank(b) - this.rank(a)) : blocks;
  }

  private meet(first: number, second: number): number {
    let a = first;
    let b = second;
    while (a !== b) {
      if (a > b) a = this.parents[a];
      else b = this.parents[b];
    }
    return a;
  }
}

const cached = cachedByControlFlow((graph: Graph<AnyBlock>): unknown => new DominatorTree(graph));

export function dominatorsOf<B extends GraphBlock<B>>(graph: Graph<B>): DominatorTree<B> {
  return cached(graph) as DominatorTree<B>;
}

/** Whether `value` is defined on every path to `point`, before it. For a phi's operand, pass the incoming terminator. */
export function isAvailableAt(value: Value, point: Instruction, tree = dominatorsOf(point.block.parent)): boolean {
  if (value.kind !== 'instruction') return true;
  if (value.block === point.block) return value.precedes(point);
  return value.opcode === 'invoke' ? hasReturnedIn(value, point.block, tree) : tree.dominates(value.block, point.block);
}

/** Whether every path to `block` leaves `invoke` by its normal edge, the only one on which it has a result. */
export function hasReturnedIn(invoke: Instruction, block: Block, tree: DominatorTree): boolean {
  const [normal] = invoke.targets;
  return (
    tree.dominates(normal, block) &&
    normal.predecessors.every(
      (from) => from === invoke.block || !tree.isReachable(from) || tree.dominates(normal, from),
    )
  );
}
