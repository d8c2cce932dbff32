/** Whether pointers that overlap could break a promise that the interpreter does not check. */
import { accessedPointer } from '../../analysis/aliasing';
import { areTypesApart } from '../../analysis/type-aliasing';
import { hasAttribute } from '../../ir/attributes';
import { isSimpleAccess } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import { attachment } from '../../ir/metadata/node';
import { asOpcode, type Instruction } from '../../ir/values';

/** Types, alias scopes and the `noalias` arguments of callees all say that some accesses never meet. */
export function promisesNoOverlap(root: IrFunction): boolean {
  const functions = new Set([root]);
  const byType = new Map<unknown, Instruction>();
  for (const fn of functions) {
    if (fn !== root && fn.args.some(({ attributes }) => hasAttribute(attributes, 'noalias'))) return true;
    for (const instruction of fn.instructions()) {
      const { call, callee } = instruction;
      if (call && callee.kind === 'function' && !callee.isDeclaration) functions.add(callee);
      if (!isSimpleAccess(instruction) || asOpcode(accessedPointer(instruction), 'alloca')) continue;
      if (attachment(instruction, 'alias.scope')) return true;
      const tag = attachment(instruction, 'tbaa');
      if (byType.get(tag)?.opcode !== 'store') byType.set(tag, instruction);
    }
  }
  const accesses = [...byType.values()];
  return accesses.some((one) => one.opcode === 'store' && accesses.some((other) => areTypesApart(one, other)));
}
