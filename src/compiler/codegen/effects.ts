/** What may be done with a machine instruction in SSA form. */

import { COPY, type MachineFunction, type MachineInstruction, type MachineSymbol, symbolOf } from './machine';
import { isVirtual, NO_REG, type Reg } from './registers';
import type { Row } from './row';

/** For each index, and for the end: 1 if something still needs the flags as they are just before it. */
export function liveFlags(instructions: readonly MachineInstruction[]): number[] {
  const isLive = new Array<number>(instructions.length + 1).fill(0);
  for (let index = instructions.length - 1; index >= 0; index--) {
    const { row } = instructions[index];
    isLive[index] = row.readsFlags ? 1 : row.writesFlags ? 0 : isLive[index + 1];
  }
  return isLive;
}

function namesSymbol({ row, operands }: MachineInstruction, kind: MachineSymbol['kind']): boolean {
  for (const place of row.places) if (symbolOf(operands[place])?.kind === kind) return true;
  return false;
}

/** Whether all that it does is to set its virtual registers, and perhaps the flags. */
export function isPure(instruction: MachineInstruction): boolean {
  const { row, operands, implicitDefs } = instruction;
  if (row.control !== undefined || implicitDefs.length > 0) return false;
  for (let index = 0; index < row.defCount; index++) if (!isVirtual(operands[index] as Reg)) return false;
  return row.effect === undefined || (row.effect === 'load' && namesSymbol(instruction, 'constant'));
}

/** Knows which physical registers, such as a zero register or the TOC pointer, hold one value throughout a function. */
export class Mobility {
  /** Found only once an instruction that reads a physical register is asked about. */
  private varying: Set<Reg> | undefined = undefined;

  constructor(private readonly fn: MachineFunction) {}

  /** Whether it gives the same results wherever its virtual registers are defined. It may still write the flags. */
  isMovable(instruction: MachineInstruction): boolean {
    const { row } = instruction;
    if (row.defCount === 0 || row.readsFlags || instruction.implicitUses.length > 0 || !isPure(instruction))
      return false;
    for (const read of row.reads) {
      const reg = instruction.registerAt(read);
      if (reg !== NO_REG && !isVirtual(reg) && (row === COPY || this.varies(reg))) return false;
    }
    // A table stays with its jump, so that its entries can be found from there.
    return !namesSymbol(instruction, 'table');
  }

  /** Whether it makes one value out of nothing, so that repeating it is better than a spill. */
  isRepeatable(instruction: MachineInstruction): boolean {
    const { row } = instruction;
    for (const read of row.reads) if (isVirtual(instruction.registerAt(read))) return false;
    return row.defCount === 1 && this.isMovable(instruction);
  }

  private varies(reg: Reg): boolean {
    this.varying ??= writtenRegisters(this.fn);
    return this.varying.has(reg) || this.fn.liveIn.includes(reg);
  }
}

/** The physical registers that its instructions set. */
function writtenRegisters({ blocks }: MachineFunction): Set<Reg> {
  const written = new Set<Reg>();
  for (const { instructions } of blocks) {
    for (const { row, operands, implicitDefs } of instructions) {
      for (let def = 0; def < row.defCount; def++)
        if (!isVirtual(operands[def] as Reg)) written.add(operands[def] as Reg);
      for (const reg of implicitDefs) written.add(reg);
    }
  }
  return written;
}

/** The index of the use that is always moved to the first def's register, or -1. One that may be exchanged is not. */
export function movedUse({ defCount, commuting, ties }: Row): number {
  return defCount > 0 && !commuting ? ties[0] : -1;
}
