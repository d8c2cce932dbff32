/**
 * What differs between iterations of the outer loop that run side by side: ISPC's `varying`, against its `uniform`.
 *
 * A part of a loop's body is convergent if all the iterations that start that body reach it, or none. A loop is
 * divergent if they may leave it at different times. What is uniform in such a loop is varying after it.
 */
import { Loop } from '../../analysis/loops';
import type { Block } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import { headOf, type NestShape, type Node } from './shape';

export class Divergence {
  private readonly varying: Set<Instruction>;
  private readonly divergentNodes = new Set<Node>();
  private readonly divergentLoops = new Set<Loop>();
  /** For each node, the earliest of its loop's body that runs exactly when it does. */
  private readonly leaders = new Map<Node, Node>();

  constructor(
    private readonly shape: NestShape,
    /** Those that vary whatever their operands are. */
    seeds: readonly Instruction[] = [],
  ) {
    this.varying = new Set([...shape.root.header.phis(), ...seeds]);
    for (const loop of shape.loops) this.findLeaders(loop);
    const known = () => this.varying.size + this.divergentNodes.size + this.divergentLoops.size;
    for (let before = -1; before < known(); ) {
      before = known();
      this.spread(shape.root);
    }
  }

  isVarying(value: Value, at: Block): boolean {
    if (value.kind !== 'instruction' || !this.shape.isInside(value)) return false;
    for (let loop = this.shape.loopOf(value.block); !loop.contains(at); loop = loop.parent as Loop)
      if (this.divergentLoops.has(loop)) return true;
    return this.varying.has(value);
  }

  has(instruction: Instruction): boolean {
    return this.varying.has(instruction);
  }

  leaderOf(node: Node): Node {
    return this.leaders.get(node) ?? node;
  }

  isConvergent(node: Node): boolean {
    return !this.divergentNodes.has(node);
  }

  isDivergent(loop: Loop): boolean {
    return this.divergentLoops.has(loop);
  }

  /** Whether some of the iterations may be idle while `node` runs. */
  isMasked(node: Node): boolean {
    const loop = this.levelOf(node);
    return !this.isConvergent(node) || (loop !== this.shape.root && (this.isDivergent(loop) || this.isMasked(loop)));
  }

  /** A branch that may send the iterations different ways. */
  divergentBranch(): Instruction | undefined {
    return this.shape.blocks.find((block) => block !== this.shape.latch && this.forks(block))?.terminator;
  }

  /** The blocks from which the node is entered. */
  entriesOf(node: Node): Block[] {
    return headOf(node).predecessors.filter((from) => !(node instanceof Loop && node.contains(from)));
  }

  private levelOf(node: Node): Loop {
    return node instanceof Loop ? (node.parent as Loop) : this.shape.loopOf(node);
  }

  private nodeOf(block: Block, level: Loop): Node {
    return level.children.find((child) => child.contains(block)) ?? block;
  }

  private forks(block: Block): boolean {
    return block.successors.length > 1 && this.isVarying(block.terminator.operands[0], block);
  }

  /** Whether all the iterations that start the body of `level` leave `from` the same way. */
  private leavesTogether(from: Block, level: Loop): boolean {
    const node = this.nodeOf(from, level);
    if (!this.isConvergent(node)) return false;
    return node instanceof Loop ? !this.isDivergent(node) : !this.forks(from);
  }

  private findLeaders(loop: Loop): void {
    const nodes = this.shape.nodesOf(loop);
    const successorsOf = (node: Node) => (node instanceof Loop ? node.exitBlocks() : node.successors);
    const isUnavoidable = (target: Node, start: Node): boolean => {
      const reached = new Set([start]);
      for (const node of reached) {
        for (const next of successorsOf(node)) {
          if (next === loop.header || !loop.contains(next)) return false;
          if (next !== headOf(target)) reached.add(this.nodeOf(next, loop));
        }
      }
      return true;
    };
    for (const node of nodes.slice(1)) {
      const above = this.nodeOf(this.shape.evolution.dominators.immediateDominator(headOf(node)) as Block, loop);
      if (isUnavoidable(node, above)) this.leaders.set(node, this.leaderOf(above));
    }
  }

  private spread(loop: Loop): void {
    for (const node of this.shape.nodesOf(loop)) {
      const entries = node === loop.header ? [] : this.entriesOf(node);
      const arriveTogether = entries.every((from) => this.leavesTogether(from, loop));
      const leader = this.leaderOf(node);
      if (leader === node ? !arriveTogether : !this.isConvergent(leader)) this.divergentNodes.add(node);
      if (entries.length > 1 && !arriveTogether) for (const phi of headOf(node).phis()) this.varying.add(phi);
      if (node instanceof Loop) this.spread(node);
      else {
        for (let each = node.first; each; each = each.next)
          if (each.operands.some((operand) => this.isVarying(operand, node))) this.varying.add(each);
      }
    }
    const ends = [...loop.exitingBlocks(), ...loop.latches];
    if (loop !== this.shape.root && !ends.every((from) => this.leavesTogether(from, loop)))
      this.divergentLoops.add(loop);
  }
}
