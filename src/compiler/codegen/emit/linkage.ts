/** The directives that place a global and tell the linker about it. */
import type { ListingLine } from '../../ir/diagnostic';
import { type GlobalValue, isLocal } from '../../ir/module';
import { directive } from './format';
import { globalSymbol, linkerName, quoteSymbol } from './symbols';

export interface SectionKind {
  readonly name: string;
  readonly flags: string;
  readonly type: string;
}

const kind = (name: string, flags: string, type = 'progbits'): SectionKind => ({ name, flags, type });

export const sections = {
  text: kind('.text', 'ax'),
  readOnly: kind('.rodata', 'a'),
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

/** The section of this kind, or one of `owner`'s own if that is in a comdat group. `name` is one that the IR asks for. */
export function sectionDirective(section: SectionKind, owner?: GlobalValue, name?: string): ListingLine {
  const { flags, type } = section;
  const group = owner?.linkage.comdat;
  if (owner && group !== undefined) {
    const own = quoteSymbol(name ?? `${section.name}.${linkerName(owner.name, undefined)}`);
    return directive('.section', `${own},"${flags}G",@${type},${quoteSymbol(linkerName(group, undefined))},comdat`);
  }
  if (name === undefined && ['.text', '.data', '.bss'].includes(section.name)) return directive(section.name);
  return directive('.section', `${quoteSymbol(name ?? section.name)},"${flags}",@${type}`);
}

export function bindingDirectives(global: GlobalValue, isDefined: boolean): ListingLine[] {
  const { kind, visibility } = global.linkage;
  const lines: ListingLine[] = [];
  if (/weak|linkonce/.test(kind)) lines.push(directive('.weak', globalSymbol(global)));
  else if (isDefined && !isLocal(global)) lines.push(directive('.globl', globalSymbol(global)));
  if (visibility && !isLocal(global)) lines.push(directive(`.${visibility}`, globalSymbol(global)));
  return lines;
}
