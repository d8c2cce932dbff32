/** Turns the allocator's moves into the target's instructions, and finds each edge's moves a place. */

import { functionOrigin, type Origin } from '../../ir/origin';
import { splitEdges, terminatorStart } from '../control-flow';
import { address, COPY, type MachineBlock, type MachineFunction, MachineInstruction, UNDEFINED } from '../machine';
import type { Reg } from '../registers';
import type { Target } from '../target';
import { isRecipe, type Move } from './moves';
import type { Schedule, Step } from './schedule';

export function lowerSchedule(fn: MachineFunction, { steps, edges }: Schedule, target: Target): void {
  const phiOrigins = edges.map(({ to }) => to.phis.at(0)?.origin);
  for (const [block, own] of steps) {
    block.instructions = lowerSteps(own, target, functionOrigin);
    block.phis = [];
  }

  const critical: { to: MachineBlock; index: number; code: MachineInstruction[] }[] = [];
  for (const [edge, { to, index, moves }] of edges.entries()) {
    const from = to.predecessors[index];
    const last = from.instructions[from.instructions.length - 1];
    const code = lowerSteps(moves, target, phiOrigins[edge] ?? last.origin);
    if (code.length === 0) continue;
    const onlyJumps = last.row.control === 'jump' && terminatorStart(from) === from.instructions.length - 1;
    if (onlyJumps) from.instructions = from.instructions.slice(0, -1).concat(code, last);
    else if (to.predecessors.length === 1) to.instructions = code.concat(to.instructions);
    else critical.push({ to, index, code });
  }
  if (critical.length === 0) return;
  splitEdges(fn, critical, target).forEach((block, index) => {
    block.instructions = critical[index].code.concat(block.instructions);
  });
}

/** A move belongs to the instruction after it, and a spill to the one before. */
function lowerSteps(steps: readonly Step[], target: Target, fallback: Origin): MachineInstruction[] {
  const code: MachineInstruction[] = [];
  let previous: Origin | undefined;
  let upcoming = 0;
  for (let index = 0; index < steps.length; index++) {
    const step = steps[index];
    if (step instanceof MachineInstruction) {
      if (step.row !== COPY && step.row !== UNDEFINED) code.push(step);
      previous = step.origin;
      continue;
    }
    while (upcoming < steps.length && (upcoming < index || !(steps[upcoming] instanceof MachineInstruction)))
      upcoming++;
    const next = (steps.at(upcoming) as MachineInstruction | undefined)?.origin ?? fallback;
    for (const instruction of lowerMove(step, target)) {
      if (!isRecipe(step.from)) instruction.origin = typeof step.to === 'number' ? next : (previous ?? next);
      code.push(instruction);
    }
  }
  return code;
}

function lowerMove({ from, to, registers }: Move, { frame }: Target): MachineInstruction[] {
  if (isRecipe(from)) {
    const { row, operands, origin, comment } = from.instruction;
    if (row === UNDEFINED) return [];
    const repeated = new MachineInstruction(row, operands.with(0, to as Reg), origin);
    repeated.comment = comment;
    return [repeated];
  }
  if (typeof from !== 'number') return commented(frame.reload(to as Reg, registers, address({ slot: from })), 'reload');
  if (typeof to !== 'number') return commented(frame.spill(from, registers, address({ slot: to })), 'spill');
  return frame.copy(to, from, registers);
}

function commented(code: MachineInstruction[], comment: string): MachineInstruction[] {
  code[code.length - 1].comment ??= comment;
  return code;
}
