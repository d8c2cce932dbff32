/**
 * Replaces an instruction by an equal one that dominates it, and a load by the value that memory is known to hold.
 *
 *   store %v, %p;  %w = load %p   =>   %v
 *
 * After LLVM's EarlyCSE.
 */

import { type DominatorTree, dominatorsOf } from '../../analysis/dominators';
import { Builder } from '../../ir/builder';
import { zero } from '../../ir/constants';
import { isPure, isSimpleAccess } from '../../ir/effects';
import { attachment } from '../../ir/metadata/node';
import type { Instruction, Value } from '../../ir/values';
import { noteOnTypes } from '../loops/strict-aliasing';
import { writePart } from '../mem2reg/reinterpret';
import type { FunctionPass, Remarks } from '../pass';
import { foldInstruction } from '../simplify';
import { isSameOperation, mergeInto } from './identity';
import { AvailableMemory, heldValue } from './memory';
import { keepNonNull } from './non-null';

/** How many instructions with the same hash to compare with. */
const MAX_COMPARISONS = 16;

/** The latest first. */
interface Bucket {
  readonly instruction: Instruction;
  readonly earlier: Bucket | undefined;
}

/** The pure instructions that dominate the place that a pre-order walk has reached. */
class AvailableValues {
  private readonly buckets = new Map<number, Bucket>();
  private readonly numbers = new Map<Value, number>();

  constructor(private readonly tree: DominatorTree) {}

  /** An equal instruction, or else undefined, after making this one available. */
  findOrAdd(instruction: Instruction): Instruction | undefined {
    const hash = this.hash(instruction);
    let earlier = this.buckets.get(hash);
    // The walk never comes back under a block that it has left.
    while (earlier && !this.tree.dominates(earlier.instruction.block, instruction.block)) earlier = earlier.earlier;
    for (let next = earlier, compared = 0; next && compared < MAX_COMPARISONS; next = next.earlier, compared++) {
      if (isSameOperation(next.instruction, instruction)) return next.instruction;
    }
    this.buckets.set(hash, { instruction, earlier });
    return undefined;
  }

  /** The same for any order of the operands. */
  private hash({ opcode, operands, indices }: Instruction): number {
    let hash = opcode.length + 16 * opcode.charCodeAt(0) + 4096 * opcode.charCodeAt(1);
    for (const index of indices) hash = (Math.imul(hash, 31) + index) | 0;
    for (const operand of operands) {
      const mixed = Math.imul(operand.kind === 'instruction' ? operand.id : -this.number(operand), 0x9e3779b1);
      hash = (hash + (mixed ^ (mixed >>> 15))) | 0;
    }
    return hash & 0x3fffffff;
  }

  private number(value: Value): number {
    if (value.kind === 'int') return 3 * value.id;
    if (value.kind === 'argument') return 3 * value.index + 1;
    if (!this.numbers.has(value)) this.numbers.set(value, 3 * this.numbers.size + 2);
    return this.numbers.get(value) as number;
  }
}

export const cse: FunctionPass = {
  name: 'cse',
  description: 'Reuses values that were already computed, loaded or stored.',
  after: 'LLVM',
  counters: {
    instructionsMerged: 'Instructions replaced by an equal, earlier one.',
    loadsRemoved: 'Loads of a value that was loaded or stored before.',
    storesRemoved: 'Stores that change nothing, or that are overwritten unread.',
  },
  remarkCodes: { 'by-type': 'An access is needless only because the accesses around it have other types.' },
  run(fn, { count, remarks }) {
    const tree = dominatorsOf(fn);
    const values = new AvailableValues(tree);
    const memory = new AvailableMemory(fn, tree);
    for (const block of tree.preOrder()) {
      memory.enter(block);
      for (const instruction of block.instructions()) {
        if (isSimpleAccess(instruction)) {
          const removed = removeRedundantAccess(instruction, memory, remarks);
          if (removed) count(removed.opcode === 'load' ? 'loadsRemoved' : 'storesRemoved');
        } else if (instruction.type.kind !== 'opaque' && (instruction.opcode === 'phi' || isPure(instruction))) {
          const equal = values.findOrAdd(instruction);
          if (equal) {
            if (equal.has(~instruction.flags)) memory.aliasing.forgetAddresses();
            mergeInto(equal, instruction);
            count('instructionsMerged');
          }
        }
        if (instruction.parent) memory.record(instruction);
      }
    }
  },
};

function joinParts(parts: readonly Value[], load: Instruction): Value {
  const b = Builder.before(load).folding(foldInstruction);
  let [whole, offset]: [Value, number] = [zero(load.type), 0];
  for (const part of parts) {
    whole = writePart(whole, offset, part, b);
    offset += b.fn.module.layout.storeSize(part.type);
  }
  return whole;
}

/** Gives the access that it erased: this one, or a store that this one overwrites. */
function removeRedundantAccess(
  access: Instruction,
  memory: AvailableMemory,
  remarks: Remarks,
): Instruction | undefined {
  const { aliasing } = memory;
  const explain = (needless: Instruction) => {
    if (aliasing.apartByType)
      remarks.applied(needless, 'by-type', `This ${needless.opcode} is needless.${noteOnTypes(aliasing)}`);
  };
  aliasing.apartByType = undefined;
  const earlier = memory.earlierAccess(access);
  if (access.opcode === 'load') {
    const parts = earlier ? undefined : memory.earlierParts(access);
    if (parts) {
      access.replaceWith(joinParts(parts.map(heldValue), access));
      return access;
    }
    if (earlier) explain(access);
    if (earlier && !attachment(earlier, 'nonnull')) keepNonNull(access);
    if (earlier?.opcode === 'load') mergeInto(earlier, access);
    else if (earlier) access.replaceWith(heldValue(earlier));
    return earlier && access;
  }
  const useless = earlier && heldValue(earlier) === heldValue(access) ? access : memory.overwrittenStore(access);
  if (useless) explain(useless);
  useless?.erase();
  return useless;
}

/** The same pass, run first so that the loads which `-O0` repeats do not hide what the later passes look for. */
export const earlyCse: FunctionPass = {
  ...cse,
  name: 'early-cse',
  description: 'Reuses values and loads before the other passes look for patterns in them.',
};
