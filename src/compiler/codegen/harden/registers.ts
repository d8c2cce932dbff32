import type { MachineInstruction } from '../machine';
import type { Reg, RegisterClass } from '../registers';
import type { Target } from '../target';

export const generalClassOf = (target: Target): RegisterClass => target.classOfPhysical(target.abi.stackPointer);

export function registersRead(instruction: MachineInstruction): Reg[] {
  const read = [...instruction.implicitUses];
  instruction.forEachUse((reg) => read.push(reg));
  return read;
}
