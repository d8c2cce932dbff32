/** Selection makes a phi's constant at the end of each predecessor. Two cases of that are wasteful. */

import { loopsOf } from '../../analysis/loops';
import { keep } from '../../ir/lists';
import { type Edge, splitEdges, takesCodeOnEdges } from '../control-flow';
import type { MachineBlock, MachineFunction, MachineInstruction } from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from '../registers';
import type { Target } from '../target';
import type { Candidates } from './candidates';

/** Looking further would only hold a register for longer. */
const MAX_PREDECESSORS = 16;

/**
 * A constant for an edge out of a loop moves onto that edge. One that the block before has just made for the same phi
 * is not made again.
 */
export function placePhiConstants(fn: MachineFunction, target: Target, candidates: Candidates): void {
  const loops = loopsOf(fn);
  const constants = soleUseConstants(fn, candidates);
  if (constants.size === 0) return;
  const taken = new Set<MachineInstruction>();
  const exits: (Edge & { code: MachineInstruction[] })[] = [];

  for (const to of fn.blocks) {
    const { phis, predecessors } = to;
    if (phis.length === 0) continue;
    const madeIn = (reg: Reg, block: MachineBlock) =>
      constants.get(reg)?.block === block ? constants.get(reg)?.instruction : undefined;
    const leavesLoop = (from: MachineBlock) => loops.loopOf(from)?.contains(to) === false;
    const heirs: [heir: number, donor: number][] = [];
    predecessors.forEach((from, index) => {
      if (leavesLoop(from)) {
        const code = phis.flatMap(({ sources }) => madeIn(sources[index], from) ?? []);
        if (code.length > 0 && takesCodeOnEdges(to)) exits.push({ to, index, code });
      } else if (from.predecessors.length === 1 && predecessors.length <= MAX_PREDECESSORS) {
        const donor = predecessors.indexOf(from.predecessors[0]);
        if (donor >= 0 && !leavesLoop(predecessors[donor])) heirs.push([index, donor]);
      }
    });
    for (const { sources } of heirs.length > 0 ? phis : []) {
      const sourceOf = new Map<number, number>();
      for (const [heir, donor] of heirs) {
        const [own, earlier] = [heir, donor].map((index) => madeIn(sources[index], predecessors[index]));
        if (!own || !earlier || !makeTheSame(own, earlier)) continue;
        sourceOf.set(heir, donor);
        taken.add(own);
      }
      for (const heir of sourceOf.keys()) {
        let first = heir;
        while (sourceOf.has(first)) first = sourceOf.get(first) as number;
        sources[heir] = sources[first];
      }
    }
  }

  for (const { code } of exits) for (const instruction of code) taken.add(instruction);
  if (taken.size === 0) return;
  for (const { instructions } of fn.blocks) keep(instructions, (one) => !taken.has(one));
  splitEdges(fn, exits, target).forEach((block, index) => {
    block.instructions = exits[index].code.concat(block.instructions);
  });
}

function makeTheSame(a: MachineInstruction, b: MachineInstruction): boolean {
  return a.row === b.row && a.operands.every((operand, index) => index === 0 || operand === b.operands[index]);
}

/** By register, the constants that one phi reads and nothing else. */
function soleUseConstants(fn: MachineFunction, candidates: Candidates) {
  const uses = new Array<number>(fn.registerCount).fill(0);
  for (const { phis, instructions } of fn.blocks) {
    for (const { sources } of phis) for (const source of sources) uses[source - FIRST_VIRTUAL]++;
    for (const instruction of instructions) {
      for (const read of instruction.row.reads) {
        const reg = instruction.registerAt(read);
        if (isVirtual(reg)) uses[reg - FIRST_VIRTUAL] = 2;
      }
    }
  }
  const constants = new Map<Reg, { instruction: MachineInstruction; block: MachineBlock }>();
  for (const block of fn.blocks) {
    for (const instruction of block.instructions) {
      if (!candidates.isCheapConstant(instruction)) continue;
      const reg = instruction.operands[0] as Reg;
      if (uses[reg - FIRST_VIRTUAL] === 1) constants.set(reg, { instruction, block });
    }
  }
  return constants;
}
