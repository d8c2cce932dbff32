/** The acyclic control flow of one iteration of an innermost loop that tests at the bottom. */

import type { DominatorTree } from '../../../analysis/dominators';
import type { Loop } from '../../../analysis/loops';
import type { Block } from '../../../ir/function';
import { instructionsIn } from '../../../ir/function';
import { labelOf } from '../../../ir/printer';
import type { Instruction } from '../../../ir/values';

export class Control {
  readonly header: Block;
  readonly latch: Block;
  readonly instructions: readonly Instruction[];
  /** For each block, the earliest one that runs exactly when it does. */
  private readonly leaders = new Map<Block, Block>();
  private readonly positions: ReadonlyMap<Instruction, number>;

  constructor(
    readonly loop: Loop,
    dominators: DominatorTree,
  ) {
    this.header = loop.header;
    [this.latch] = loop.latches;
    this.instructions = instructionsIn(loop.blocks);
    this.positions = new Map(this.instructions.map((instruction, position) => [instruction, position]));
    for (const block of loop.blocks) {
      const above = block === loop.header ? undefined : dominators.immediateDominator(block);
      this.leaders.set(block, above && this.isUnavoidable([block], above) ? this.leaderOf(above) : block);
    }
  }

  has(instruction: Instruction): boolean {
    return this.positions.has(instruction);
  }

  positionOf(instruction: Instruction): number {
    return this.positions.get(instruction) ?? -1;
  }

  leaderOf(block: Block): Block {
    return this.leaders.get(block) ?? block;
  }

  isConditional({ block }: Instruction): boolean {
    return this.leaderOf(block) !== this.header;
  }

  /** The branches that choose among the loop's own blocks. */
  get branches(): Instruction[] {
    return this.loop.blocks
      .filter((block) => block !== this.latch && block.successors.length > 1)
      .map((block) => block.terminator);
  }

  /** Whether every way from `start` to the end of the iteration passes one of `blocks`. */
  isUnavoidable(blocks: readonly Block[], start = this.header): boolean {
    return !this.reachable(start, blocks).has(this.latch);
  }

  /** Whether `later` can run after `earlier` in one iteration. */
  follows(later: Instruction, earlier: Instruction): boolean {
    return this.positionOf(later) > this.positionOf(earlier) && this.reachable(earlier.block, []).has(later.block);
  }

  /** The condition under which a block runs, as a formula. Empty if it always does. */
  describe(block: Block, depth = 0): string {
    const leader = this.leaderOf(block);
    if (leader === this.header) return '';
    if (depth > MAX_FORMULA_DEPTH) return `runs(${labelOf(leader)})`;
    const ways = leader.predecessors.map((from) =>
      [this.describe(from, depth + leader.predecessors.length), describeEdge(from, leader)].filter(Boolean).join(' ∧ '),
    );
    return ways.length === 1 ? ways[0] : `(${ways.join(' ∨ ')})`;
  }

  private reachable(start: Block, avoided: readonly Block[]): Set<Block> {
    const reached = new Set(avoided.includes(start) ? [] : [start]);
    for (const block of reached) {
      if (block === this.latch) continue;
      for (const next of block.successors) if (!avoided.includes(next)) reached.add(next);
    }
    return reached;
  }
}

const MAX_FORMULA_DEPTH = 6;

function describeEdge(from: Block, to: Block): string {
  const { opcode, operands, targets } = from.terminator;
  if (from.successors.length === 1) return '';
  const tested = labelOf(operands[0]);
  if (opcode === 'br') return targets[0] === to ? tested : `¬${tested}`;
  const isDefault = targets[0] === to;
  const cases = operands.filter((_, index) => index > 0 && (targets[index] === to) !== isDefault);
  return `${tested} ${isDefault ? '∉' : '∈'} {${cases.map(labelOf).join(', ')}}`;
}
