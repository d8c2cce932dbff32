/**
 * Call frame information: how to get back to the caller from any instruction. Frame code notes what each of its
 * instructions changes. The rules then flow along the edges, so the tables are right in any order of the blocks.
 */
import type { MachineInstruction } from '../machine';
import type { Reg } from '../registers';

/** The caller's stack pointer before its call, which DWARF calls the canonical frame address (CFA). */
export interface FrameAddress {
  readonly reg: Reg;
  readonly offset: number;
}

/** Where the caller's value of a register is: at an offset from the CFA, or where a `DW_CFA_expression` says. */
export type SavedAt = number | { readonly escape: readonly number[] };

/** What holds once an instruction has run. */
export type UnwindNote =
  | { readonly kind: 'frame'; readonly address: FrameAddress }
  | { readonly kind: 'saved'; readonly register: string; readonly at: SavedAt }
  | { readonly kind: 'restored'; readonly register: string }
  | { readonly kind: 'signed'; readonly isSigned: boolean };

export const frameAt = (reg: Reg, offset: number): UnwindNote => ({ kind: 'frame', address: { reg, offset } });
/** `register` is its name in the assembler's `.cfi` directives. */
export const savedAt = (register: string, at: SavedAt): UnwindNote => ({ kind: 'saved', register, at });
export const restored = (register: string): UnwindNote => ({ kind: 'restored', register });

/** The instruction then keeps its place and its form, since the notes are true only there. */
export function noting(instruction: MachineInstruction, ...notes: UnwindNote[]): MachineInstruction {
  instruction.unwind = [...(instruction.unwind ?? []), ...notes];
  instruction.isOrdered = true;
  return instruction;
}

/** For a sequence whose last instruction is the one that counts. */
export function notingLast(code: MachineInstruction[], ...notes: UnwindNote[]): MachineInstruction[] {
  if (code.length > 0) noting(code[code.length - 1], ...notes);
  return code;
}
