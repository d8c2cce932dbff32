/** Works out which registers each virtual one may have, and copies where its operands' classes do not agree. */

import { terminatorStart } from '../control-flow';
import { movedUse } from '../effects';
import { anyRegister, COPY, type MachineFunction, MachineInstruction } from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg, type RegisterClass, registerRange } from '../registers';
import { intersect, narrow, type RegisterSet } from './register-sets';

/** Gives the set for each virtual register, counted from the first. */
export function constrain(fn: MachineFunction, reserved: readonly Reg[]): RegisterSet[] {
  const free = reserved.length === 0 ? [] : registerRange(0, FIRST_VIRTUAL).filter((reg) => !reserved.includes(reg));
  const choiceIn = ({ members }: RegisterClass) => (reserved.length === 0 ? members : intersect(members, free));
  const allowed = new Array<RegisterSet>(fn.registerCount);
  for (let number = 0; number < allowed.length; number++)
    allowed[number] = choiceIn(fn.classOf(FIRST_VIRTUAL + number));

  for (const block of fn.blocks) {
    for (const { row, operands } of block.instructions) {
      for (let index = 0; index < row.defCount; index++) {
        const spec = row.defs[index];
        const number = (operands[index] as Reg) - FIRST_VIRTUAL;
        if (number < 0 || spec.class === anyRegister) continue;
        allowed[number] = intersect(allowed[number], spec.class.members);
        if (allowed[number].length === 0) throw new Error(`${row.mnemonic} defines a register of another class`);
      }
    }
  }

  for (const block of fn.blocks) {
    /** With the index of the instruction that each goes before. */
    const copies: { before: number; copy: MachineInstruction }[] = [];
    const { instructions } = block;
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      const { row, origin } = instruction;
      const moved = movedUse(row);
      for (const read of row.reads) {
        const reg = instruction.registerAt(read);
        if (!isVirtual(reg) || read.class === anyRegister || read.operand === moved) continue;
        const narrowed = narrow(allowed[reg - FIRST_VIRTUAL], read.class.members);
        if (narrowed) {
          allowed[reg - FIRST_VIRTUAL] = narrowed;
          continue;
        }
        if (fn.classOf(reg).file !== read.class.file) {
          throw new Error(`${row.mnemonic} wants a ${read.class.name} and is given a ${fn.classOf(reg).name}`);
        }
        const fitted = fn.newRegister(read.class);
        allowed.push(choiceIn(read.class));
        instruction.setRegisterAt(read, fitted);
        copies.push({
          before: Math.min(index, terminatorStart(block)),
          copy: new MachineInstruction(COPY, [fitted, reg], origin),
        });
      }
    }
    if (copies.length === 0) continue;
    block.instructions = [];
    for (let index = 0, next = 0; index < instructions.length; index++) {
      for (; copies.at(next)?.before === index; next++) block.instructions.push(copies[next].copy);
      block.instructions.push(instructions[index]);
    }
  }
  return allowed;
}
