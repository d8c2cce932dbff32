/** The acyclic control flow of one iteration of an innermost loop, as it is when no exit is taken. */

import type { DominatorTree } from '../../../analysis/dominators';
import type { Loop } from '../../../analysis/loops';
import { isSpeculatable } from '../../../ir/effects';
import type { Block } from '../../../ir/function';
import { instructionsIn } from '../../../ir/function';
import { labelOf } from '../../../ir/printer';
import type { Instruction, Value } from '../../../ir/values';

export class Control {
  readonly header: Block;
  readonly latch: Block;
  readonly instructions: readonly Instruction[];
  /** For each block, the earliest one that runs exactly when it does. */
  private readonly leaders = new Map<Block, Block>();
  private readonly conditions = new Map<Block, readonly Value[]>();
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

  /** Whether the block ends by choosing among the loop's own blocks. */
  forks(block: Block): boolean {
    return block !== this.latch && block.successors.filter((next) => this.loop.contains(next)).length > 1;
  }

  get branches(): Instruction[] {
    return this.loop.blocks.filter((block) => this.forks(block)).map((block) => block.terminator);
  }

  /** The tested values that decide whether a block runs. */
  conditionsOf(block: Block): readonly Value[] {
    const leader = this.leaderOf(block);
    let conditions = this.conditions.get(leader);
    if (!conditions) {
      conditions = leader === this.header ? [] : this.conditionsOfEdges(leader);
      this.conditions.set(leader, conditions);
    }
    return conditions;
  }

  /** What the vector of an instruction is built from: its operands, and the conditions that blend or mask it. */
  inputsOf(instruction: Instruction): readonly Value[] {
    const { opcode, operands, block } = instruction;
    if (opcode === 'phi') return operands.concat(this.conditionsOfEdges(block));
    return isSpeculatable(instruction) ? operands : operands.concat(this.conditionsOf(block));
  }

  /** All in the loop that `roots` are computed from. `carriedInto` says what a header phi is. */
  sliceOf(roots: readonly Value[], carriedInto: (phi: Instruction) => readonly Value[]): Set<Instruction> {
    const slice = new Set<Instruction>();
    const add = (value: Value): void => {
      if (value.kind === 'instruction' && this.has(value)) slice.add(value);
    };
    roots.forEach(add);
    for (const member of slice) (this.isHeaderPhi(member) ? carriedInto(member) : this.inputsOf(member)).forEach(add);
    return slice;
  }

  isHeaderPhi(value: Value): boolean {
    return value.kind === 'instruction' && value.opcode === 'phi' && value.parent === this.header;
  }

  /** A header phi's value in the next iteration. */
  nextOf(phi: Instruction): Value {
    return phi.incomingFrom(this.latch);
  }

  /** Its value in the first, if every way into the loop agrees. */
  firstOf(phi: Instruction): Value | undefined {
    const [first, ...others] = phi.operands.filter((_, index) => phi.incoming[index] !== this.latch);
    return others.every((other) => other === first) ? first : undefined;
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
      [this.describe(from, depth + leader.predecessors.length), this.forks(from) && describeEdge(from, leader)]
        .filter(Boolean)
        .join(' ∧ '),
    );
    return ways.length === 1 ? ways[0] : `(${ways.join(' ∨ ')})`;
  }

  private conditionsOfEdges({ predecessors }: Block): readonly Value[] {
    const tested = (from: Block): Value[] => (this.forks(from) ? [from.terminator.operands[0]] : []);
    return [...new Set(predecessors.flatMap((from) => this.conditionsOf(from).concat(tested(from))))];
  }

  private reachable(start: Block, avoided: readonly Block[]): Set<Block> {
    const reached = new Set(avoided.includes(start) ? [] : [start]);
    for (const block of reached) {
      if (block === this.latch) continue;
      for (const next of block.successors) if (this.loop.contains(next) && !avoided.includes(next)) reached.add(next);
    }
    return reached;
  }
}

const MAX_FORMULA_DEPTH = 6;

function describeEdge(from: Block, to: Block): string {
  const { opcode, operands, targets } = from.terminator;
  const tested = labelOf(operands[0]);
  if (opcode === 'br') return targets[0] === to ? tested : `¬${tested}`;
  const isDefault = targets[0] === to;
  const cases = operands.filter((_, index) => index > 0 && (targets[index] === to) !== isDefault);
  return `${tested} ${isDefault ? '∉' : '∈'} {${cases.map(labelOf).join(', ')}}`;
}
