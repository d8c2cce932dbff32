import type { Attributes } from '../attributes';
import type { IrFunction } from '../function';
import { type GlobalAlias, type GlobalValue, type GlobalVariable, type Module, threadModeOf } from '../module';
import { assumedLayout, quoteText, spellName } from '../syntax';
import { structBodyText } from '../types';
import { printConstant, printTypedConstant } from './constants';
import { joinLines, printAttributes, printDefinition } from './function';
import { printLinkage, printPlacement } from './linkage';
import { MetadataPrinter } from './metadata';

/** `replacements` holds, by name, optimised copies to print in place of the module's own functions. */
export function printModule(
  module: Module,
  replacements?: ReadonlyMap<string, IrFunction>,
  dropped?: ReadonlySet<GlobalValue>,
): string {
  const groups = new Map<string, number>();
  const groupOf = (attributes: Attributes | undefined): string => {
    const text = printAttributes(attributes);
    if (text === '') return '';
    if (!groups.has(text)) groups.set(text, groups.size);
    return ` #${groups.get(text)}`;
  };

  const metadata = new MetadataPrinter(module.metadata, 'module');
  const variables: string[] = [];
  const aliases: string[] = [];
  const functions: IrFunction[] = [];
  for (const global of module.globals.values()) {
    if (dropped?.has(global)) continue;
    if (global.kind === 'function') functions.push(replacements?.get(global.name) ?? global);
    else if (global.kind === 'variable')
      variables.push(printVariable(global) + metadata.attachments(global.metadata, ', '));
    else aliases.push(printAlias(global));
  }
  const bodies = functions
    .concat(addedCallees(module, functions))
    .map((fn) => joinLines(printDefinition(fn, {}, groupOf, metadata)));

  const paragraph = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');
  const paragraphs = [
    printSettings(module),
    module.moduleAsm.map((line) => `module asm ${quoteText(line)}`),
    [...module.structs.values()].map(
      ({ text, opaque, fields, packed }) => `${text} = type ${opaque ? 'opaque' : structBodyText(fields, packed)}`,
    ),
    [...module.comdats].map(([name, selection]) => `$${spellName(name)} = comdat ${selection}`),
    variables,
    aliases,
  ].map(paragraph);
  const groupLines = [...groups].map(([text, number]) => `attributes #${number} = {${inGroup(text)} }`);
  return paragraphs
    .concat(bodies, paragraph(groupLines), paragraph(metadata.allDefinitions()))
    .filter((text) => text !== '')
    .join('\n');
}

/** The one attribute that a group spells differently. */
function inGroup(attributes: string): string {
  return attributes.replace(/ alignstack\((\d+)\)/, ' alignstack=$1');
}

function printSettings({ sourceFilename, layout, triple }: Module): string[] {
  const settings = {
    source_filename: sourceFilename,
    'target datalayout': layout === assumedLayout || layout.text === '' ? undefined : layout.text,
    'target triple': triple,
  };
  return Object.entries(settings).flatMap(([key, value]) =>
    value === undefined ? [] : `${key} = ${quoteText(value)}`,
  );
}

/** The functions that passes have declared outside the module's globals. */
function addedCallees(module: Module, functions: readonly IrFunction[]): IrFunction[] {
  const added = new Map<string, IrFunction>();
  for (const fn of functions) {
    for (const { callee } of fn.findAll('call')) {
      if (callee.kind === 'function' && !module.globals.has(callee.name)) added.set(callee.name, callee);
    }
  }
  return [...added.values()];
}

function printVariable(variable: GlobalVariable): string {
  const { linkage, initializer, type } = variable;
  let text = `@${spellName(variable.name)} =`;
  if (!initializer && linkage.kind === 'external') text += ' external';
  text += printLinkage(linkage);
  if (variable.threadLocal) text += ` ${variable.threadLocal}`;
  if (linkage.unnamedAddress) text += ` ${linkage.unnamedAddress}`;
  if (type.kind === 'pointer' && type.addressSpace !== 0) text += ` addrspace(${type.addressSpace})`;
  if (linkage.isExternallyInitialized) text += ' externally_initialized';
  text += ` ${variable.isConstant ? 'constant' : 'global'} ${variable.valueType.text}`;
  if (initializer) text += ` ${printConstant(initializer)}`;
  return text + printPlacement(variable, ', ');
}

function printAlias({ name, linkage, kind, valueType, aliasee }: GlobalAlias): string {
  const words = [threadModeOf(aliasee), linkage.unnamedAddress, kind].filter(Boolean).join(' ');
  const target = aliasee.kind === 'expression' ? printConstant(aliasee) : printTypedConstant(aliasee);
  return `@${spellName(name)} =${printLinkage(linkage)} ${words} ${valueType.text}, ${target}`;
}
