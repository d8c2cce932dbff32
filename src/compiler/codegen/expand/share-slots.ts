/**
 * Merges stack variables that are never alive at once, so that the frame holds only the largest of them.
 * Lifetime markers say when each is alive. After LLVM's stack colouring.
 */
import { underlyingObjects } from '../../analysis/aliasing';
import { allocaSize } from '../../analysis/dereferenceable';
import { reversePostOrder } from '../../analysis/graph';
import { Builder } from '../../ir/builder';
import { isLifetimeMarker, mayReadMemory, mayWriteMemory } from '../../ir/effects';
import type { Block, IrFunction } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { callsReturnsTwice } from '../../ir/returns-twice';
import { arrayType, i8 } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';

interface Variable {
  readonly alloca: Instruction;
  readonly size: number;
  /** Its bit in a set of variables. */
  readonly bit: bigint;
  /** The variables that may be alive where it starts or is accessed. */
  conflicts: bigint;
}

interface Slot {
  /** The largest first. */
  readonly variables: Variable[];
  members: bigint;
  conflicts: bigint;
}

/** Sets take time in proportion to their size, so only this many of the largest variables take part. */
const MAX_VARIABLES = 4096;

const startsLifetime = (instruction: Instruction): boolean => intrinsicOf(instruction)?.lifetime === 'start';

export function shareSlots(fn: IrFunction): void {
  const variables = scopedVariables(fn);
  if (variables.size < 2 || callsReturnsTwice(fn)) return;
  const usedWhileDead = findConflicts(fn, variables);

  const slots: Slot[] = [];
  for (const variable of variables.values()) {
    const { bit, conflicts } = variable;
    if (usedWhileDead & bit) continue;
    const fits = (slot: Slot) => !(slot.members & conflicts) && !(slot.conflicts & bit);
    const slot = slots.find(fits) ?? slots[slots.push({ variables: [], members: 0n, conflicts: 0n }) - 1];
    slot.variables.push(variable);
    slot.members |= bit;
    slot.conflicts |= conflicts;
  }
  for (const slot of slots) if (slot.variables.length > 1) merge(slot.variables, fn);
}

/** The largest first. */
function scopedVariables(fn: IrFunction): Map<Value, Variable> {
  const sized = fn.entry
    .instructions()
    .filter((alloca) => alloca.opcode === 'alloca' && alloca.type.text === 'ptr' && alloca.hasUser(startsLifetime))
    .map((alloca) => ({ alloca, size: allocaSize(alloca, fn.module.layout) ?? 0 }))
    .filter(({ size }) => size > 0)
    .sort((a, b) => b.size - a.size)
    .slice(0, MAX_VARIABLES);
  return new Map(sized.map((each, index) => [each.alloca, { ...each, bit: 1n << BigInt(index), conflicts: 0n }]));
}

/** Fills in each variable's conflicts. Gives those that are accessed outside their lifetime, and so cannot share. */
function findConflicts(fn: IrFunction, variables: ReadonlyMap<Value, Variable>): bigint {
  const aliveAtEnd = new Map<Block, bigint>();
  const order = reversePostOrder(fn);
  let usedWhileDead = 0n;
  for (let changed = true; changed; ) {
    changed = false;
    usedWhileDead = 0n;
    for (const block of order) {
      let alive = block.predecessors.reduce((set, from) => set | (aliveAtEnd.get(from) ?? 0n), 0n);
      for (const instruction of block.instructions()) {
        if (isLifetimeMarker(instruction)) {
          const variable = variables.get(instruction.operands[0]);
          if (!variable) continue;
          if (startsLifetime(instruction)) variable.conflicts |= alive;
          alive = startsLifetime(instruction) ? alive | variable.bit : alive & ~variable.bit;
          continue;
        }
        // A pass may have moved the access to a path on which the variable never started, and another did.
        for (const variable of accessedBy(instruction, variables)) {
          variable.conflicts |= alive;
          usedWhileDead |= variable.bit & ~alive;
        }
      }
      changed ||= aliveAtEnd.get(block) !== alive;
      aliveAtEnd.set(block, alive);
    }
  }
  return usedWhileDead;
}

function accessedBy(instruction: Instruction, variables: ReadonlyMap<Value, Variable>): Variable[] {
  if (!mayReadMemory(instruction) && !mayWriteMemory(instruction)) return [];
  return instruction.operands
    .flatMap((operand) => (operand.type.kind === 'pointer' && underlyingObjects(operand)) || [])
    .flatMap((object) => variables.get(object) ?? []);
}

function merge(variables: readonly Variable[], fn: IrFunction): void {
  const [{ alloca: largest, size }] = variables;
  const align = variables.reduce((most, { alloca }) => Math.max(most, alloca.align), 1);
  const shared = Builder.before(fn.entry.first as Instruction, largest.origin).alloca(arrayType(i8, size), align);
  shared.name = largest.name;
  for (const { alloca } of variables) alloca.replaceWith(shared);
}
