/** Finds the functions whose results an edit cannot have changed. */
import { isCalledOnce, isOnlyCalledHere } from '../ir/address-taken';
import type { IrFunction } from '../ir/function';
import { mentionsOf } from '../ir/mentions';
import type { Module } from '../ir/module';
import { structBodyText } from '../ir/types';
import { isAllNoinline } from '../passes/inline/policy';

interface GlobalFingerprint {
  /** Its source text, with the attribute groups that this stands for and what other lines say of its linkage and uses. */
  readonly text: string;
  readonly mentions: ReadonlySet<string>;
}

/** All that compiling depends on. */
export interface Fingerprint {
  /** What any function may use: the triple, the layout, named types and metadata. */
  readonly common: string;
  readonly globals: ReadonlyMap<string, GlobalFingerprint>;
}

export function fingerprintOf(module: Module, lines: readonly string[]): Fingerprint {
  const structs = [...module.structs.values()].map((type) => type.text + structBodyText(type.fields, type.packed));
  const common = JSON.stringify([
    module.triple,
    module.layout.text,
    structs,
    [...module.metadata.definitions],
    [...module.comdats],
    isAllNoinline(module),
  ]);
  const inOrder = [...module.globals.values()].sort((a, b) => a.line - b.line);
  const globals = new Map<string, GlobalFingerprint>();
  inOrder.forEach((global, index) => {
    // Only a function knows where it ends. Taking too much is safe.
    const last = global.kind === 'function' ? global.endLine : (inOrder[index + 1]?.line ?? lines.length + 1) - 1;
    const text = lines.slice(global.line - 1, Math.max(global.line, last)).join('\n') + global.linkage.isRetained;
    globals.set(global.name, {
      text:
        global.kind === 'function'
          ? text + attributeText(global) + isOnlyCalledHere(global) + isCalledOnce(global)
          : text,
      mentions: mentionsOf(global),
    });
  });
  return { common, globals };
}

/** The globals that are the same in both, as is everything that they mention, however indirectly. */
export function unchangedGlobals(before: Fingerprint, after: Fingerprint): Set<string> {
  if (before.common !== after.common) return new Set();
  const users = new Map<string, string[]>();
  const changed: string[] = [];
  for (const [name, { text, mentions }] of after.globals) {
    if (before.globals.get(name)?.text !== text) changed.push(name);
    for (const mentioned of mentions) {
      const known = users.get(mentioned);
      if (known) known.push(name);
      else users.set(mentioned, [name]);
    }
  }
  for (const name of before.globals.keys()) if (!after.globals.has(name)) changed.push(name);

  const unchanged = new Set(after.globals.keys());
  for (const name of changed) unchanged.delete(name);
  for (let name = changed.pop(); name !== undefined; name = changed.pop()) {
    for (const user of users.get(name) ?? []) if (unchanged.delete(user)) changed.push(user);
  }
  return unchanged;
}

function attributeText(fn: IrFunction): string {
  const lists = new Set(fn.instructions().map((instruction) => instruction.call?.attributes)).add(fn.attributes);
  return [...lists].map((list) => list?.map((attribute) => attribute.text).join(' ')).join('\n');
}
