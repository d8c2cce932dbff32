/** Whether a variable always holds its initialiser. */
import { containsConstant } from '../ir/expressions';
import { mentionsOf } from '../ir/mentions';
import { type GlobalVariable, isInterposable, isLocal, type Module } from '../ir/module';
import type { Instruction, Value } from '../ir/values';

/** Whether all that this user of a pointer leads to is loads. */
const onlyLoads = (user: Instruction): boolean =>
  user.opcode === 'load' || (user.opcode === 'getelementptr' && user.users().every(onlyLoads));

/** True of a constant, and of a `static` table that the module only loads from. */
export function isReadOnly(variable: GlobalVariable, module: Module): boolean {
  if (!variable.initializer || isInterposable(variable) || variable.linkage.isExternallyInitialized) return false;
  if (variable.isConstant || !isLocal(variable)) return variable.isConstant;
  const names = (operand: Value) => containsConstant(operand, (part) => part === variable);
  return [...module.globals.values()].every((global) =>
    global.kind === 'function'
      ? global.filter(({ operands }) => operands.some(names)).every(onlyLoads)
      : !mentionsOf(global).has(variable.name),
  );
}
