/** The directives that place a global and tell the linker about it. */
import type { ListingLine } from '../../ir/diagnostic';
import { defaultLinkage, type GlobalValue, isLocal } from '../../ir/module';
import type { Syntax } from '../target';
import { directive } from './format';
import { globalSymbol, linkerName, operandAlias, quoteSymbol } from './symbols';

export interface SectionKind {
  readonly name: string;
  readonly flags: string;
  readonly type: string;
}

const kind = (name: string, flags: string, type = 'progbits'): SectionKind => ({ name, flags, type });

export const sections = {
  text: kind('.text', 'ax'),
  readOnly: kind('.rodata', 'a'),
  exceptions: kind('.gcc_except_table', 'a'),
  relocated: kind('.data.rel.ro', 'aw'),
  data: kind('.data', 'aw'),
  zeroed: kind('.bss', 'aw', 'nobits'),
  threadData: kind('.tdata', 'awT'),
  threadZeroed: kind('.tbss', 'awT', 'nobits'),
  constructors: kind('.init_array', 'aw', 'init_array'),
  preinit: kind('.preinit_array', 'aw', 'preinit_array'),
  note: kind('.note', 'a', 'note'),
  destructors: kind('.fini_array', 'aw', 'fini_array'),
};

/**
 * The section of this kind, or one of `owner`'s own if that is in a comdat group or must be retained. `name` is one
 * that the IR asks for.
 */
export function sectionDirective(
  section: SectionKind,
  owner?: Pick<GlobalValue, 'name' | 'linkage'>,
  name?: string,
): ListingLine {
  const { comdat, comdatSelection, isRetained } = owner?.linkage ?? defaultLinkage;
  const hasOwn = owner && (comdat !== undefined || isRetained);
  const full = name ?? (hasOwn ? `${section.name}.${linkerName(owner.name, undefined)}` : section.name);
  if (!hasOwn && ['.text', '.data', '.bss'].includes(full)) return directive(full);

  const flags = `${section.flags}${comdat === undefined ? '' : 'G'}${isRetained ? 'R' : ''}`;
  const fields = [quoteSymbol(full), `"${flags}"`, `@${section.type}`];
  if (comdat !== undefined) fields.push(quoteSymbol(linkerName(comdat, undefined)));
  if (comdat !== undefined && comdatSelection !== 'nodeduplicate') fields.push('comdat');
  // This keeps it apart from the section of the same name that holds what need not be retained.
  if (isRetained) fields.push('unique,1');
  return directive('.section', fields.join(','));
}

export function bindingDirectives(global: GlobalValue, isDefined: boolean): ListingLine[] {
  const { kind, visibility } = global.linkage;
  const lines: ListingLine[] = [];
  if (/weak|linkonce/.test(kind)) lines.push(directive('.weak', globalSymbol(global)));
  else if (isDefined && !isLocal(global)) lines.push(directive('.globl', globalSymbol(global)));
  if (visibility && !isLocal(global)) lines.push(directive(`.${visibility}`, globalSymbol(global)));
  return lines;
}

/**
 * Sets up a global's `operandAlias`. Only `.weakref` leaves relocations against the symbol itself, and `.globl` keeps it
 * from making an undefined one weak.
 */
export function operandAliasDirectives(global: GlobalValue, syntax: Syntax): ListingLine[] {
  const alias = operandAlias(global, syntax);
  if (!alias) return [];
  return [...bindingDirectives(global, true), directive('.weakref', `${alias}, ${globalSymbol(global)}`)];
}
