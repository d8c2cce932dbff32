import type { IrFunction } from './function';
import { mentionsOf } from './mentions';
import { cachedByModule, isLocal } from './module';

/** How many calls each function has: infinitely many if its address is taken. */
const callsIn = cachedByModule(({ globals }) => {
  const calls = new Map<string, number>();
  for (const global of globals.values()) {
    for (const [name, count] of mentionsOf(global)) calls.set(name, (calls.get(name) ?? 0) + count);
  }
  return calls;
});

const callCount = (fn: IrFunction): number => (isLocal(fn) ? (callsIn(fn.module).get(fn.name) ?? 0) : Infinity);

/** Whether every call of `fn` is in its module, so that Lanewise compiles both sides. */
export const isOnlyCalledHere = (fn: IrFunction): boolean => callCount(fn) < Infinity;

/** Whether one call, as written, is all that needs `fn`. */
export const isCalledOnce = (fn: IrFunction): boolean => callCount(fn) === 1;
