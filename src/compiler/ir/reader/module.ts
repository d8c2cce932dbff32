/** The top level of a module. */

import { DataLayout } from '../data-layout';
import type { Diagnostic } from '../diagnostic';
import { limits } from '../limits';
import type { Module } from '../module';
import { assumedLayout, unescapeText } from '../syntax';
import { layoutOfTriple } from '../triple';
import { refuseEndlessAliases } from './aliases';
import { readAttributeGroup } from './attributes';
import { readFunction } from './functions';
import { readGlobal } from './globals';
import { layoutProblem } from './layout-text';
import { completeLinkage, readComdat } from './linkage';
import { dropBrokenNodes, readMetadataDefinition } from './metadata';
import { refuseUnsizedVariables, requireBody } from './missing-types';
import { isProse } from './pasted';
import { diagnosticAt, Reader } from './reader';
import { takenLabelName } from './scope';
import { findUnboundedStructs, readTypeDefinition } from './types';

export interface ReadResult {
  readonly module: Module;
  /** In the order of the text. */
  readonly diagnostics: Diagnostic[];
  /** For `rereadBody`. It is absent if reading one body could depend on another, or had to mend the text. */
  readonly reader?: Reader;
}

/** A line that starts something at the top level. */
export const ENTITY_LINE =
  /^[^\S\n]*(?:(?:define|declare)[ \t]|attributes[ \t]*#|(?:target[ \t]+\w+|source_filename)[ \t]*[="]|module[ \t]+asm\b|[@$!^][^\s=][^\n=]{0,4000}=|%[^\n=]{1,4000}=[ \t]*type\b)/gm;

/** Looser, so that a line with a mistake in it is not taken for prose. */
const ENTITY_START = new RegExp(
  `${ENTITY_LINE.source}|[^\\S\\n]*(?:define|declare|deplibs|uselistorder|target\\s+(?:triple|datalayout)|[@!%$][^\\s,:]+ *(?:$|=|global|constant))`,
  'my',
);

/** Outside function bodies. */
const MAX_MODULE_ERRORS = 200;

export function readText(text: string, repeatsDefinitions: boolean): ReadResult {
  const reader = new Reader(text, repeatsDefinitions);
  const { module, diagnostics } = reader;
  module.text = text;
  module.layout = assumedLayout;
  reader.next();
  const top = reader.mark();
  for (let errors = 0; !reader.at('end'); ) {
    const start = reader.mark();
    if (start.start > top.start && !reader.continuesLine && !atEntity(reader) && isLastText(reader)) {
      reader.assume('below', 'The text below the last line of IR is skipped.');
      module.text = text.slice(0, start.lineStart);
      break;
    }
    const name = reader.atWord('define') ? definedName(text, start.start) : undefined;
    if (reader.attempt(() => readEntity(reader), name)) continue;
    reader.rewind(start);
    if (++errors === MAX_MODULE_ERRORS) {
      diagnostics.push(diagnosticAt(start, 'error', `After ${errors} errors, the rest of the text is not read.`));
      break;
    }
    ENTITY_LINE.lastIndex = reader.end;
    reader.skipTo(ENTITY_LINE.exec(text)?.index ?? text.length);
  }

  reader.isFirstRound = false;
  if (module.layout === assumedLayout) module.layout = layoutOfTriple(module.triple ?? '') ?? assumedLayout;
  for (const [struct, at] of reader.undefinedStructs) requireBody(reader, struct, at);
  for (const struct of findUnboundedStructs(module.structs.values()).slice(0, 1)) {
    const message = `${struct.text} contains itself, or is nested deeper than the limit of ${limits.nesting} levels.`;
    diagnostics.push(diagnosticAt(reader.structDefinitions.get(struct) ?? top, 'error', message));
  }
  dropBrokenNodes(reader);
  const entities = reader.entityCount;
  reader.runSecondRound();
  refuseUnsizedVariables(reader);
  refuseEndlessAliases(reader);
  markTakenBlocks(reader);
  completeLinkage(module);
  if (module.layout === assumedLayout && reader.definedFunctions.size > 0) {
    reader.assume(
      'layout',
      "There is no 'target datalayout', so that of a 64-bit little-endian machine is assumed.",
      top,
    );
  }
  const isSelfContained = reader.entityCount === entities && reader.takenLabels.size === 0 && !repeatsDefinitions;
  return { module, diagnostics, reader: isSelfContained ? reader : undefined };
}

/** A block comment may stand before it on its line. */
function atEntity({ source, start, lineStart }: Reader): boolean {
  ENTITY_START.lastIndex = 0;
  return ENTITY_START.test(source.slice(start)) || source.slice(lineStart, start).includes('*/');
}

function isLastText({ source, start }: Reader): boolean {
  ENTITY_LINE.lastIndex = start;
  return !ENTITY_LINE.test(source) && isProse(source.slice(start));
}

/** The name on a `define` line, to blame even if the line has an error before it. */
function definedName(text: string, start: number): string | undefined {
  const pattern = /[^@\n]*@(?:"([^"\n]*)"|([-\w$.]+))/y;
  pattern.lastIndex = start;
  const match = pattern.exec(text);
  return match ? (match[2] ?? unescapeText(match[1])) : undefined;
}

