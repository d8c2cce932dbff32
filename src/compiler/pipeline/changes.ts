/** Finds the functions whose results an edit cannot have changed. */
import { isCalledOnce, isOnlyCalledHere } from '../ir/address-taken';
import type { IrFunction } from '../ir/function';
import { type Mentions, mentionsOf } from '../ir/mentions';
import type { Module } from '../ir/module';
import { type StructType, structBodyText } from '../ir/types';
import { isAllNoinline } from '../passes/inline/policy';

interface GlobalFingerprint {
  /** Its source text, with the attribute groups that this stands for. */
  readonly text: string;
  /** What other lines say of its linkage and uses. */
  readonly standing: string;
  readonly mentions: Mentions;
}

/** All that compiling depends on. */
export interface Fingerprint {
  /** What any function may use: the triple, the layout, named types and metadata. */
  readonly common: string;
  readonly globals: ReadonlyMap<string, GlobalFingerprint>;
}

/** Neither changes with an edit of another function's body, which leaves the module in place. */
const commonTexts = new WeakMap<Module, string>();
const functionTexts = new WeakMap<IrFunction, { readonly revision: number; readonly text: string }>();

function commonText(module: Module): string {
  const { triple, layout, structs, metadata, comdats } = module;
  const spell = (type: StructType) => type.text + structBodyText(type.fields, type.packed);
  const text =
    commonTexts.get(module) ??
    JSON.stringify([triple, layout.text, [...structs.values()].map(spell), [...metadata.definitions], [...comdats]]);
  commonTexts.set(module, text);
  return text;
}

function functionText(fn: IrFunction, lines: readonly string[]): string {
  const known = functionTexts.get(fn);
  if (known?.revision === fn.revision) return known.text;
  // Another function can take the address of a block.
  const taken = fn.blocks().flatMap(({ addressTaken, name }) => (addressTaken ? name : []));
  const text = lines.slice(fn.line - 1, Math.max(fn.line, fn.endLine)).join('\n') + attributeText(fn) + taken;
  functionTexts.set(fn, { revision: fn.revision, text });
  return text;
}

export function fingerprintOf(module: Module, lines: readonly string[]): Fingerprint {
  const inOrder = [...module.globals.values()].sort((a, b) => a.line - b.line);
  const globals = new Map<string, GlobalFingerprint>();
  inOrder.forEach((global, index) => {
    const isFunction = global.kind === 'function';
    // Only a function knows where it ends. Taking too much is safe.
    const last = Math.max(global.line, (inOrder[index + 1]?.line ?? lines.length + 1) - 1);
    const uses = isFunction && `${isOnlyCalledHere(global)} ${isCalledOnce(global)} ${isAllNoinline(module)}`;
    globals.set(global.name, {
      text: isFunction ? functionText(global, lines) : lines.slice(global.line - 1, last).join('\n'),
      standing: `${global.linkage.isRetained} ${uses}`,
      mentions: mentionsOf(global),
    });
  });
  return { common: commonText(module), globals };
}

/**
 * The globals that are the same in both, as is everything that they mention, however indirectly. `shifts` are how
 * many lines each function has moved. With them, a function must also be as far from those that it mentions as it was.
 */
export function unchangedGlobals(
  before: Fingerprint,
  after: Fingerprint,
  shifts?: ReadonlyMap<string, number>,
): Set<string> {
  if (before.common !== after.common) return new Set();
  const users = new Map<string, string[]>();
  const changed: string[] = [];
  for (const [name, { text, standing, mentions }] of after.globals) {
    const old = before.globals.get(name);
    if (old?.text !== text || old.standing !== standing) changed.push(name);
    for (const mentioned of mentions.keys()) {
      if (shifts?.has(mentioned) && shifts.get(mentioned) !== shifts.get(name)) changed.push(name);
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
