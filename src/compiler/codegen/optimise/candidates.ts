import { Mobility, movedUse } from '../effects';
import { COPY, type MachineFunction, type MachineInstruction } from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from '../registers';

const IS_OPERAND = 1;
const MAY_MOVE = 2;
const IS_CHEAP = 4;

/** Tells the instructions that may be merged or hoisted, and where that can gain something. */
export class Candidates {
  /** By virtual register. An operand is one that something reads other than to move it to another register. */
  private readonly facts: number[];

  constructor(fn: MachineFunction) {
    const mobility = new Mobility(fn);
    this.facts = new Array<number>(fn.registerCount).fill(0);
    for (const { instructions } of fn.blocks) {
      let areFlagsLive = false;
      for (let index = instructions.length - 1; index >= 0; index--) {
        const instruction = instructions[index];
        const { row } = instruction;
        const readsVirtual = this.noteOperands(instruction);
        if (mobility.isMovable(instruction)) {
          const isCheap = !readsVirtual && !row.effect && row.lineCount === 1 && row.defCount === 1;
          this.facts[(instruction.operands[0] as Reg) - FIRST_VIRTUAL] |=
            (row.writesFlags && areFlagsLive ? 0 : MAY_MOVE) | (isCheap ? IS_CHEAP : 0);
        }
        areFlagsLive = row.readsFlags || (areFlagsLive && !row.writesFlags);
      }
    }
  }

  has(instruction: MachineInstruction): boolean {
    const facts = this.factsOf(instruction);
    // Sharing a constant that is only ever moved would trade one instruction for another, and hold a register.
    return (facts & MAY_MOVE) !== 0 && (facts & (IS_CHEAP | IS_OPERAND)) !== IS_CHEAP;
  }

  /** Whether making it costs no more than copying it. */
  isCheapConstant(instruction: MachineInstruction): boolean {
    return (this.factsOf(instruction) & IS_CHEAP) !== 0;
  }

  private factsOf({ row, operands }: MachineInstruction): number {
    return row.defCount > 0 && isVirtual(operands[0] as Reg) ? this.facts[(operands[0] as Reg) - FIRST_VIRTUAL] : 0;
  }

  /** Says whether it reads a virtual register. */
  private noteOperands(instruction: MachineInstruction): boolean {
    const { row, operands } = instruction;
    const moved = row === COPY && !isVirtual(operands[0] as Reg) ? 1 : movedUse(row);
    let readsVirtual = false;
    for (const read of row.reads) {
      const reg = instruction.registerAt(read);
      if (!isVirtual(reg)) continue;
      readsVirtual = true;
      if (read.operand !== moved) this.facts[reg - FIRST_VIRTUAL] |= IS_OPERAND;
    }
    return readsVirtual;
  }
}
