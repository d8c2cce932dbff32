import { type DominatorTree, dominatorsOf } from '../../analysis/dominators';
import { type Loop, type LoopForest, loopsOf } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { replaceWithJump } from '../../ir/edges';
import { mayWriteMemory } from '../../ir/effects';
import { type Block, type IrFunction, instructionsIn } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import type { Instruction, Value } from '../../ir/values';

/** Rewrites one block's branch, and says whether it did. */
export type Transform = (block: Block, sweep: Sweep) => boolean;

/** A loop that may yet be vectorised, the loop of an interpreter, or any other. */
type LoopKind = 'vector' | 'dispatch' | 'scalar';

const MIN_DISPATCH_TARGETS = 12;

function kindOf(loop: Loop, loops: LoopForest): LoopKind {
  const dispatches = (block: Block) =>
    !block.isErased && block.terminator.targets.length >= MIN_DISPATCH_TARGETS && loops.loopOf(block) === loop;
  if (loop.blocks.some(dispatches)) return 'dispatch';
  const staysScalar = (each: Instruction) => each.call && intrinsicName(each) === undefined && mayWriteMemory(each);
  return loop.children.length > 0 || instructionsIn(loop.blocks).some(staysScalar) ? 'scalar' : 'vector';
}

/**
 * One walk over a function. The transforms add no block and leave loop headers in place, so the loops found at the
 * start of the walk stay good enough to steer by.
 */
export class Sweep {
  readonly order: readonly Block[];
  /** Values that a change may have made simpler or dead. */
  readonly touched: Value[] = [];
  /** Blocks that lost a predecessor. */
  readonly orphans: Block[] = [];
  private readonly loops: LoopForest;
  private readonly kinds = new Map<Loop, LoopKind>();
  /** By block id. */
  private readonly entersCycle: number[];

  constructor(
    fn: IrFunction,
    /** Whether the vectorisers have had their turn. */
    readonly isLate = false,
  ) {
    const tree: DominatorTree = dominatorsOf(fn);
    this.order = tree.order;
    this.loops = loopsOf(fn);
    this.entersCycle = new Array<number>(fn.blockIdLimit).fill(0);
    for (const { header } of this.loops.innerToOuter) this.entersCycle[header.id] = 1;
    for (const { to } of this.loops.irreducibleEdges) this.entersCycle[to.id] = 1;
  }

  isLoopHeader(block: Block): boolean {
    return this.entersCycle[block.id] === 1;
  }

  inSameLoop(a: Block, b: Block): boolean {
    return this.loops.loopOf(a) === this.loops.loopOf(b);
  }

  inInnermostLoop(block: Block): boolean {
    return this.innermostLoopOf(block) !== undefined;
  }

  /** Undefined if the block's loop has others inside it. */
  innermostLoopOf(block: Block): Loop | undefined {
    const loop = this.loops.loopOf(block);
    return loop?.children.length === 0 ? loop : undefined;
  }

  /** Of the innermost loop that holds the block. */
  loopKindOf(block: Block): LoopKind | undefined {
    const loop = this.loops.loopOf(block);
    if (!loop) return undefined;
    const kind = this.kinds.get(loop) ?? kindOf(loop, this.loops);
    this.kinds.set(loop, kind);
    return kind;
  }

  /** A builder before the block's terminator that has all it makes simplified later. */
  builderAtEnd(block: Block): Builder {
    return Builder.atEnd(block).folding((instruction) => {
      this.touched.push(instruction);
      return undefined;
    });
  }

  touchPhis(block: Block): void {
    for (const phi of block.phis()) this.touched.push(phi);
  }

  /** Replaces the block's terminator by a jump, which takes over the loop hints of `hinted`. */
  jump(block: Block, target: Block, hinted: Instruction = block.terminator): void {
    for (const operand of block.terminator.operands) this.touched.push(operand);
    for (const successor of block.successors) {
      this.touchPhis(successor);
      this.orphans.push(successor);
    }
    const keepsHints = this.isLoopHeader(target);
    const metadata = hinted.metadata.filter(({ kind }) => keepsHints && kind === 'llvm.loop');
    replaceWithJump(block, target);
    block.terminator.metadata = metadata;
  }
}

/** Where the block goes, if it ends in a plain jump. */
export function jumpTarget({ terminator }: Block): Block | undefined {
  return terminator.opcode === 'br' && terminator.operands.length === 0 ? terminator.targets[0] : undefined;
}

/** The block's terminator, if it is a branch on a condition to two different blocks. */
export function twoWayBranch({ terminator }: Block): Instruction | undefined {
  const { opcode, targets } = terminator;
  return opcode === 'br' && targets.length === 2 && targets[0] !== targets[1] ? terminator : undefined;
}

/** Whether only `head` leads to the block, and it has no phi and no name that must stay. */
export function isPrivateTo(block: Block, head: Block): boolean {
  return block !== head && block.predecessors.length === 1 && !block.addressTaken && block.first?.opcode !== 'phi';
}
