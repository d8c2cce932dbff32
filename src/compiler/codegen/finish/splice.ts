/** Adds code that has loops or branches of its own to allocated code. */
import { jumpTo, labelOf } from '../control-flow';
import { MachineBlock, type MachineInstruction } from '../machine';
import type { Target } from '../target';

/** Instructions, among which a new block stands as a label does in assembly. One must follow each branch. */
export type Code = (MachineInstruction | MachineBlock)[];

/** Replaces the block's instructions, and gives the blocks that take its place. Predecessors are the caller's to mend. */
export function setCode(block: MachineBlock, code: Readonly<Code>, target: Target): MachineBlock[] {
  const { successors, weights } = block;
  block.weights = undefined;
  const blocks = [block];
  let current = block;
  current.instructions = [];
  for (const item of code) {
    if (!(item instanceof MachineBlock)) {
      current.instructions.push(item);
      continue;
    }
    const last = current.instructions.at(-1);
    if (last?.row.control !== 'jump') current.instructions.push(jumpTo(item, target, last));
    current.successors = [...new Set(current.instructions.flatMap((instruction) => labelOf(instruction) ?? []))];
    blocks.push(item);
    current = item;
  }
  current.successors = successors;
  current.weights = weights;
  return blocks;
}

/** Gives each instruction the origin of the one that it serves. */
export function inPlaceOf<C extends Readonly<Code>>(original: MachineInstruction, added: C): C {
  for (const item of added) if (!(item instanceof MachineBlock)) item.origin = original.origin;
  return added;
}
