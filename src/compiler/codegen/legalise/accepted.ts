/**
 * The IR that the legaliser accepts. The expansion stage turns everything else into this, or refuses it.
 *
 * - Integers, pointers, `float`, `double`, and fixed vectors and aggregates of them, of any size. `half` and `bfloat`
 *   may be moved (loaded, stored, passed, selected, shuffled, bit-cast) but not computed with.
 * - Scalable vectors, on a target that has them. Instructions that touch them are the scalable lowering's to judge.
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
import { elementBits, elementOf, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { scalarType, vectorOf } from '../machine-types';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';
import { isPacked } from './forms';
import { indexedAddresses } from './masked';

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

const maskedOperations = {
  'masked.load': 'masked.load',
  'masked.store': 'masked.store',
  'masked.gather': 'gather',
  'masked.scatter': 'scatter',
} as const;

/** For a call of an intrinsic on fixed types. */
export function lowersIntrinsic(call: Instruction, target: Target): boolean {
  const name = intrinsicName(call) ?? '';
  if (alwaysLowered.has(name) || rulesOf(target).knows(`intrinsic.${name}`)) return true;
  if (name === 'bitreverse') return reversesBits(call.type, target);
  if (!Object.hasOwn(maskedOperations, name)) return false;

  const element = elementOf(call.type.kind === 'void' ? call.operands[0].type : call.type);
  const bits = element.kind === 'pointer' ? 64 : element.bits;
  if (bits !== 32 && bits !== 64) return false;
  const pointer = call.operands[call.type.kind === 'void' ? 1 : 0];
  if (pointer.type.kind === 'vector' && !indexedAddresses(call, pointer, bits)) return false;
  const type = vectorOf(128, bits, element.kind === 'float');
  return rulesOf(target).has(maskedOperations[name as keyof typeof maskedOperations], type, undefined, {
    immediate: 1,
  });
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
