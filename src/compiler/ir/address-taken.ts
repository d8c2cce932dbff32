import { containsConstant } from './expressions';
import type { IrFunction } from './function';
import { isLocal, type Module } from './module';
import type { Value } from './values';

const callsByModule = new WeakMap<Module, ReadonlyMap<string, number>>();

/** How many calls each function has: infinitely many if its address is taken. */
function countCalls(module: Module): Map<string, number> {
  const calls = new Map<string, number>();
  const take = (value: Value | undefined): void => {
    if (!value) return;
    containsConstant(value, (part) => {
      if (part.kind === 'function') calls.set(part.name, Infinity);
      return false;
    });
  };
  for (const global of module.globals.values()) {
    if (global.kind !== 'function') {
      take(global.kind === 'variable' ? global.initializer : global.aliasee);
      continue;
    }
    take(global.personality);
    for (const { call, callee, operands } of global.instructions()) {
      const isDirect = call && callee.kind === 'function';
      if (isDirect) calls.set(callee.name, (calls.get(callee.name) ?? 0) + 1);
      for (const operand of isDirect ? operands.slice(0, -1) : operands) take(operand);
    }
  }
  return calls;
}

function callCount(fn: IrFunction): number {
  if (!isLocal(fn)) return Infinity;
  const calls = callsByModule.get(fn.module) ?? countCalls(fn.module);
  callsByModule.set(fn.module, calls);
  return calls.get(fn.name) ?? 0;
}

/** Whether every call of `fn` is in its module, so that Lanewise compiles both sides. */
export const isOnlyCalledHere = (fn: IrFunction): boolean => callCount(fn) < Infinity;

/** Whether one call, as written, is all that needs `fn`. */
export const isCalledOnce = (fn: IrFunction): boolean => callCount(fn) === 1;
