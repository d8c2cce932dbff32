/** Finds the functions that a module's output needs, so that those which were inlined everywhere are not even compiled. */
import type { IrFunction } from '../ir/function';
import { mentionsOf } from '../ir/mentions';
import { type GlobalValue, isLocal, type Module } from '../ir/module';
import { unescapeText } from '../ir/syntax';

/** Any other module that uses a `linkonce` function has a copy of its own. */
function isDiscardable(global: GlobalValue): boolean {
  if (global.kind !== 'function' || global.isDeclaration || global.linkage.isRetained) return false;
  return isLocal(global) || /^(linkonce|available_externally)/.test(global.linkage.kind);
}

/** Metadata, module-level assembly and a function's prefix data are kept as text. */
function namedInText(module: Module, discardable: readonly IrFunction[]): string[] {
  const texts = [...module.metadata.definitions.values(), ...module.definitions().map(({ trailer }) => trailer)];
  const named = texts
    .filter((text) => text.includes('@'))
    .flatMap((text) => [...text.matchAll(/@(?:"([^"]*)"|([-\w$.]+))/g)])
    .map(([, quoted, plain]) => plain ?? unescapeText(quoted));
  const assembly = module.moduleAsm.join('\n');
  return named.concat(discardable.map(({ name }) => name).filter((name) => assembly.includes(name)));
}

/** Calls `compile` once for each function that is needed. It gives the globals that the function's code refers to. */
export function compileNeeded(module: Module, compile: (fn: IrFunction) => Iterable<string>): void {
  const globals = [...module.globals.values()];
  const discardable = module.definitions().filter(isDiscardable);
  // With no function that others can call, the text is an excerpt, and its author wants to see all of it.
  const isExcerpt = discardable.length === module.definitions().length;
  const roots = globals.filter((global) => isExcerpt || !isDiscardable(global)).map(({ name }) => name);
  const needed = new Set(discardable.length > 0 ? roots.concat(namedInText(module, discardable)) : roots);
  // The linker takes or leaves a comdat group whole.
  const groups = new Map<string | undefined, string[]>();
  for (const { name, linkage } of discardable)
    if (linkage.comdat !== undefined) groups.set(linkage.comdat, [...(groups.get(linkage.comdat) ?? []), name]);

  for (const name of needed) {
    const global = module.globals.get(name);
    if (!global) continue;
    const isCode = global.kind === 'function' && !global.isDeclaration;
    for (const used of isCode ? compile(global) : mentionsOf(global).keys()) needed.add(used);
    for (const member of groups.get(global.linkage.comdat) ?? []) needed.add(member);
  }
}
