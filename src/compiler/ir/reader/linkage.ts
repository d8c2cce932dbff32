import type { Constant } from '../constants';
import { type GlobalValue, isDsoLocal, isGlobal, type Linkage, type Module } from '../module';
import { unescapeText } from '../syntax';
import { readAlignment } from './attributes';
import type { Reader } from './reader';

export type LinkageDraft = { -readonly [Key in keyof Linkage]: Linkage[Key] };

const kinds: readonly Linkage['kind'][] = [
  ...(['external', 'private', 'internal', 'available_externally', 'linkonce', 'linkonce_odr'] as const),
  ...(['weak', 'weak_odr', 'common', 'appending', 'extern_weak'] as const),
];

/** The words that come first in a global's definition. */
export function readLinkage(reader: Reader): LinkageDraft {
  const isOldPrivate = reader.acceptOneOf(['linker_private', 'linker_private_weak']);
  const kind = isOldPrivate ? 'private' : (reader.acceptOneOf(kinds) ?? 'external');
  const dsoLocal = reader.acceptOneOf(['dso_local', 'dso_preemptable']) === 'dso_local';
  reader.acceptWord('default');
  const visibility = reader.acceptOneOf(['hidden', 'protected'] as const);
  return { kind, dsoLocal, visibility, dllStorage: reader.acceptOneOf(['dllimport', 'dllexport'] as const) };
}

export function readUnnamedAddress(reader: Reader, linkage: LinkageDraft): void {
  linkage.unnamedAddress = reader.acceptOneOf(['unnamed_addr', 'local_unnamed_addr'] as const);
}

/** One of `section`, `partition`, `comdat` and `align`. Gives whether there was one. */
export function readPlacement(reader: Reader, linkage: LinkageDraft, name: string): boolean {
  if (reader.acceptWord('section')) linkage.section = unescapeText(reader.take('string', 'the name of a section'));
  else if (reader.acceptWord('partition')) reader.take('string', 'the name of a partition');
  else if (reader.acceptWord('align')) linkage.align = readAlignment(reader) || undefined;
  else if (reader.acceptWord('comdat')) {
    const isBracketed = reader.accept('(');
    const comdat =
      isBracketed || (reader.at('comdat') && reader.continuesLine) ? reader.take('comdat', 'a comdat') : name;
    if (isBracketed) reader.expect(')');
    linkage.comdat = comdat;
    if (!reader.module.comdats.has(comdat)) reader.module.comdats.set(comdat, 'any');
  } else return false;
  return true;
}

/** `$name = comdat any` */
export function readComdat(reader: Reader): void {
  const name = reader.take('comdat', 'a name');
  reader.expect('=');
  reader.expectWord('comdat');
  const selection = reader.take('word', 'a selection kind, such as any');
  reader.module.comdats.set(name, selection === 'noduplicates' ? 'nodeduplicate' : selection);
}

const withoutCasts = (constant: Constant): Constant =>
  constant.kind === 'expression' ? withoutCasts(constant.operands[0]) : constant;

/** Gives each global what the rest of the module says of it: comdats, `llvm.used` and `SemanticInterposition`. */
export function completeLinkage(module: Module, globals: Iterable<GlobalValue> = module.globals.values()): void {
  const list = module.globals.get('llvm.used');
  const entries = list?.kind === 'variable' && list.initializer?.kind === 'aggregate' ? list.initializer.elements : [];
  const used = new Set(
    entries
      .map(withoutCasts)
      .filter(isGlobal)
      .map(({ name }) => name),
  );
  const allowsInterposition = Boolean(module.moduleFlag('SemanticInterposition'));
  for (const global of globals) {
    const { comdat } = global.linkage;
    // `!associated` keeps a variable for as long as another global is kept. Always is long enough.
    const isAssociated = global.kind === 'variable' && global.metadata.some(({ kind }) => kind === 'associated');
    global.linkage = {
      ...global.linkage,
      comdatSelection: comdat === undefined ? undefined : module.comdats.get(comdat),
      isRetained: isAssociated || used.has(global.name),
      isPreemptible: allowsInterposition && !isDsoLocal(global),
    };
  }
}
