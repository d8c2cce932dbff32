import { isLocal } from '../compiler/ir/module';
import type { Session } from '../compiler/pipeline/session';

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
