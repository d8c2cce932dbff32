/**
 * Takes an edit inside one function's body into a module that has been read, without reading the other bodies again.
 * The outcome is that of reading the whole text. Where that is in doubt, it gives up.
 */
import type { Diagnostic } from '../diagnostic';
import type { IrFunction } from '../function';
import { isPastSourceLimit } from '../limits';
import type { Module } from '../module';
import { dropBody } from './body';
import { quoteDemangledNames } from './demangled';
import { readFunction } from './functions';
import { completeLinkage } from './linkage';
import { blameText } from './mangled-text';
import type { ReadResult } from './module';

/** What `readModule` mends or refuses in a text, and what can reach past a function's end. */
const UNUSUAL = /[^\t\n -~]|```|\[truncated;|\*\*\* IR |\/\*/;

/** The function that holds every changed line, between a first line that ends in `{` and a last that is `}`. */
function editedFunction(module: Module, before: readonly string[], after: readonly string[]): IrFunction | undefined {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  for (const fn of module.globals.values()) {
    if (fn.kind !== 'function' || fn.line > head || fn.endLine <= before.length - tail) continue;
    return /^define [^;]*\{$/.test(before[fn.line - 1]) && before[fn.endLine - 1] === '}' ? fn : undefined;
  }
  return undefined;
}

function moveLinesBelow(line: number, by: number, module: Module): void {
  if (module.moduleAsmLine > line) module.moduleAsmLine += by;
  for (const global of module.globals.values()) {
    if (global.line <= line) continue;
    global.line += by;
    if (global.kind !== 'function') continue;
    global.endLine += by;
    const moved = module.parameterPlaces
      .get(global.name)
      ?.map(({ name, at }) => ({ name, at: { ...at, line: at.line + by } }));
    if (moved) module.parameterPlaces.set(global.name, moved);
  }
}

/**
 * `before` and `after` are the lines of the two texts. It changes the module, even if it then gives up, so the caller
 * must then read `source` afresh.
 */
export function rereadBody(
  { module, diagnostics, reader }: ReadResult,
  source: string,
  before: readonly string[],
  after: readonly string[],
): (ReadResult & { readonly edited: IrFunction }) | undefined {
  const fn = reader && !isPastSourceLimit(source) && editedFunction(module, before, after);
  if (!fn) return undefined;
  const { line, endLine } = fn;
  const added = after.length - before.length;
  // A copy, since each name that is cut from a text keeps all of it alive.
  const text = after.slice(line - 1, endLine + added).join('\n');
  // A note is given only at its first place in the module.
  const isNoteOnBody = (each: Diagnostic) => each.severity !== 'error' && each.line > line && each.line <= fn.endLine;
  const isModuleError = (each: Diagnostic) => each.severity === 'error' && each.function === undefined;
  if (UNUSUAL.test(text) || diagnostics.some((each) => isNoteOnBody(each) || isModuleError(each))) return undefined;

  const entities = reader.entityCount;
  module.revision++;
  module.text = source;
  if (added !== 0) moveLinesBelow(line, added, module);
  dropBody(fn);
  reader.edited = fn;
  reader.restart(text, line);
  if (!reader.attempt(() => readFunction(reader)) || !reader.at('end') || fn.endLine !== endLine + added)
    return undefined;
  reader.runSecondRound();
  completeLinkage(module, [fn]);

  const errors = reader.diagnostics.filter(({ severity }) => severity === 'error');
  if (reader.entityCount !== entities || reader.diagnostics.some((each) => isNoteOnBody(each) || isModuleError(each)))
    return undefined;
  if (errors.length > 0 && quoteDemangledNames(text) !== text) return undefined;
  const kept = diagnostics
    .filter((each) => each.function !== fn.name)
    .map((each) => (each.line > endLine ? { ...each, line: each.line + added } : each));
  const blamed = errors.map((error) => blameText(error, after[error.line - 1] ?? ''));
  return { module, diagnostics: kept.concat(blamed), reader, edited: fn };
}
