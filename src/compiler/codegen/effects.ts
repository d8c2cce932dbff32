/** What may be done with a machine instruction in SSA form. */
import { COPY, type MachineFunction, type MachineInstruction, symbolOf } from './machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from './registers';

export const readsFlags = ({ row }: MachineInstruction): boolean => row.flags === 'reads' || row.flags === 'both';
export const writesFlags = ({ row }: MachineInstruction): boolean => row.flags === 'writes' || row.flags === 'both';

/** For each index, and for the end: whether something still needs the flags as they are just before it. */
export function liveFlags(instructions: readonly MachineInstruction[]): Uint8Array {
  const isLive = new Uint8Array(instructions.length + 1);
  for (let index = instructions.length - 1; index >= 0; index--) {
    const instruction = instructions[index];
    isLive[index] = readsFlags(instruction) ? 1 : writesFlags(instruction) ? 0 : isLive[index + 1];
  }
  return isLive;
}

/** Whether all that it does is to set its virtual registers, and perhaps the flags. */
export function isPure({ row, operands, implicitDefs }: MachineInstruction): boolean {
  if (row.control || implicitDefs.length > 0) return false;
  for (let index = 0; index < row.defCount; index++) if (!isVirtual(operands[index] as Reg)) return false;
  return !row.effect || (row.effect === 'load' && operands.some((operand) => symbolOf(operand)?.kind === 'constant'));
}

/** Knows which physical registers, such as a zero register or the TOC pointer, hold one value throughout a function. */
export class Mobility {
  private readonly varies = new Uint8Array(FIRST_VIRTUAL);

  constructor(fn: MachineFunction) {
    for (const reg of fn.liveIn) this.varies[reg] = 1;
    for (const block of fn.blocks) {
      for (const { row, operands, implicitDefs } of block.instructions) {
        for (let index = 0; index < row.defCount; index++) {
          if (!isVirtual(operands[index] as Reg)) this.varies[operands[index] as Reg] = 1;
        }
        for (const reg of implicitDefs) this.varies[reg] = 1;
      }
    }
  }

  /** Whether it gives the same results wherever its virtual registers are defined. It may still write the flags. */
  isMovable(instruction: MachineInstruction): boolean {
    const { row, operands } = instruction;
    if (row.defCount === 0 || !isPure(instruction) || readsFlags(instruction)) return false;
    if (row === COPY && !isVirtual(operands[1] as Reg)) return false;
    // A table stays with its jump, so that its entries can be found from there.
    let isMovable = instruction.implicitUses.length === 0 && !operands.some((one) => symbolOf(one)?.kind === 'table');
    instruction.forEachUse((reg) => {
      if (!isVirtual(reg) && this.varies[reg]) isMovable = false;
    });
    return isMovable;
  }

  /** Whether it makes one value out of nothing, so that repeating it is better than a spill. */
  isRepeatable(instruction: MachineInstruction): boolean {
    let readsNothing = instruction.row.defCount === 1;
    instruction.forEachUse((reg) => {
      if (isVirtual(reg)) readsNothing = false;
    });
    return readsNothing && this.isMovable(instruction);
  }
}

/** The index of the use that a def shares its register with, or -1. */
export function tiedUse({ row }: MachineInstruction, def: number): number {
  const spec = row.specs[def];
  return spec.role === 'def' && spec.tiedTo ? row.names.indexOf(spec.tiedTo) : -1;
}