function readEntity(reader: Reader): void {
  if (reader.at('global')) readGlobal(reader);
  else if (reader.at('metadata')) readMetadataDefinition(reader);
  else if (reader.at('local')) readTypeDefinition(reader);
  else if (reader.at('comdat')) readComdat(reader);
  else if (reader.atWord('define') || reader.atWord('declare')) readFunction(reader);
  else if (reader.atWord('attributes')) readAttributeGroup(reader);
  else if (reader.acceptWord('target')) readTarget(reader);
  else if (reader.acceptWord('source_filename')) reader.module.sourceFilename = readSetting(reader);
  else if (reader.acceptWord('module')) {
    reader.expectWord('asm');
    if (reader.module.moduleAsm.length === 0) reader.module.moduleAsmLine = reader.line;
    reader.module.moduleAsm.push(unescapeText(reader.take('string', 'a string')));
  } else if (reader.acceptOneOf(['deplibs', 'uselistorder', 'uselistorder_bb']) || atSummary(reader)) {
    do reader.next();
    while (reader.continuesLine);
  } else reader.unexpected("'define', 'declare', a global or a type");
}

/** ThinLTO's `^0 = …` */
function atSummary(reader: Reader): boolean {
  return reader.source[reader.start] === '^';
}

function readTarget(reader: Reader): void {
  if (reader.acceptWord('triple')) reader.module.triple = readSetting(reader);
  else if (reader.acceptWord('datalayout')) {
    const at = reader.mark();
    const text = readSetting(reader);
    const problem = layoutProblem(text);
    if (problem) reader.fail(problem, at);
    reader.module.layout = text === '' ? assumedLayout : new DataLayout(text);
  } else reader.expected("'triple' or 'datalayout'");
}

function readSetting(reader: Reader): string {
  reader.expect('=');
  return unescapeText(reader.take('string', 'a string'));
}

function markTakenBlocks(reader: Reader): void {
  for (const [name, labels] of reader.takenLabels) {
    const fn = reader.module.globals.get(name);
    if (fn?.kind === 'function' && fn.isDeclaration && reader.definedFunctions.has(name)) continue;
    for (const block of fn?.kind === 'function' ? fn.blocks() : []) {
      if (!labels.delete(block.name)) continue;
      block.addressTaken = true;
      block.name = takenLabelName(block.name);
    }
    for (const [label, at] of labels) {
      reader.diagnostics.push(diagnosticAt(at, 'error', `@${name} has no block labelled %${label}.`));
    }
  }
}
