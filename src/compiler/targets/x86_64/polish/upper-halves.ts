/** Two chores that depend on what the upper halves of registers hold. */

import { type MachineFunction, MachineInstruction } from '../../../codegen/machine';
import type { Reg } from '../../../codegen/registers';
import { EVEX_YMM, GPR, YMM, ZERO_EXTENDED, ZMM } from '../registers';
import { rowOf } from '../rows/family';
import { clearUpperHalf, mov } from '../rows/moves';
import { vzeroupper } from '../rows/vector-moves';
import { bit, flow } from './register-sets';

/** Rewrites each instruction, given the set that holds before it. */
function rewriteForwards(
  fn: MachineFunction,
  atEntry: number,
  after: (before: number, instruction: MachineInstruction) => number,
  rewrite: (instruction: MachineInstruction, before: number) => MachineInstruction | MachineInstruction[],
): void {
  const reaching = flow(fn, 'successors', (block, set) =>
    block.instructions.reduce(after, block === fn.entry ? atEntry : set),
  );
  for (const block of fn.blocks) {
    let set = block === fn.entry ? atEntry : reaching[block.id];
    block.instructions = block.instructions.flatMap((instruction) => {
      const before = set;
      set = after(before, instruction);
      return rewrite(instruction, before);
    });
  }
}

/** Which general registers may have bits set above the low 32. */
function mayBeWideAfter(before: number, instruction: MachineInstruction): number {
  const { control, specs, defCount, mayKeepDestination, inline } = rowOf(instruction);
  const registers = instruction.operands as Reg[];
  if (control === 'call') return -1;
  if (instruction.row === mov(8) && !(before & bit(registers[1]))) return before & ~bit(registers[0]);
  let wide = before;
  for (let index = 0; index < defCount; index++) {
    const spec = specs[index];
    const is32Bits = spec.role === 'def' && (spec.class === GPR[4] || spec.class === ZERO_EXTENDED);
    wide = is32Bits && !mayKeepDestination && !inline ? wide & ~bit(registers[index]) : wide | bit(registers[index]);
  }
  return wide;
}

/** Drops `movl %eax, %eax` where a 32-bit instruction has already cleared the upper half. */
export function dropNeedlessExtensions(fn: MachineFunction): void {
  if (!fn.blocks.some(({ instructions }) => instructions.some(({ row }) => row === clearUpperHalf))) return;
  rewriteForwards(fn, -1, mayBeWideAfter, (instruction, wide) =>
    instruction.row === clearUpperHalf && !(wide & bit(instruction.operands[0] as Reg)) ? [] : instruction,
  );
}

function touchesWideVector({ row }: MachineInstruction): boolean {
  return row.specs.some(
    (spec) => 'class' in spec && (spec.class === YMM || spec.class === EVEX_YMM || spec.class === ZMM),
  );
}

/** Whether it passes control to other code, and no wide vectors. */
function leavesWithoutWideVectors(instruction: MachineInstruction): boolean {
  return rowOf(instruction).passesWideVectors === false;
}

/** SSE instructions are slow while any upper half is in use, so code that used one clears them before it leaves. */
export function insertVzeroupper(fn: MachineFunction): void {
  if (!fn.blocks.some(({ instructions }) => instructions.some(touchesWideVector))) return;
  const isDirtyAfter = (before: number, instruction: MachineInstruction): number => {
    if (leavesWithoutWideVectors(instruction)) return 0;
    return touchesWideVector(instruction) ? 1 : before;
  };
  rewriteForwards(fn, 0, isDirtyAfter, (instruction, isDirty) =>
    isDirty && leavesWithoutWideVectors(instruction)
      ? [new MachineInstruction(vzeroupper, [], instruction.origin), instruction]
      : instruction,
  );
}
