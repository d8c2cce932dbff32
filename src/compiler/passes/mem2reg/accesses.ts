/** Lists the bytes of an alloca that each of its uses touches. */
import { accessedType } from '../../analysis/aliasing';
import { allocaSize } from '../../analysis/dereferenceable';
import { uniformInt } from '../../ir/constants';
import type { DataLayout } from '../../ir/data-layout';
import { isLifetimeMarker, isSimpleAccess, isVolatile } from '../../ir/effects';
import { gepOffset } from '../../ir/gep';
import { intrinsicName } from '../../ir/intrinsics';
import { isScalable, type Type } from '../../ir/types';
import type { Instruction, Use } from '../../ir/values';
import { chainOf, isChoice } from './choices';

export interface Access {
  readonly instruction: Instruction;
  /** `copy-in` and `copy-out` are the two ends of a `memcpy` or `memmove`, and `fill` is a `memset`. */
  readonly kind: 'load' | 'store' | 'copy-in' | 'copy-out' | 'fill';
  readonly start: number;
  readonly end: number;
}

export interface Refusal {
  readonly at: Instruction;
  readonly code:
    | 'address-escapes'
    | 'variable-offset'
    | 'volatile-access'
    | 'out-of-bounds'
    | 'too-large'
    | 'too-many-phis'
    | 'mixed-types';
  /** Completes "%x stays in memory: …". */
  readonly reason: string;
}

export interface Accesses {
  readonly accesses: readonly Access[];
  /** The address arithmetic and lifetime markers, which go once the accesses have. */
  readonly scaffolding: readonly Instruction[];
  /** The selects and phis of its address, which must be resolved first. */
  readonly choices: readonly Instruction[];
}

/** The type in which the alloca is always loaded and stored whole, if that is all that happens to it. */
export function wholeAccessType(alloca: Instruction, layout: DataLayout): Type | undefined {
  let type: Type | undefined;
  for (let use = alloca.firstUse; use; use = use.next) {
    const { user, index } = use;
    if (isLifetimeMarker(user)) continue;
    if (!isSimpleAccess(user) || index !== user.operands.length - 1) return undefined;
    if (type && accessedType(user) !== type) return undefined;
    type = accessedType(user);
  }
  if (!type || type === alloca.elementType) return alloca.elementType;
  return !isScalable(type) && layout.storeSize(type) <= (allocaSize(alloca, layout) ?? 0) ? type : undefined;
}

function describeAccess({ user, index }: Use, start: number, layout: DataLayout): Access | Refusal {
  const name = intrinsicName(user);
  const isBlockOperation = name === 'memcpy' || name === 'memmove' || name === 'memset';
  if (!isBlockOperation && user.opcode !== 'load' && (user.opcode !== 'store' || index === 0)) {
    const callee = user.call && user.callee.kind === 'function' ? user.callee.name : undefined;
    const reason =
      callee === undefined ? `this ${user.opcode} uses its address` : `its address is passed to @${callee}`;
    return { at: user, code: 'address-escapes', reason };
  }
  if (isVolatile(user) || user.atomic) {
    return { at: user, code: 'volatile-access', reason: 'this access is volatile or atomic' };
  }
  if (!isBlockOperation) {
    const type = accessedType(user);
    if (isScalable(type)) return { at: user, code: 'variable-offset', reason: 'this access has no fixed size' };
    return {
      instruction: user,
      kind: user.opcode === 'load' ? 'load' : 'store',
      start,
      end: start + layout.storeSize(type),
    };
  }
  const length = uniformInt(user.operands[2]);
  if (!length) return { at: user, code: 'variable-offset', reason: `this ${name} has no fixed length` };
  const kind = name === 'memset' ? 'fill' : index === 0 ? 'copy-in' : 'copy-out';
  return { instruction: user, kind, start, end: start + Number(length.bits) };
}

export function collectAccesses(alloca: Instruction, layout: DataLayout): Accesses | Refusal {
  const size = allocaSize(alloca, layout) ?? 0;
  const accesses: Access[] = [];
  const scaffolding: Instruction[] = [];
  const choices: Instruction[] = [];
  const copies = new Set<Instruction>();
  const offsets = new Map([[alloca, 0]]);
  for (const [pointer, offset] of offsets) {
    for (let use = pointer.firstUse; use; use = use.next) {
      const { user } = use;
      if (isLifetimeMarker(user)) scaffolding.push(user);
      else if (isChoice(user) && chainOf(user)) choices.push(user);
      else if (user.type.kind === 'pointer' && (user.opcode === 'getelementptr' || user.opcode === 'bitcast')) {
        const step = gepOffset(user, layout);
        if (step.terms.length > 0) return { at: user, code: 'variable-offset', reason: 'this index is not a constant' };
        offsets.set(user, offset + Number(step.offset));
        scaffolding.push(user);
      } else {
        const access = describeAccess(use, offset, layout);
        if ('code' in access) return access;
        if (offset < 0 || access.end > size) {
          return { at: user, code: 'out-of-bounds', reason: `this access reaches outside its ${size} bytes` };
        }
        if (copies.has(user)) return { at: user, code: 'address-escapes', reason: 'it is copied onto itself' };
        copies.add(user);
        accesses.push(access);
      }
    }
  }
  return { accesses, scaffolding, choices };
}
