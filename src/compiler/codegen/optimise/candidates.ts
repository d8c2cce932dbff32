import { liveFlags, Mobility, tiedUse, writesFlags } from '../effects';
import { COPY, type MachineBlock, type MachineFunction, type MachineInstruction } from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from '../registers';

/** Tells the instructions that may be merged or hoisted, and where that can gain something. */
export class Candidates {
  private readonly mobility: Mobility;
  /** By virtual register: whether something reads it other than to move it to another register. */
  private readonly isOperand: Uint8Array;

  constructor(fn: MachineFunction) {
    this.mobility = new Mobility(fn);
    this.isOperand = new Uint8Array(fn.registerLimit - FIRST_VIRTUAL);
    for (const { instructions } of fn.blocks) {
      for (const instruction of instructions) {
        const { row, operands } = instruction;
        if (row === COPY && !isVirtual(operands[0] as Reg)) continue;
        const tied = row.defCount > 0 && !row.commutes ? tiedUse(instruction, 0) : -1;
        let moved = tied >= 0 ? operands[tied] : undefined;
        instruction.forEachUse((reg) => {
          if (reg === moved) moved = undefined;
          else if (isVirtual(reg)) this.isOperand[reg - FIRST_VIRTUAL] = 1;
        });
      }
    }
  }

  /** Gives a test for the block's instructions, by index. */
  inBlock({ instructions }: MachineBlock): (instruction: MachineInstruction, index: number) => boolean {
    const flags = liveFlags(instructions);
    return (instruction, index) => {
      if ((writesFlags(instruction) && flags[index + 1]) || !this.mobility.isMovable(instruction)) return false;
      // Sharing a constant that is only ever moved would trade one instruction for another, and hold a register.
      return (
        !this.isCheapConstant(instruction) || this.isOperand[(instruction.operands[0] as Reg) - FIRST_VIRTUAL] === 1
      );
    };
  }

  /** Whether making it costs no more than copying it. */
  isCheapConstant(instruction: MachineInstruction): boolean {
    const { effect, lineCount } = instruction.row;
    return !effect && lineCount === 1 && this.mobility.isRepeatable(instruction);
  }
}
