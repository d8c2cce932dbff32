/** Replaces a jump to a short block that ends in a jump of its own by a copy of the block, which saves a taken branch. */
import { type MachineBlock, MachineInstruction } from '../machine';

const MAX_RETURN_LENGTH = 1;
/** In an interpreter, each handler then has a jump of its own to predict. */
const MAX_DISPATCH_LENGTH = 12;
/** A step, a compare, and the two ways on. */
const MAX_LATCH_LENGTH = 4;
/** Each copy of a dispatch has all its edges. */
const MAX_EDGES = 100_000;

function isWorthCopying({ instructions, predecessors, successors }: MachineBlock, isLatch: boolean): boolean {
  const control = instructions.at(-1)?.row.control;
  const limit =
    control === 'return'
      ? MAX_RETURN_LENGTH
      : control === 'indirect'
        ? MAX_DISPATCH_LENGTH
        : isLatch
          ? MAX_LATCH_LENGTH
          : 0;
  if (limit === 0 || instructions.length > limit || predecessors.length * successors.length > MAX_EDGES) return false;
  return instructions
    .slice(0, -1)
    .every(({ row }) => (!row.control || (isLatch && row.control === 'branch')) && !row.inline);
}

/** `block` must end in a jump to `tail`, and have no other branch. Gives whether it did. */
export function duplicateTail(block: MachineBlock, tail: MachineBlock, isLatch: boolean): boolean {
  if (!isWorthCopying(tail, isLatch)) return false;
  const copies = tail.instructions.map((original) => {
    const copy = new MachineInstruction(original.row, []);
    return Object.assign(copy, original, { id: copy.id, operands: [...original.operands] });
  });
  block.instructions.splice(-1, 1, ...copies);
  block.successors = [...tail.successors];
  block.weights = tail.weights;
  return true;
}
