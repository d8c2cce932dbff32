/** Compares two functions of a loaded source, for the command line and the library. */
import { comparePair, Pair, type Proving } from '../compiler/compare';
import { type Equivalence, withSourceNames } from '../compiler/compare/results';
import { InputError } from '../compiler/exec/inputs/inputs';
import { sourceNamesOf } from '../compiler/exec/source-names';
import type { IrFunction } from '../compiler/ir/function';
import type { Settings } from '../compiler/pipeline/results';
import type { Session } from '../compiler/pipeline/session';

/** By its symbol, or by its name in C++ if only one function has that. Throws an `InputError`. */
export function functionNamed({ module }: Session, written: string): IrFunction {
  const name = written.replace(/^@/, '');
  const all = module.definitions();
  const exact = all.filter((fn) => fn.name === name);
  const found =
    exact.length > 0
      ? exact
      : all.filter((fn) => /^_ZL?(\d+.*)/.exec(fn.name)?.[1].startsWith(`${name.length}${name}`));
  if (found.length === 1) return found[0];
  const choices = (found.length > 0 ? found : all)
    .slice(0, 12)
    .map((fn) => fn.name)
    .join(', ');
  const problem = found.length > 0 ? `several functions are called ${name}` : `the source does not define ${name}`;
  throw new InputError(choices ? `${problem}; choose from ${choices}` : problem);
}

/** Throws an `InputError` if there are no two such functions, or their types differ. */
export async function compareIn(
  session: Session,
  names: readonly [string, string],
  settings: Settings,
  proving: Proving,
): Promise<Equivalence> {
  const [original, rewrite] = names.map((name) => functionNamed(session, name));
  const result = await comparePair(new Pair(original, rewrite, session.plan(settings).target, names), proving);
  return withSourceNames(result, sourceNamesOf(original));
}
