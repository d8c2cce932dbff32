/** Where a machine that tracks indirect branches must find a landing pad, besides a function's entry. */
import { hasAttribute } from '../../ir/attributes';
import { type MachineBlock, type MachineFunction, MachineInstruction } from '../machine';
import type { Row } from '../row';

/** Puts `pad` at the top of the blocks that `isTarget`, and after each call that `longjmp` may come back to. */
export function addLandingPads(fn: MachineFunction, pad: Row, isTarget: (block: MachineBlock) => boolean): void {
  for (const block of fn.blocks) {
    block.instructions = block.instructions.flatMap((instruction) =>
      instruction.row.control === 'call' && hasAttribute(instruction.callAttributes, 'returns_twice')
        ? [instruction, new MachineInstruction(pad, [], instruction.origin)]
        : instruction,
    );
    if (isTarget(block)) block.instructions.unshift(new MachineInstruction(pad, [], block.instructions[0]?.origin));
  }
}
