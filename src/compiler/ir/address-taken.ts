import { containsConstant } from './expressions';
import type { IrFunction } from './function';
import { isLocal, type Module } from './module';
import type { Value } from './values';

const takenByModule = new WeakMap<Module, ReadonlySet<string>>();

function takenIn(module: Module): Set<string> {
  const taken = new Set<string>();
  const note = (value: Value | undefined): void => {
    if (!value) return;
    containsConstant(value, (part) => {
      if (part.kind === 'function') taken.add(part.name);
      return false;
    });
  };
  for (const global of module.globals.values()) {
    if (global.kind === 'function') note(global.personality);
    if (global.kind !== 'function') note(global.kind === 'variable' ? global.initializer : global.aliasee);
    else
      for (const { call, operands } of global.instructions())
        for (const operand of call ? operands.slice(0, -1) : operands) note(operand);
  }
  return taken;
}

/** Whether every call of `fn` is in its module, so that Lanewise compiles both sides. */
export function isOnlyCalledHere(fn: IrFunction): boolean {
  if (!isLocal(fn)) return false;
  const taken = takenByModule.get(fn.module) ?? takenIn(fn.module);
  takenByModule.set(fn.module, taken);
  return !taken.has(fn.name);
}
