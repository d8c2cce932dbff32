/** Which pointers cannot be null. Like the facts about integers, this holds whenever the value is not poison. */
import { type Attributes, hasAttribute } from '../ir/attributes';
import type { IrFunction } from '../ir/function';
import { attachment } from '../ir/metadata/node';
import { Flag } from '../ir/opcodes';
import { asOpcode, type Instruction, type Value } from '../ir/values';

const MAX_STEPS = 24;

/** Kernels and firmware may keep an object at address zero. */
const hasNothingAtNull = (fn: IrFunction | undefined) =>
  fn !== undefined && !hasAttribute(fn.attributes, 'null_pointer_is_valid');

const promisesNonNull = (attributes: Attributes | undefined) => hasAttribute(attributes, 'nonnull');

const given = (isNotNull: boolean) => (isNotNull ? [] : undefined);

/** The pointers that must not be null for `pointer` not to be. Undefined if that would not be enough. */
function sourcesOf(pointer: Value): readonly Value[] | undefined {
  if (pointer.type.kind !== 'pointer' || pointer.type.addressSpace !== 0) return undefined;
  if (pointer.kind === 'argument') return given(promisesNonNull(pointer.attributes));
  if (pointer.kind === 'variable') return given(pointer.initializer !== undefined);
  if (pointer.kind === 'function') return given(!pointer.isDeclaration);
  if (pointer.kind !== 'instruction') return undefined;
  const { operands, parent } = pointer;
  switch (pointer.opcode) {
    case 'alloca':
      return given(hasNothingAtNull(parent?.parent));
    case 'load':
      return given(attachment(pointer, 'nonnull') !== undefined);
    case 'inttoptr':
      return given(operands[0].kind === 'int' && BigInt.asUintN(16, operands[0].bits) !== 0n);
    case 'getelementptr': {
      const cannotReachNull = pointer.has(Flag.nuw) || (pointer.has(Flag.inbounds) && hasNothingAtNull(parent?.parent));
      return cannotReachNull ? [operands[0]] : undefined;
    }
    case 'select':
      return operands.slice(1);
    case 'phi':
      // A loop that is being built folds its body while the phi still lacks its back edge.
      return operands.length > 1 && operands.length === parent?.predecessors.length ? operands : undefined;
    default:
      return given(promisesNonNull(pointer.call?.resultAttributes));
  }
}

/**
 * `isKnown` adds what the caller knows of the pointer, or of one that it is computed from through `phis`. Behind a phi, a
 * value may be that of an earlier iteration.
 */
export function isNonNull(start: Value, isKnown?: (pointer: Value, phis: readonly Instruction[]) => boolean): boolean {
  let steps = 0;
  const visit = (pointer: Value, phis: readonly Instruction[]): boolean => {
    const phi = asOpcode(pointer, 'phi');
    if ((phi && phis.includes(phi)) || isKnown?.(pointer, phis)) return true;
    const sources = ++steps > MAX_STEPS ? undefined : sourcesOf(pointer);
    return sources?.every((source) => visit(source, phi ? [...phis, phi] : phis)) ?? false;
  };
  return visit(start, []);
}
