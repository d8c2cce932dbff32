import { resolveDebugInfo } from '../ir/debug-info/resolve';
import type { IrFunction } from '../ir/function';
import { nameOf } from '../ir/printer';
import { nameInSource } from '../ir/printer/mention';
import type { SourceNames } from './renaming';

/** Of two objects that the source calls alike, the later keeps its name in the IR, so that each name means one. */
export function sourceNamesOf(fn: IrFunction): SourceNames {
  resolveDebugInfo(fn);
  const locals = fn.instructions().filter(({ opcode, origin }) => opcode === 'alloca' && origin.variable);
  const globals = [...fn.module.globals.values()].filter(({ kind }) => kind === 'variable');
  const owners = new Map<string, string>();
  for (const value of [...fn.args, ...locals, ...globals]) {
    const name = nameInSource(value);
    if (name !== undefined && !owners.has(name)) owners.set(name, nameOf(value));
  }
  return new Map(Array.from(owners, ([inSource, inIr]) => [inIr, inSource]));
}
