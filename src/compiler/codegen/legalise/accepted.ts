/**
 * The IR that the legaliser accepts. The expansion stage turns everything else into this, or refuses it.
 *
 * - Integers, pointers, `float`, `double`, and fixed vectors and aggregates of them, of any size. `half` and `bfloat`
 *   may be moved (loaded, stored, passed, selected, shuffled, bit-cast) but not computed with.
 *   So may the wider floats. A target with a stack of floats also takes the scalar work of `float-stack.ts`.
 * - Scalable vectors, on a target that has them. The legaliser itself refuses what it cannot do with them.
 * - Constants, but no constant expressions or `blockaddress` inside vectors and aggregates. A thread-local variable
 *   as an operand stands for the running thread's address.
 * - Every instruction but `resume`, funclets, `va_arg` and `frem`; and but division, remainder and
 *   conversion to or from floats for integers wider than 64 bits.
 * - An `invoke` only of a function, and with a normal successor that has no phi and no other predecessor.
 * - A `switch` only as a jump table: on an `i64` known to be in range, with the cases 0 to N - 1 in order. Its default
 *   is never taken, and is one of the cases' targets.
 * - Atomics of 1, 2, 4 or 8 bytes on integers and pointers; `atomicrmw` only where `lowersAtomic` says so. A `load` or
 *   `cmpxchg` of 16 bytes, where the target has the `.pair` operation.
 * - Inline assembly. An empty `asm` has at most one argument, which is also its result if it has one. Each successor
 *   of a `callbr` has no phi and no other predecessor, and only those blocks use its result.
 * - The intrinsics for which `lowersIntrinsic` holds.
 */

import { isConstant } from '../../ir/constants';
import { type Intrinsic, intrinsicOf } from '../../ir/intrinsics';
import { isWithinLimits } from '../../ir/intrinsics/forms';
import { mangle } from '../../ir/intrinsics/signature';
import { elementBits, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { type MachineType, mt, scalarType, vectorOf } from '../machine-types';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';
import { bitsOf, isPacked, partTypes } from './forms';
import { hasHalfRegisterRule } from './half-registers';
import { planMaskedAccess } from './masked';
import { isHeldWhole } from './quadwords';

/** For a call of an intrinsic on fixed types. */
export function lowersIntrinsic(call: Instruction, target: Target): boolean {
  const record = intrinsicOf(call);
  if (!record) return false;
  const { name } = record;
  if (record.isLegal || hasOwnRule(call, record, target)) return true;
  if (name === 'bitreverse') return reversesBits(call.type, target);
  return isPlainMaskedAccess(record) && planMaskedAccess(call, target) !== undefined;
}

/** One of LLVM's own masked loads, stores, gathers and scatters, with its lanes in place. */
const isPlainMaskedAccess = ({ mask, portable }: Intrinsic): boolean =>
  !portable && !!mask && 'address' in mask && !mask.isPacked;

/** Whether the target has a rule for the intrinsic itself, and each of the call's vectors fills one register. */
function hasOwnRule(call: Instruction, record: Intrinsic, target: Target): boolean {
  const { name, native, portable } = record;
  if (!rulesOf(target).knows(`intrinsic.${name}`)) return false;
  if (portable && native?.control !== undefined && isConstant(call.args[native.control])) return false;
  if (portable && native?.limits && !isWithinLimits(call, native.limits)) return false;
  if (record.takesHalfRegisters) return hasHalfRegisterRule(`intrinsic.${name}`, call, target);
  const types: MachineType[] = [];
  for (const { type } of [call, ...call.args]) {
    if (isHeldWhole(target, type)) {
      types.push(mt.v2i64);
      continue;
    }
    const [part = mt.void, ...rest] = type.kind === 'void' ? [] : partTypes(target, type);
    const isPair = type === call.type && type.kind === 'struct' && rest.length === 1;
    if ((rest.length > 0 && !isPair) || (type.kind === 'vector' && part.name !== mangle(type))) return false;
    types.push(part);
  }
  return rulesOf(target).has(`intrinsic.${name}`, types[0], types.slice(1));
}

function reversesBits(type: Type, target: Target): boolean {
  const bits = elementBits(type);
  if (type.kind === 'int') return (bits === 32 || bits === 64) && rulesOf(target).has('bitreverse', scalarType(bits));
  return isPacked(type) && bits > 1 && rulesOf(target).has('bitreverse', vectorOf(128, bits));
}

export function lowersAtomic(rmw: Instruction, target: Target): boolean {
  const operation = rmw.atomic?.operation;
  const bits = bitsOf(target, rmw.type);
  return (
    (operation === 'add' || operation === 'xchg') &&
    rulesOf(target).has(`atomic.${operation}`, scalarType(bits), [], { bytes: bits / 8 })
  );
}
