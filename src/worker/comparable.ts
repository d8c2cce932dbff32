/** The functions that may be compared, and the one that a question means. */
import { irStagesOf } from '../compiler/compare/stages';
import { InputError } from '../compiler/exec/inputs/inputs';
import type { IrFunction } from '../compiler/ir/function';
import { isLocal } from '../compiler/ir/module';
import type { Session } from '../compiler/pipeline/session';
import type { Reference } from './equivalence-protocol';
import type { Subject } from './protocol';

/** The user's functions, in groups of one type and in the order of the source. A `static` helper comes after the others. */
export function comparableIn({ module, outline }: Session): string[][] {
  const own = new Map(
    outline.functions.flatMap(({ name, line, isLibrary }) => (isLibrary || line === 0 ? [] : [[name, line] as const])),
  );
  const groups = new Map<unknown, string[]>();
  const functions = module.definitions().filter(({ name }) => own.has(name));
  for (const fn of functions.sort((a, b) => Number(isLocal(a)) - Number(isLocal(b)) || a.line - b.line)) {
    if (!groups.get(fn.signature)?.push(fn.name)) groups.set(fn.signature, [fn.name]);
  }
  return [...groups.values()];
}

/** Throws an `InputError`. */
export function functionFor(
  session: Session,
  { function: own, settings }: Subject,
  { function: name = own, stage }: Reference,
): IrFunction {
  if (!session.outline.functions.some((fn) => fn.name === name))
    throw new InputError(`There is no @${name} to compare with`);
  const written = session.definition(name);
  const found =
    stage === undefined ? written : irStagesOf(written, session.plan(settings)).find(({ key }) => key === stage)?.fn;
  if (!found) throw new InputError(`Only IR before code generation can be proved, and ${stage} is not that`);
  return found;
}
