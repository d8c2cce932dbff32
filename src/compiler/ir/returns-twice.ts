/** Calls such as `setjmp`, to which control may come back from any later call, by an edge that the IR does not show. */
import { hasAttribute } from './attributes';
import type { IrFunction } from './function';
import type { Instruction } from './values';

/** Pasted IR often lacks its attribute groups, so these are known by name too. */
const RETURNS_TWICE = /^(_{0,2}(sig)?setjmp(ex|3)?|savectx|vfork|getcontext)$/;

export function returnsTwice(instruction: Instruction): boolean {
  if (!instruction.call) return false;
  const { call, callee } = instruction;
  if (hasAttribute(call.attributes, 'returns_twice')) return true;
  return (
    callee.kind === 'function' && (hasAttribute(callee.attributes, 'returns_twice') || RETURNS_TWICE.test(callee.name))
  );
}

export function callsReturnsTwice(fn: IrFunction): boolean {
  return fn.filter(returnsTwice).length > 0;
}
