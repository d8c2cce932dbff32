/** Works out which registers each virtual one may have, and copies where its operands' classes do not agree. */
import { terminatorStart } from '../control-flow';
import { tiedUse } from '../effects';
import { anyRegister, COPY, type MachineFunction, MachineInstruction } from '../machine';
import { FIRST_VIRTUAL, isVirtual, NO_REG, type Reg, type RegisterClass, registerRange } from '../registers';
import { intersect, narrow, type RegisterSet } from './register-sets';

/** Gives the set for each virtual register, counted from the first. */
export function constrain(fn: MachineFunction, reserved: readonly Reg[]): RegisterSet[] {
  const free = reserved.length === 0 ? [] : registerRange(0, FIRST_VIRTUAL).filter((reg) => !reserved.includes(reg));
  const choiceIn = ({ members }: RegisterClass) => (reserved.length === 0 ? members : intersect(members, free));
  const allowed: RegisterSet[] = [];
  for (let reg = FIRST_VIRTUAL; reg < fn.registerLimit; reg++) allowed.push(choiceIn(fn.classOf(reg)));

  for (const block of fn.blocks) {
    for (const { row, operands } of block.instructions) {
      for (let index = 0; index < row.defCount; index++) {
        const spec = row.specs[index];
        const number = (operands[index] as Reg) - FIRST_VIRTUAL;
        if (number < 0 || spec.role !== 'def' || spec.class === anyRegister) continue;
        allowed[number] = intersect(allowed[number], spec.class.members);
        if (allowed[number].length === 0) throw new Error(`${row.mnemonic} defines a register of another class`);
      }
    }
  }

  for (const block of fn.blocks) {
    const end = terminatorStart(block);
    const body: MachineInstruction[] = [];
    let current: MachineInstruction;
    const fit = (reg: Reg, registers: RegisterClass): Reg => {
      if (!isVirtual(reg) || registers === anyRegister) return reg;
      const narrowed = narrow(allowed[reg - FIRST_VIRTUAL], registers.members);
      if (narrowed) {
        allowed[reg - FIRST_VIRTUAL] = narrowed;
        return reg;
      }
      if (fn.classOf(reg).file !== registers.file) {
        throw new Error(`${current.row.mnemonic} wants a ${registers.name} and is given a ${fn.classOf(reg).name}`);
      }
      const copy = fn.newRegister(registers);
      allowed.push(choiceIn(registers));
      body.push(new MachineInstruction(COPY, [copy, reg], current.origin));
      return copy;
    };
    block.instructions.forEach((instruction, index) => {
      current = instruction;
      // A tied use is moved to its def's register anyway. One that may be exchanged must suit both places.
      const tied = instruction.row.defCount > 0 && !instruction.row.commutes ? tiedUse(instruction, 0) : -1;
      const source = tied >= 0 ? instruction.operands[tied] : NO_REG;
      if (tied >= 0) instruction.operands[tied] = NO_REG;
      instruction.mapUses(fit);
      if (tied >= 0) instruction.operands[tied] = source;
      if (index < end) body.push(instruction);
    });
    block.instructions = body.concat(block.instructions.slice(end));
  }
  return allowed;
}
