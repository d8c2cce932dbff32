/** Text that surrounds IR when it is copied: prose, code fences and a pass's banner. It is blanked, so lines keep their numbers. */
import type { Diagnostic } from '../diagnostic';
import type { Mark } from './lexer';
import type { Reader } from './reader';

const DUMP_BANNER = /^[;# \t]*\*\*\* IR (?:Dump|Pass) .*$/gm;
const FENCE = /^[ \t]*```\w*[ \t]*$/gm;
const TRUNCATION = /^\[truncated; too many lines\]/m;

const NAME = String.raw`@(?:[\w.$]+|"[^"\n]{1,500}")`;
const TYPE_END = String.raw`\b(?:void|ptr|i\d+|half|bfloat|float|double)\**|%[\w.]+\**|x \w+\**[>\]]|\}`;
/**
 * IR with a mistake in it, which deserves an error: a function's name after a type or before a brace, a variable's
 * definition, an attribute group, a result, or a block comment. Prose may mention names too, but not in those places.
 */
const DAMAGED_IR = new RegExp(
  String.raw`^[^;\n]{0,500}(?:(?:${TYPE_END})[ \t]+${NAME}[ \t]*\(|${NAME}[ \t]*\(.{0,500}\{[ \t]*$)` +
    String.raw`|^[^;\n]{0,200}(?:= (?:\w+ ){0,5}(?:global|constant) (?:[[<{%]|${TYPE_END})|#\d+ = \{)` +
    String.raw`|^[^\S\n]*(?:%[\w.]+ =|/\*)`,
  'm',
);

/** What is left of a function whose closing brace came too early, or twice. */
const REST_OF_FUNCTION =
  /^(?:[})\],]|(?:[\w.]+:[ \t]*(?:;.*)?\n\s*)?(?:(?:ret|br|store|call) (?:void|label|ptr|i\d|half|b?float|double|[%<[{]|.*[@%])|unreachable\b))/;

/** Whether the text that follows the IR is no attempt at more of it. */
export function isProse(below: string): boolean {
  return !REST_OF_FUNCTION.test(below) && !DAMAGED_IR.test(below);
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

const blank = (text: string): string => text.replace(/[^\n]+/g, '');

/** `firstEntity` is where the first line that is surely IR starts. */
export function blankSurroundings(source: string, firstEntity: number, diagnostics: Diagnostic[]): string {
  const say = (severity: 'note' | 'warning', offset: number, message: string): void => {
    diagnostics.push({ severity, line: lineAt(source, offset), column: 1, message });
  };

  let text = source;
  const above = source.slice(0, firstEntity);
  const banner = above.search(/^[^\S\n]*(?!```|\*\*\* IR|\/\*)[^;\s]/m);
  if (banner >= 0 && !DAMAGED_IR.test(above)) {
    say('note', banner, 'The text above the first line of IR is skipped.');
    text = blank(above) + source.slice(firstEntity);
  }
  if (text.includes('```')) text = text.replace(FENCE, '');
  if (text.includes('[truncated;') && TRUNCATION.test(text)) {
    say('warning', source.search(TRUNCATION), 'Compiler Explorer cut its output here, so the rest is missing.');
    text = text.replace(TRUNCATION, '');
  }
  return text.includes('*** IR ') ? text.replace(DUMP_BANNER, ';$&') : text;
}

/** Two symbols may be demangled alike. A later copy of `@f` becomes `@f.2`. */
export function nameRepeatedFunction(reader: Reader, name: string, at: Mark): string {
  let unique = name;
  let copy = reader.repeatCounts.get(name) ?? 1;
  while (reader.module.globals.has(unique)) unique = `${name}.${++copy}`;
  reader.repeatCounts.set(name, copy);
  const message = `@${name} is defined more than once, so each later copy gets a name of its own, such as @${unique}.`;
  reader.assume('repeats', message, at);
  return unique;
}
