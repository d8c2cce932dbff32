/** What remarks and panes call things: the source's names where debug information has them, and else the listing's. */

import { isConstant } from '../constants';
import { sourceNameOf } from '../debug-info/expressions';
import { Block, type IrFunction } from '../function';
import { attachment } from '../metadata/node';
import { isGlobal } from '../module';
import { isFromC } from '../origin';
import type { Instruction, Value } from '../values';
import { type Local, nameOf, renamedLocals } from './names';

const listedNames = new WeakMap<IrFunction, ReadonlyMap<Local, string>>();

/** Finding the listing's names takes a walk over the function, so it is done at most once between two calls of this. */
export function forgetListedNames(fn: IrFunction): void {
  listedNames.delete(fn);
}

/** For a function whose remarks nobody reads. */
export function doWithoutListedNames(fn: IrFunction): void {
  listedNames.set(fn, new Map());
}

/** The name that the listing gives it. Where that had to be told apart from another, it is kept from now on. */
function listedName(local: Local): string {
  const fn = local instanceof Block ? local.parent : local.kind === 'instruction' ? local.parent?.parent : undefined;
  if (!fn) return nameOf(local);
  if (!listedNames.has(fn)) listedNames.set(fn, renamedLocals(fn));
  local.name = listedNames.get(fn)?.get(local) ?? local.name;
  return nameOf(local);
}

/** Without quotes: `s`, `a[i]`, `saxpy`. */
export function nameInSource(subject: Value | Block): string | undefined {
  if (subject instanceof Block) return undefined;
  if (!isConstant(subject)) return subject.origin.expression;
  if (!isGlobal(subject)) return undefined;
  if (subject.kind !== 'function') return sourceNameOf(subject);
  // A function that is only declared has no debug information of its own.
  const isDescribed = attachment(subject, 'dbg') || subject.module.metadata.definitions.has('!llvm.dbg.cu');
  return isDescribed ? (sourceNameOf(subject) ?? subject.name) : undefined;
}

/** For a table or a picture: `s`, or without debug information `%5` or `@f`. */
export function labelOf(subject: Value | Block): string {
  return (
    nameInSource(subject) ?? (subject instanceof Block || !isConstant(subject) ? listedName(subject) : nameOf(subject))
  );
}

/** For a sentence, where a name of the source needs backquotes to stand out. */
export function mention(subject: Value | Block): string {
  return nameInSource(subject) === undefined ? labelOf(subject) : `\`${labelOf(subject)}\``;
}

/** Its line of C, if that is what the user wrote. */
export function writtenLineOf({ origin, block: { parent } }: Instruction): number | undefined {
  return isFromC(origin) && !parent.isLibrary ? parent.line + origin.lines[0] : undefined;
}
