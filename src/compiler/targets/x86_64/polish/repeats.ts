/**
 * Drops a copy or a compare that repeats a recent one whose effect still stands. Each select and branch emits its own
 * compare, and each fixed operand its own copy, so such pairs are common.
 */
import type { MachineFunction, MachineInstruction } from '../../../codegen/machine';
import { clearUpperHalf, mov } from '../rows/moves';
import { readBy, writtenBy } from './register-sets';

const WINDOW = 8;

const isCopy = ({ row }: MachineInstruction): boolean => row === mov(4) || row === mov(8);

const onlySetsFlags = ({ row }: MachineInstruction): boolean =>
  row.defCount === 0 && row.flags === 'writes' && !row.effect;

function isRepeat(instruction: MachineInstruction, kept: readonly MachineInstruction[]): boolean {
  const { row, operands } = instruction;
  const isCompare = onlySetsFlags(instruction);
  if (!isCompare && !isCopy(instruction)) return false;
  const involved = readBy(instruction) | writtenBy(instruction);
  for (let position = kept.length - 1; position >= Math.max(0, kept.length - WINDOW); position--) {
    const earlier = kept[position];
    if (earlier.row === row && earlier.operands.every((operand, index) => operand === operands[index])) return true;
    if (earlier.row.control || writtenBy(earlier) & involved || (isCompare && earlier.row.writesFlags)) return false;
  }
  return false;
}

export function dropRepeats(fn: MachineFunction): void {
  for (const block of fn.blocks) {
    const kept: MachineInstruction[] = [];
    for (const instruction of block.instructions) {
      const previous = kept.at(-1);
      // A copy of 32 bits clears the upper half by itself.
      const extendsCopy = instruction.row === clearUpperHalf && previous?.row === mov(8);
      if (extendsCopy && previous.operands[0] === instruction.operands[0]) previous.row = mov(4);
      else if (!isRepeat(instruction, kept)) kept.push(instruction);
    }
    block.instructions = kept;
  }
}

/**
 * `if (a == b) … else if (a < b)` needs one compare. This comes after the peepholes, which take the flags to be dead
 * between blocks.
 */
export function reuseFlags(fn: MachineFunction): void {
  for (const { instructions, predecessors, addressName } of fn.blocks) {
    const [first] = instructions;
    if (predecessors.length !== 1 || addressName !== undefined || !first || !onlySetsFlags(first)) continue;
    const before = predecessors[0].instructions.slice(-WINDOW);
    const branch = before.findIndex(({ row }) => row.control);
    const onlyLeaves = before.slice(branch).every(({ row }) => /branch|jump/.test(row.control ?? '') && !row.inline);
    if (branch > 0 && onlyLeaves && isRepeat(first, before.slice(0, branch))) instructions.shift();
  }
}
