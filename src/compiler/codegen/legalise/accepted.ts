/**
 * The IR that the legaliser accepts. The expansion stage turns everything else into this, or refuses it.
 *
 * - Integers, pointers, `float`, `double`, and fixed vectors and aggregates of them, of any size. `half` and `bfloat`
 *   may be moved (loaded, stored, passed, selected, shuffled, bit-cast) but not computed with.
 * - Scalable vectors, on a target that has them. The legaliser itself refuses what it cannot do with them.
 * - Constants, but no constant expressions or `blockaddress` inside vectors and aggregates. A thread-local variable
 *   as an operand stands for the running thread's address.
 * - Every instruction but exception handling, `callbr`, `va_arg` and `frem`; and but division, remainder and
 *   conversion to or from floats for integers wider than 64 bits.
 * - A `switch` only as a jump table: on an `i64` known to be in range, with the cases 0 to N - 1 in order. Its default
 *   is never taken, and is one of the cases' targets.
 * - Atomics of 1, 2, 4 or 8 bytes on integers and pointers; `atomicrmw` only where `lowersAtomic` says so. A `load` or
 *   `cmpxchg` of 16 bytes, where the target has the `.pair` operation.
 * - Empty `asm` with at most one argument, which is also its result if it has one.
 * - The intrinsics for which `lowersIntrinsic` holds.
 */
import { intrinsicName, lanewiseIntrinsics } from '../../ir/intrinsics';
import { elementBits, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { scalarType, vectorOf } from '../machine-types';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';
import { isPacked } from './forms';
import { planMaskedAccess } from './masked';

const alwaysLowered: ReadonlySet<string> = new Set([
  ...lanewiseIntrinsics,
  ...['add', 'mul', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax', 'fadd', 'fmul', 'fmin', 'fmax'].map(
    (operation) => `vector.reduce.${operation}`,
  ),
  'vector.partial.reduce.add',
  'stacksave',
  'stackrestore',
  'trap',
  'va_start',
]);

/** For a call of an intrinsic on fixed types. */
export function lowersIntrinsic(call: Instruction, target: Target): boolean {
  const name = intrinsicName(call) ?? '';
  if (alwaysLowered.has(name) || rulesOf(target).knows(`intrinsic.${name}`)) return true;
  if (name === 'bitreverse') return reversesBits(call.type, target);
  return /^masked\.(load|store|gather|scatter)$/.test(name) && planMaskedAccess(call, target) !== undefined;
}

function reversesBits(type: Type, target: Target): boolean {
  const bits = elementBits(type);
  if (type.kind === 'int') return (bits === 32 || bits === 64) && rulesOf(target).has('bitreverse', scalarType(bits));
  return isPacked(type) && bits > 1 && rulesOf(target).has('bitreverse', vectorOf(128, bits));
}

export function lowersAtomic(rmw: Instruction, target: Target): boolean {
  const operation = rmw.atomic?.operation;
  return (operation === 'add' || operation === 'xchg') && rulesOf(target).knows(`atomic.${operation}`);
}
