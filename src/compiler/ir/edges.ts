/** Edits of control flow that keep phis right. */
import { Builder } from './builder';
import type { Block } from './function';
import type { Instruction, Value } from './values';

/** Moves `first` and all after it to a new block, which the old one then jumps to. */
export function splitBlock(first: Instruction, name: string): Block {
  const head = first.block;
  const tail = head.parent.addBlock(name, head.next);
  for (let moved: Instruction | undefined = first; moved; ) {
    const next: Instruction | undefined = moved.next;
    moved.detach();
    tail.insert(moved);
    moved = next;
  }
  for (const successor of tail.successors) for (const phi of successor.phis()) phi.replaceIncomingBlock(head, tail);
  Builder.atEnd(head, first.origin).jump(tail);
  return tail;
}

/** Puts a new block on every edge from `from` to `to`. */
export function splitEdge(from: Block, to: Block, name: string): Block {
  const middle = from.parent.addBlock(name, from.next);
  from.terminator.replaceTarget(to, middle);
  for (const phi of to.phis()) phi.replaceIncomingBlock(from, middle);
  Builder.atEnd(middle, from.terminator.origin).jump(to);
  return middle;
}

/** Replaces the block's terminator by a jump to `target`, which it may already have as a successor. */
export function replaceWithJump(block: Block, target: Block): void {
  const { terminator } = block;
  for (const successor of block.successors) {
    if (successor !== target) for (const phi of successor.phis()) phi.removeIncoming(block);
  }
  terminator.erase();
  Builder.atEnd(block, terminator.origin).jump(target);
}

/** The only block that a `br` or `switch` on `subject` goes to. */
export function targetFor({ opcode, operands, targets }: Instruction, subject: Value): Block | undefined {
  if (subject.kind !== 'int') return undefined;
  if (opcode === 'switch') return targets[Math.max(operands.indexOf(subject, 1), 0)];
  return opcode === 'br' ? targets[subject.bits ? 0 : 1] : undefined;
}
