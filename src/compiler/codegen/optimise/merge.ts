/** Common subexpressions: an instruction that repeats one that dominates it goes, and so does a needless copy. */

import { type DominatorTree, dominatorsOf } from '../../analysis/dominators';
import { type LoopForest, loopsOf } from '../../analysis/loops';
import { HASH_MODULUS, hashBigint, mixHash } from '../../ir/hash';
import { mergeOrigins } from '../../ir/origin';
import { intersect } from '../allocate/register-sets';
import {
  COPY,
  type MachineBlock,
  type MachineFunction,
  type MachineInstruction,
  type Operand,
  UNDEFINED,
} from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from '../registers';
import type { Candidates } from './candidates';

export function mergeEqualInstructions(fn: MachineFunction, candidates: Candidates): void {
  const merger = new Merger(fn, candidates);
  for (const block of dominatorsOf(fn).preOrder()) merger.visit(block);
  for (const { phis } of fn.blocks) {
    for (const { sources } of phis) {
      for (let index = 0; index < sources.length; index++) sources[index] = merger.replacementOf(sources[index]);
    }
  }
}

/** The latest of some equal instructions. The walk is in pre-order, so no earlier one dominates a later block. */
interface Entry {
  instruction: MachineInstruction;
  block: MachineBlock;
  /** Another in the same bucket. */
  readonly next: Entry | undefined;
}

class Merger {
  private readonly tree: DominatorTree<MachineBlock>;
  private readonly loops: LoopForest<MachineBlock>;
  /** By virtual register, or 0. */
  private readonly replacements: Reg[];
  private readonly buckets: (Entry | undefined)[];

  constructor(
    private readonly fn: MachineFunction,
    private readonly candidates: Candidates,
  ) {
    this.tree = dominatorsOf(fn);
    this.loops = loopsOf(fn);
    this.replacements = new Array<number>(fn.registerCount).fill(0);
    this.buckets = new Array(fn.registerCount | 1);
  }

  visit(block: MachineBlock): void {
    const { instructions } = block;
    let kept = 0;
    for (const instruction of instructions) {
      for (const read of instruction.row.reads) {
        const reg = instruction.registerAt(read);
        if (this.replacementOf(reg) !== reg) instruction.setRegisterAt(read, this.replacementOf(reg));
      }
      if (!this.replace(instruction, block)) instructions[kept++] = instruction;
    }
    instructions.length = kept;
  }

  replacementOf(reg: Reg): Reg {
    return (isVirtual(reg) && this.replacements[reg - FIRST_VIRTUAL]) || reg;
  }

  /** Says whether other registers now stand for its results. */
  private replace(instruction: MachineInstruction, block: MachineBlock): boolean {
    const { row } = instruction;
    const regs = instruction.operands as Reg[];
    if (row === COPY && isAlias(this.fn, regs[0], regs[1])) {
      this.replacements[regs[0] - FIRST_VIRTUAL] = regs[1];
      return true;
    }
    const earlier = row !== UNDEFINED && this.candidates.has(instruction) && this.findOrAdd(instruction, block);
    if (!earlier) return false;
    for (let def = 0; def < row.defCount; def++)
      this.replacements[regs[def] - FIRST_VIRTUAL] = earlier.operands[def] as Reg;
    earlier.origin = mergeOrigins(earlier.origin, instruction.origin);
    return true;
  }

  private findOrAdd(instruction: MachineInstruction, block: MachineBlock): MachineInstruction | undefined {
    const bucket = hashOf(instruction) % this.buckets.length;
    let entry = this.buckets[bucket];
    while (entry && !computeTheSame(this.fn, entry.instruction, instruction)) entry = entry.next;
    if (!entry) {
      this.buckets[bucket] = { instruction, block, next: this.buckets[bucket] };
      return undefined;
    }
    // A cheap constant is shared between blocks only where that takes it out of a loop.
    const isWorthKeeping =
      entry.block === block || this.loops.loopOf(block) !== undefined || !this.candidates.isCheapConstant(instruction);
    if (isWorthKeeping && this.tree.dominates(entry.block, block)) return entry.instruction;
    entry.instruction = instruction;
    entry.block = block;
    return undefined;
  }
}

/** Whether the source of a copy can stand wherever its result does. */
function isAlias(fn: MachineFunction, to: Reg, from: Reg): boolean {
  if (!isVirtual(to) || !isVirtual(from)) return false;
  const result = fn.classOf(to);
  const source = fn.classOf(from);
  const isSameWidth = result.bytes === source.bytes && result.scalable === source.scalable;
  return isSameWidth && intersect(source.members, result.members) === source.members;
}

function hashOf({ row, operands }: MachineInstruction): number {
  let hash = row.id;
  for (let index = row.defCount; index < operands.length; index++) hash = mixHash(hash, hashOfOperand(operands[index]));
  return hash;
}

function hashOfOperand(operand: Operand | undefined): number {
  if (typeof operand !== 'object')
    return typeof operand === 'bigint' ? hashBigint(operand) : (operand ?? 0) % HASH_MODULUS;
  switch (operand.kind) {
    case 'address':
      return (
        mixHash(
          mixHash(operand.base, operand.index),
          operand.offset + (operand.slot?.id ?? operand.slot?.offset ?? 0) * 4099,
        ) + hashOfOperand(operand.symbol)
      );
    case 'constant':
      return hashBigint(operand.bits);
    case 'global':
      return hashOfText(operand.name);
    default:
      return 0;
  }
}

function hashOfText(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = mixHash(hash, text.charCodeAt(index));
  return hash;
}

function computeTheSame(fn: MachineFunction, a: MachineInstruction, b: MachineInstruction): boolean {
  if (a.row !== b.row || fn.classOf(a.operands[0] as Reg) !== fn.classOf(b.operands[0] as Reg)) return false;
  for (let index = a.row.defCount; index < a.operands.length; index++) {
    if (!isSameOperand(a.operands[index], b.operands[index])) return false;
  }
  return true;
}

function isSameOperand(a: Operand | undefined, b: Operand | undefined): boolean {
  if (a === b) return true;
  if (a === undefined || b === undefined) return false;
  // An immediate may be a number or a bigint.
  if (typeof a !== 'object' || typeof b !== 'object')
    return typeof a !== 'object' && typeof b !== 'object' && a <= b && a >= b;
  if (a.kind === 'global') return b.kind === 'global' && a.name === b.name;
  if (a.kind === 'constant') return b.kind === 'constant' && a.bytes === b.bytes && a.bits === b.bits;
  if (a.kind !== 'address' || b.kind !== 'address') return false;
  const isSameSum = a.base === b.base && a.index === b.index && a.scale === b.scale && a.offset === b.offset;
  return isSameSum && a.slot === b.slot && isSameOperand(a.symbol, b.symbol);
}
