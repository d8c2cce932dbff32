/** Finds the loops whose unrolling would leave every index of a local array constant. */
import { accessedLocation } from '../../analysis/aliasing';
import { allocaSize } from '../../analysis/dereferenceable';
import type { Evolution } from '../../analysis/induction';
import { hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { isConstant } from '../../ir/constants';
import { isLifetimeMarker, isPure, isSimpleAccess, isVolatile } from '../../ir/effects';
import { intrinsicOf } from '../../ir/intrinsics';
import type { Instruction, Value } from '../../ir/values';
import { findRealCall, sizeOf } from '../loops';

/** With more pieces than any target has registers, most would go back to the stack. */
const MAX_REGISTERS = 32;
const MAX_UNROLLED_SIZE = 600;
const MAX_VALUES_SEARCHED = 512;

/** Every pointer into the array, unless one escapes or the array has too many pieces. */
function pointersInto(alloca: Instruction): Set<Instruction> | undefined {
  const size = allocaSize(alloca, alloca.block.parent.module.layout) ?? Infinity;
  const pointers = new Set([alloca]);
  for (const pointer of pointers) {
    for (const { user, index } of pointer.uses()) {
      const { opcode, operands, type } = user;
      if ((opcode === 'getelementptr' || opcode === 'phi') && type.kind === 'pointer') pointers.add(user);
      else if (isSimpleAccess(user)) {
        if (index !== operands.length - 1 || size > MAX_REGISTERS * (accessedLocation(user).size ?? 0))
          return undefined;
      } else if (intrinsicOf(user)?.block) {
        if (isVolatile(user) || !isConstant(operands[2])) return undefined;
      } else if (opcode !== 'icmp' && !isLifetimeMarker(user)) return undefined;
    }
  }
  return pointers;
}

/** The loops whose counters the values are computed from, if they are computed from nothing else. */
function loopsBehind(values: Set<Value>, alloca: Instruction, { loops }: Evolution): Set<Loop> | undefined {
  const found = new Set<Loop>();
  for (const value of values) {
    if (isConstant(value) || value === alloca) continue;
    if (value.kind !== 'instruction' || values.size > MAX_VALUES_SEARCHED) return undefined;
    const loop = loops.loopOf(value.block);
    if (value.opcode === 'phi' && loop?.header === value.block) found.add(loop);
    else if (value.opcode === 'phi' ? value.operands.length > 1 : !isPure(value)) return undefined;
    for (const operand of value.operands) values.add(operand);
  }
  return found;
}

export const tripsOf = (loop: Loop, evolution: Evolution): number =>
  Number(evolution.tripCount(loop).constant ?? Infinity);

function mayUnroll(loop: Loop): boolean {
  const hints = hintsOf(loop);
  const isForbidden = hints.has('unroll.disable') || hints.has('unroll.count') || hints.has('disable_nonforced');
  return (!isForbidden || hints.has('isvectorized')) && !findRealCall(loop);
}

/** Empty if the array cannot be freed within the budget, by loops of at most `maxTrips` iterations. */
export function loopsIndexing(alloca: Instruction, evolution: Evolution, maxTrips: number): Loop[] {
  const pointers = pointersInto(alloca);
  const loops = pointers && loopsBehind(new Set<Value>(pointers), alloca, evolution);
  if (!loops) return [];
  // Only an innermost loop can be unrolled, so those inside go first.
  for (const loop of loops) {
    if (tripsOf(loop, evolution) > maxTrips || !mayUnroll(loop)) return [];
    for (const child of loop.children) loops.add(child);
  }
  let size = 0;
  for (const loop of loops) {
    let own = loop.children.reduce((rest, child) => rest - sizeOf(child), sizeOf(loop));
    for (let outer: Loop | undefined = loop; outer && loops.has(outer); outer = outer.parent)
      own *= tripsOf(outer, evolution);
    size += own;
  }
  return size <= MAX_UNROLLED_SIZE ? [...loops] : [];
}
