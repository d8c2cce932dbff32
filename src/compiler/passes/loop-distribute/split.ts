import { hintsOfBranch, setHints } from '../../analysis/loop-hints';
import { CloneMap } from '../../ir/clone';
import { poison } from '../../ir/constants';
import { replaceWithJump, splitEdge } from '../../ir/edges';
import type { Block } from '../../ir/function';
import { instructionsIn } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import { cloneLoop, derivedName, type LoopCopy, type LoopForm } from '../loops';
import type { Body } from './partition';

/** Gives each part a copy of the loop, one after the other. The loop has one exit edge. */
export function splitLoop(original: LoopForm, body: Body, parts: readonly ReadonlySet<Instruction>[]): Block[] {
  const { header, blocks, exits } = original;
  const [exit] = exits;
  const [exiting] = exit.predecessors;
  const form = { ...original, preheader: splitEdge(original.preheader, header, derivedName(header, 'preheader')) };
  const loops: LoopCopy[] = parts.slice(1).map((_, index) => cloneLoop(form, `part${index + 1}`, form.preheader));
  loops.push({ ...form, map: new CloneMap() });

  original.preheader.terminator.replaceTarget(form.preheader, loops[0].preheader);
  for (const [index, { map }] of loops.slice(0, -1).entries()) {
    map.block(exiting).terminator.replaceTarget(exit, loops[index + 1].preheader);
    for (const phi of exit.phis()) {
      phi.removeIncoming(map.block(exiting));
      const [value] = phi.operands;
      if (parts[index].has(value as Instruction)) phi.setOperand(0, map.value(value));
    }
  }

  const instructions = instructionsIn(blocks);
  const work = new Set(body.work);
  const isNeeded = (part: ReadonlySet<Instruction>, isLast: boolean) => (instruction: Instruction) =>
    work.has(instruction)
      ? part.has(instruction)
      : instruction.isTerminator || (isLast && instruction.hasUser((user) => user.block === exit));
  for (const [index, { map, latch }] of loops.entries()) {
    const part = parts[index];
    const needed = new Set<Value>(instructions.filter(isNeeded(part, index === parts.length - 1)));
    for (const value of needed) {
      if (value.kind === 'instruction' && blocks.includes(value.block))
        for (const operand of value.operands) needed.add(operand);
    }
    for (const instruction of instructions) {
      const copy = map.value(instruction) as Instruction;
      if (!needed.has(instruction) && !instruction.isTerminator) copy.replaceWith(poison(copy.type));
    }
    for (const [block, { join }] of body.branches) {
      if (!part.has(block.terminator)) replaceWithJump(map.block(block), map.block(join));
    }
    const hints = new Map(hintsOfBranch(latch.terminator));
    setHints(latch.terminator, hints.set('distribute.enable', 0));
  }
  return blocks.concat(original.preheader, exit);
}
