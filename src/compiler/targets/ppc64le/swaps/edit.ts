/** A change to one web, which can be described without being made. */

import { endsBlock } from '../../../codegen/control-flow';
import { type MachineBlock, type MachineFunction, MachineInstruction, type Operand } from '../../../codegen/machine';
import type { Reg } from '../../../codegen/registers';
import { keep } from '../../../ir/lists';
import type { PowerRow } from '../rows/define';
import type { Member } from './web';

export interface Replacement {
  /** Undefined for a phi. */
  readonly row: PowerRow | undefined;
  readonly operands: Operand[];
  /** Set if more than its registers changed. */
  readonly why?: string;
}

/** Code that goes before the first instruction of its block that reads its result, or else at the end. */
export interface Insertion {
  readonly block: MachineBlock;
  /** The last one gives the result. */
  readonly code: readonly MachineInstruction[];
  /** Set if the result is a vector: why it is there. */
  readonly why?: string;
  /** The swap that this one is, where the web had one of the same value in the same block. */
  readonly kept?: Member;
}

export class Edit {
  readonly replacements = new Map<Member, Replacement>();
  readonly removed = new Set<Member>();
  readonly insertions: Insertion[] = [];
  /** The registers that hold their halves exchanged afterwards. */
  readonly swappedRegisters = new Set<Reg>();
  /** The members that work on swapped values afterwards. */
  readonly swappedMembers: Member[] = [];
}

export const resultOf = ({ code }: Insertion): MachineInstruction => code[code.length - 1];

export function applyEdits(fn: MachineFunction, edits: readonly Edit[]): void {
  const leaving = new Set<unknown>();
  const arriving = new Map<MachineBlock, Map<Reg, readonly MachineInstruction[]>>();
  for (const { replacements, removed, insertions } of edits) {
    for (const { code } of removed) leaving.add(code);
    for (const [{ code }, { row, operands }] of replacements) {
      if (code instanceof MachineInstruction) {
        code.row = row as PowerRow;
        code.operands = operands;
      } else code.sources = operands as Reg[];
    }
    for (const insertion of insertions) {
      const { block, code, kept } = insertion;
      if (kept) leaving.add(kept.code);
      arriving.set(block, (arriving.get(block) ?? new Map()).set(resultOf(insertion).operands[0], code));
    }
  }

  for (const block of fn.blocks) {
    const pending = arriving.get(block);
    if (!pending) {
      keep(block.instructions, (instruction) => !leaving.has(instruction));
      continue;
    }
    const instructions: MachineInstruction[] = [];
    const insert = (reg: Reg): void => {
      const code = pending.get(reg) ?? [];
      pending.delete(reg);
      for (const instruction of code) {
        instruction.forEachUse(insert);
        instructions.push(instruction);
      }
    };
    const insertAll = (): void => {
      for (const reg of pending.keys()) insert(reg);
    };
    for (const instruction of block.instructions) {
      if (leaving.has(instruction)) continue;
      if (pending.size > 0) {
        if (endsBlock(instruction)) insertAll();
        else instruction.forEachUse(insert);
      }
      instructions.push(instruction);
    }
    insertAll();
    block.instructions = instructions;
  }
}
