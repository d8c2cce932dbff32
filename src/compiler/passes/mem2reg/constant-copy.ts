/**
 * Reads a constant in place of a variable that only ever holds a copy of it.
 *
 *   int table[] = {1, 5, 3};  return table[i];   =>   static const int table[] = {1, 5, 3};
 */
import { isConstantVariable } from '../../analysis/aliasing';
import { allocaSize, isDereferenceable } from '../../analysis/dereferenceable';
import { uniformInt } from '../../ir/constants';
import { isLifetimeMarker, isSimpleAccess, isVolatile } from '../../ir/effects';
import { intrinsicName } from '../../ir/intrinsics';
import type { Instruction } from '../../ir/values';

/** Gives whether it did. */
export function readConstantInstead(alloca: Instruction): boolean {
  const fn = alloca.block.parent;
  const size = allocaSize(alloca, fn.module.layout) ?? 0;
  const copy = alloca.users().find((user) => intrinsicName(user) === 'memcpy' && user.operands[0] === alloca);
  if (!copy || isVolatile(copy) || Number(uniformInt(copy.operands[2])?.bits) !== size) return false;
  const [, source] = copy.operands;
  const isSteady = isConstantVariable(source) && source.kind === 'variable' && !source.threadLocal;
  if (!isSteady || source.type !== alloca.type || !isDereferenceable(source, size, alloca.align, fn)) return false;

  const needless = [copy];
  const pointers = [alloca];
  for (const pointer of pointers) {
    for (const user of pointer.users()) {
      if (isLifetimeMarker(user)) needless.push(user);
      else if (user.opcode === 'getelementptr') pointers.push(user);
      else if (user !== copy && !(user.opcode === 'load' && isSimpleAccess(user))) return false;
    }
  }
  for (const instruction of needless) instruction.erase();
  alloca.replaceWith(source);
  return true;
}
