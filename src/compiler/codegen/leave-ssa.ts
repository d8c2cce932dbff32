/**
 * Takes the place of register allocation on a target with as many registers as it likes. Each phi gets a register of
 * its own, which every predecessor fills and the block then copies (Sreedhar's first method), so no edge is split:
 *
 *   %x = phi [%a, left], [%b, right]   =>   left: %t = %a     right: %t = %b     here: %x = %t
 */
import type { Origin } from '../ir/origin';
import { COPY, type MachineFunction, type MachineInstruction, UNDEFINED } from './machine';
import { isVirtual, type Reg } from './registers';
import type { Target } from './target';

export function leaveSsa(fn: MachineFunction, { frame }: Target): void {
  const copy = (to: Reg, from: Reg, origin: Origin): MachineInstruction[] => {
    const code = frame.copy(to, from, fn.classOf(isVirtual(to) ? to : from));
    for (const instruction of code) instruction.origin = origin;
    return code;
  };
  const lower = (instruction: MachineInstruction): MachineInstruction[] => {
    const { row, operands, origin } = instruction;
    if (row === UNDEFINED) return [];
    if (row === COPY) return copy(operands[0] as Reg, operands[1] as Reg, origin);
    const tied = row.ties.flatMap((use, def) => {
      if (use < 0) return [];
      const moves = copy(operands[def] as Reg, operands[use] as Reg, origin);
      operands[use] = operands[def];
      return moves;
    });
    return [...tied, instruction];
  };

  for (const block of fn.blocks) block.instructions = block.instructions.flatMap(lower);
  for (const block of fn.blocks) {
    const arrivals = block.phis.flatMap(({ def, sources, origin }) => {
      const carrier = fn.newRegister(fn.classOf(def));
      block.predecessors.forEach(({ instructions }, edge) => {
        const end = instructions.findLastIndex(({ row }) => row.control === undefined || row.control === 'call');
        instructions.splice(end + 1, 0, ...copy(carrier, sources[edge], origin));
      });
      return copy(def, carrier, origin);
    });
    block.instructions = arrivals.concat(block.instructions);
    block.phis = [];
  }
}
