import { isPure, readsFlags, writesFlags } from '../effects';
import { type MachineFunction, MachineInstruction, type MachinePhi } from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from '../registers';

/** Keeps what has an effect and whatever feeds that, through registers or the flags. For code in SSA form. */
export function removeDeadInstructions(fn: MachineFunction): void {
  const definitions = new Array<MachineInstruction | MachinePhi | undefined>(fn.registerLimit - FIRST_VIRTUAL);
  const flagSources = new Map<MachineInstruction, MachineInstruction>();
  const isNeeded = new Uint8Array(definitions.length);
  const neededForFlags = new Set<MachineInstruction>();
  const pending: (MachineInstruction | MachinePhi)[] = [];

  for (const { phis, instructions } of fn.blocks) {
    for (const phi of phis) definitions[phi.def - FIRST_VIRTUAL] = phi;
    let flagWriter: MachineInstruction | undefined;
    for (const instruction of instructions) {
      for (let def = 0; def < instruction.row.defCount; def++) {
        const reg = instruction.operands[def] as Reg;
        if (isVirtual(reg)) definitions[reg - FIRST_VIRTUAL] = instruction;
      }
      if (flagWriter && readsFlags(instruction)) flagSources.set(instruction, flagWriter);
      if (writesFlags(instruction)) flagWriter = instruction;
      if (!isPure(instruction)) pending.push(instruction);
    }
  }

  const need = (reg: Reg) => {
    if (!isVirtual(reg) || isNeeded[reg - FIRST_VIRTUAL]) return;
    isNeeded[reg - FIRST_VIRTUAL] = 1;
    const definition = definitions[reg - FIRST_VIRTUAL];
    if (definition) pending.push(definition);
  };
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!(next instanceof MachineInstruction)) {
      next.sources.forEach(need);
      continue;
    }
    next.forEachUse(need);
    const writer = next.row.flags && flagSources.get(next);
    if (writer && !neededForFlags.has(writer)) {
      neededForFlags.add(writer);
      pending.push(writer);
    }
  }

  const isKept = (instruction: MachineInstruction) => {
    for (let def = 0; def < instruction.row.defCount; def++) {
      if (isNeeded[(instruction.operands[def] as Reg) - FIRST_VIRTUAL]) return true;
    }
    return !isPure(instruction) || neededForFlags.has(instruction);
  };
  for (const block of fn.blocks) {
    block.phis = block.phis.filter(({ def }) => isNeeded[def - FIRST_VIRTUAL]);
    block.instructions = block.instructions.filter(isKept);
  }
}
