/** Places the stack slots, and has the target write the prologue and epilogues and address the slots. */

import { alignTo } from '../../ir/data-layout';
import { relinkPredecessors } from '../control-flow';
import type { Address, MachineFunction, MachineInstruction, Slot } from '../machine';
import { FIRST_VIRTUAL, groupLength, type Reg } from '../registers';
import type { FrameNeeds, FramePlan, Target } from '../target';
import { type Code, inPlaceOf, setCode } from './splice';

/** The smallest scalable register, a predicate, is the smallest step that an address can take. */
const SCALABLE_STEP = 2;

/** The index of the operand that is an address in a slot, or -1. */
export function slotOperand({ row, operands }: MachineInstruction): number {
  for (const place of row.places) {
    const operand = operands[place];
    if (typeof operand === 'object' && operand.kind === 'address' && operand.slot) return place;
  }
  return -1;
}

export function layOutFrame(fn: MachineFunction, target: Target, takesScalableVectors: boolean): void {
  const needs = needsOf(fn, target, takesScalableVectors);
  const plan = target.frame.plan(needs);
  fn.entryLines = plan.entryLines;
  const { entry, blockIdLimit } = fn;
  const probe = fn.hasDynamicAllocas && fn.requests.probeInterval ? plan.probe : undefined;
  fn.blocks = fn.blocks.flatMap((block) => {
    if (block.frame === 'absent') return block;
    if (block.frame) {
      const [jump] = block.instructions;
      const code = block.frame === 'built' ? target.frame.plan(needs).prologue : plan.epilogue();
      return setCode(block, [...inPlaceOf(jump, code), jump], target);
    }
    if (block !== entry && !probe && !block.instructions.some(needsFrame)) return block;
    const code: Code = block === entry ? [...plan.prologue] : [];
    for (const instruction of block.instructions) {
      if (leavesFunction(instruction)) code.push(...inPlaceOf(instruction, plan.epilogue()));
      const probed = probe?.call(plan, instruction);
      if (probed) code.push(...inPlaceOf(instruction, probed));
      else resolve(instruction, plan, code);
    }
    return setCode(block, code, target);
  });
  if (fn.blockIdLimit > blockIdLimit) relinkPredecessors(fn);
}

function needsFrame(instruction: MachineInstruction): boolean {
  return leavesFunction(instruction) || slotOperand(instruction) >= 0;
}

/** A return or a tail call. A trap has no operand, and needs no epilogue. */
export function leavesFunction({ row }: MachineInstruction): boolean {
  return row.control === 'return' || (row.control === 'exit' && row.specs.length > 0);
}

function resolve(instruction: MachineInstruction, plan: FramePlan, code: Code): void {
  const operand = slotOperand(instruction);
  if (operand < 0) {
    code.push(instruction);
    return;
  }
  const resolved = plan.resolve(instruction, operand);
  const last = resolved.at(-1);
  if (last) {
    last.comment ??= instruction.comment;
    if (!resolved.includes(instruction)) last.id = instruction.id;
  }
  code.push(...inPlaceOf(instruction, resolved));
}

function needsOf(fn: MachineFunction, { abi }: Target, takesScalableVectors: boolean): FrameNeeds {
  const isWritten = new Array<number>(FIRST_VIRTUAL).fill(0);
  const isUsed = new Array<number>(fn.slots.length).fill(0);
  let makesCalls = fn.callsInAssembly;
  for (const { instructions } of fn.blocks) {
    for (const instruction of instructions) {
      const { row, operands, implicitDefs } = instruction;
      makesCalls ||= row.control === 'call';
      for (let def = 0; def < row.defCount; def++)
        isWritten.fill(1, operands[def] as Reg, (operands[def] as Reg) + groupLength(row.defs[def].class));
      for (const reg of implicitDefs) isWritten[reg] = 1;
      const place = slotOperand(instruction);
      const id = place < 0 ? undefined : (operands[place] as Address).slot?.id;
      if (id !== undefined) isUsed[id] = 1;
    }
  }
  const mustSave = (reg: Reg) => {
    const promised = reg === abi.stackPointer ? 0 : abi.preservedBytes(reg, takesScalableVectors);
    return isWritten[reg]
      ? promised > 0
      : makesCalls && takesScalableVectors && promised > abi.preservedBytes(reg, false);
  };

  const savedRegisters: Reg[] = [];
  for (let reg = 0; reg < FIRST_VIRTUAL; reg++)
    if ((isWritten[reg] || takesScalableVectors) && mustSave(reg)) savedRegisters.push(reg);
  // Small slots go first, where short offsets reach them. Those that may overflow go last, just below the guard.
  const slots = fn.slots
    .filter((_, id) => isUsed[id])
    .sort((a, b) => (a.risk ?? 0) - (b.risk ?? 0) || a.bytes - b.bytes);
  const { framePointer } = fn.requests;
  const fixed = slots.filter((slot) => !slot.scalable);
  return {
    fn,
    localBytes: pack(fixed),
    localAlign: fixed.reduce((most, { align }) => Math.max(most, align), fn.outgoingAlign > 16 ? fn.outgoingAlign : 1),
    scalableBytes: pack(slots.filter((slot) => slot.scalable)),
    savedRegisters,
    makesCalls,
    keepsFramePointer: framePointer === 'all' || (makesCalls && framePointer.startsWith('non-leaf')),
    takesScalableVectors,
  };
}

/** Gives the bytes that they take. */
function pack(slots: readonly Slot[]): number {
  let end = 0;
  for (const slot of slots) {
    slot.offset = alignTo(end, slot.align);
    end = slot.offset + (slot.scalable ? alignTo(slot.bytes, SCALABLE_STEP) : slot.bytes);
  }
  return end;
}
