import { isPure } from '../effects';
import { type MachineBlock, type MachineFunction, MachineInstruction, type MachinePhi } from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from '../registers';

/** Keeps what has an effect and whatever feeds that, through registers or the flags. For code in SSA form. */
export function removeDeadInstructions(fn: MachineFunction): void {
  const needs = new Needs(fn);
  for (const block of fn.blocks) needs.survey(block);
  needs.spread();
  for (const block of fn.blocks) needs.dropDead(block);
}

/** Instructions and phis are numbered in the order of the code. */
class Needs {
  private readonly code: (MachineInstruction | MachinePhi)[] = [];
  private readonly isNeeded: boolean[] = [];
  /** The number of the last instruction before each that writes the flags, or -1. */
  private readonly flagWriters: number[] = [];
  /** By virtual register. */
  private readonly definitions: number[];
  private readonly pending: number[] = [];
  private swept = 0;

  constructor({ registerCount }: MachineFunction) {
    this.definitions = new Array<number>(registerCount).fill(-1);
  }

  survey({ phis, instructions }: MachineBlock): void {
    let flagWriter = -1;
    for (const phi of phis) this.definitions[phi.def - FIRST_VIRTUAL] = this.add(phi, -1);
    for (const instruction of instructions) {
      const { row, operands } = instruction;
      const number = this.add(instruction, flagWriter);
      for (let def = 0; def < row.defCount; def++) {
        if (isVirtual(operands[def] as Reg)) this.definitions[(operands[def] as Reg) - FIRST_VIRTUAL] = number;
      }
      if (row.writesFlags) flagWriter = number;
      if (!isPure(instruction)) this.need(number);
    }
  }

  spread(): void {
    for (let number = this.pending.pop(); number !== undefined; number = this.pending.pop()) {
      const next = this.code[number];
      if (next instanceof MachineInstruction) {
        for (const read of next.row.reads) this.needRegister(next.registerAt(read));
        if (next.row.readsFlags) this.need(this.flagWriters[number]);
      } else for (const source of next.sources) this.needRegister(source);
    }
  }

  /** Blocks come in the order of the survey. */
  dropDead({ phis, instructions }: MachineBlock): void {
    this.sweep(phis);
    this.sweep(instructions);
  }

  private sweep(list: unknown[]): void {
    let kept = 0;
    for (const item of list) if (this.isNeeded[this.swept++]) list[kept++] = item;
    list.length = kept;
  }

  private add(code: MachineInstruction | MachinePhi, flagWriter: number): number {
    this.isNeeded.push(false);
    this.flagWriters.push(flagWriter);
    return this.code.push(code) - 1;
  }

  private needRegister(reg: Reg): void {
    if (isVirtual(reg)) this.need(this.definitions[reg - FIRST_VIRTUAL]);
  }

  private need(number: number): void {
    if (number < 0 || this.isNeeded[number]) return;
    this.isNeeded[number] = true;
    this.pending.push(number);
  }
}
