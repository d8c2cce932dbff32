/** Reads the text of LLVM 3.x to 22, as compilers write it and as people paste it. */

import type { Diagnostic } from '../diagnostic';
import { isPastSourceLimit, SOURCE_LIMIT } from '../limits';
import { Module } from '../module';
import { quoteDemangledNames } from './demangled';
import { findLostBytes, findLostName } from './encoding';
import { describeBinary, foreignLanguage } from './foreign';
import { blameText, findMargin } from './mangled-text';
import { ENTITY_LINE, type ReadResult, readText } from './module';
import { blankSurroundings } from './pasted';
import { withoutTerminalCodes, withPlainLines } from './plain-text';

export type { ReadResult };

/**
 * Never throws. A function with an error stays in the module as a declaration, and its diagnostic names it.
 * This checks syntax and the types of names only: `readAndVerify` also runs the verifier.
 */
export function readModule(source: string): ReadResult {
  const refusal = checkWhole(source);
  if (refusal) return refuse(refusal);

  const notes: Diagnostic[] = [];
  const text = textToRead(source, notes);
  let result = readText(text, false);

  if (errorCount(result) > 0) {
    const margin = /^[^\S\n]*define\s.*@/m.test(text) ? undefined : findMargin(text);
    if (margin) return refuse(margin);
    const language = /^[^\S\n]*(define|declare)\s.*@/m.test(text) ? undefined : foreignLanguage(text)?.message;
    if (language) return refuse(errorAtTop(language));
    result = retryDemangled(text, result, notes);
  }
  const loss = findLostBytes(result.module.text) ?? findLostName(result.module);
  if (loss) return refuse(loss);
  if (errorCount(result) === 0 && result.module.definitions().length === 0) {
    notes.push({ severity: 'note', line: 1, column: 1, message: 'There is no function definition to compile.' });
  }
  const diagnostics = notes.concat(withTextBlamed(result.diagnostics, text)).sort((a, b) => a.line - b.line);
  return { module: result.module, diagnostics, reader: result.module.text === source ? result.reader : undefined };
}

/** What is wrong with the source as text, whatever its IR says: its size or its encoding. */
export function checkText(source: string): Diagnostic | undefined {
  return checkWhole(source) ?? findLostBytes(textToRead(source, []));
}

function checkWhole(source: string): Diagnostic | undefined {
  if (isPastSourceLimit(source)) return errorAtTop(`The source is larger than the limit of ${SOURCE_LIMIT}.`);
  const binary = describeBinary(source);
  return binary === undefined ? undefined : errorAtTop(binary);
}

function textToRead(source: string, notes: Diagnostic[]): string {
  const plain = withoutTerminalCodes(withPlainLines(source));
  return blankSurroundings(plain, Math.max(0, plain.search(ENTITY_LINE)), notes);
}

function withTextBlamed(diagnostics: readonly Diagnostic[], text: string): Diagnostic[] {
  let lines: string[] | undefined;
  return diagnostics.map((diagnostic) => {
    if (diagnostic.severity !== 'error') return diagnostic;
    lines ??= text.split('\n');
    return blameText(diagnostic, lines[diagnostic.line - 1] ?? '');
  });
}

function errorAtTop(message: string): Diagnostic {
  return { severity: 'error', line: 1, column: 1, message };
}

function refuse(error: Diagnostic): ReadResult {
  return { module: new Module(), diagnostics: [error] };
}

function errorCount({ diagnostics }: ReadResult): number {
  return diagnostics.filter(({ severity }) => severity === 'error').length;
}

function firstErrorLine({ diagnostics }: ReadResult): number {
  const lines = diagnostics.filter(({ severity }) => severity === 'error').map(({ line }) => line);
  return lines.reduce((first, line) => Math.min(first, line), Number.POSITIVE_INFINITY);
}

/** Valid IR never comes here, so guessing where names end cannot harm it. */
function retryDemangled(text: string, first: ReadResult, notes: Diagnostic[]): ReadResult {
  const spaced = text.replaceAll('\u00A0', ' ');
  const quoted = quoteDemangledNames(spaced);
  if (quoted === spaced) return first;
  const second = readText(quoted, true);
  const line = firstErrorLine(first);
  // With a real mistake in the text as well, the counts may tie, and the better reading is the one that gets further.
  const gain = errorCount(first) - errorCount(second) || firstErrorLine(second) - line;
  if (gain <= 0) return first;
  const message = 'Some names are demangled, as Compiler Explorer shows them. They are read as if they were in quotes.';
  notes.push({ severity: 'note', line, column: 1, message });
  return second;
}
