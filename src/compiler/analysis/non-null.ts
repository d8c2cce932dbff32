/** Which pointers cannot be null. Like the facts about integers, this holds whenever the value is not poison. */
import { type Attributes, hasAttribute } from '../ir/attributes';
import type { IrFunction } from '../ir/function';
import { attachment } from '../ir/metadata/node';
import { Flag } from '../ir/opcodes';
import type { Value } from '../ir/values';

const MAX_DEPTH = 6;

/** Kernels and firmware may keep an object at address zero. */
const hasNothingAtNull = (fn: IrFunction | undefined) =>
  fn !== undefined && !hasAttribute(fn.attributes, 'null_pointer_is_valid');

const promisesNonNull = (attributes: Attributes | undefined) => hasAttribute(attributes, 'nonnull');

/** `isKnown` adds what the caller knows of the pointer, or of one that it is an offset from. */
export function isNonNull(pointer: Value, isKnown?: (pointer: Value) => boolean, depth = 0): boolean {
  if (pointer.type.kind !== 'pointer' || pointer.type.addressSpace !== 0 || depth > MAX_DEPTH) return false;
  if (isKnown?.(pointer)) return true;
  if (pointer.kind === 'argument') return promisesNonNull(pointer.attributes);
  if (pointer.kind === 'variable') return pointer.initializer !== undefined;
  if (pointer.kind === 'function') return !pointer.isDeclaration;
  if (pointer.kind !== 'instruction') return false;
  const fn = pointer.parent?.parent;
  switch (pointer.opcode) {
    case 'alloca':
      return hasNothingAtNull(fn);
    case 'load':
      return attachment(pointer, 'nonnull') !== undefined;
    case 'getelementptr': {
      const cannotReachNull = pointer.has(Flag.nuw) || (pointer.has(Flag.inbounds) && hasNothingAtNull(fn));
      return cannotReachNull && isNonNull(pointer.operands[0], isKnown, depth + 1);
    }
    case 'phi': {
      // A pointer that steps through an array from a start that is not null.
      if (pointer.operands.length !== 2 || pointer.parent?.predecessors.length !== 2) return false;
      const isPhi = (value: Value) => value === pointer;
      return pointer.operands.every((incoming) => isNonNull(incoming, isPhi, Math.max(depth + 1, MAX_DEPTH - 2)));
    }
    default:
      return promisesNonNull(pointer.call?.resultAttributes);
  }
}
