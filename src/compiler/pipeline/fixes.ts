/** Turns a pass's suggestion into an edit of the source or of the settings. */
import type { IrFunction } from '../ir/function';
import type { Origin } from '../ir/origin';
import type { Suggestion } from '../passes/pass';
import type { Fix, TextInsertion } from './results';

/** `lines` is the whole source. There is no fix where the text does not look as expected. */
export function fixFor(
  suggestion: Suggestion,
  pass: string,
  fn: IrFunction,
  lines: readonly string[],
): Fix | undefined {
  switch (suggestion.kind) {
    case 'target':
      return { ...suggestion, title: `Compile for ${suggestion.target}` };
    case 'enable-pass':
      return { ...suggestion, title: `Switch on ${suggestion.pass}` };
    case 'option': {
      const option = suggestion.option.includes('.') ? suggestion.option : `${pass}.${suggestion.option}`;
      return { ...suggestion, option, title: `Set ${option} to ${suggestion.value}` };
    }
    case 'argument-attribute': {
      const all = parametersOf(fn, lines);
      const chosen = [...new Set(suggestion.arguments)].map((index): Parameter | undefined => all[index]);
      const names = chosen.map((parameter) => parameter?.name).join(', ');
      return edit(
        `Add ${suggestion.attribute} to ${names}`,
        chosen.map((parameter) => parameter && { ...parameter.afterType, text: ` ${suggestion.attribute}` }),
      );
    }
    case 'instruction-flag': {
      const places = new Map(suggestion.at.map((origin) => [origin.lines[0], origin]));
      const insertions = [...places.values()].map((origin) => flagInsertion(suggestion.flag, origin, fn, lines));
      return edit(`Add ${suggestion.flag}`, insertions);
    }
  }
}

function edit(title: string, wanted: readonly (TextInsertion | undefined)[]): Fix | undefined {
  const insertions = wanted.filter((insertion) => insertion !== undefined);
  return insertions.length > 0 && insertions.length === wanted.length ? { kind: 'edit', title, insertions } : undefined;
}

/** A result's name and the opcode, after which flags go. */
const INSTRUCTION_HEAD = /%(?:"[^"]*"|[-\w$.]+)\s*=\s*(?:(?:must|no)?tail\s+)?[a-z]+/g;

function flagInsertion(flag: string, origin: Origin, fn: IrFunction, lines: readonly string[]) {
  const line = fn.line + origin.lines[0];
  const heads = [...(lines[line - 1] ?? '').matchAll(INSTRUCTION_HEAD)];
  const head = heads.find((match) => match.index + match[0].length >= origin.column);
  return head && { line, column: head.index + head[0].length + 1, text: ` ${flag}` };
}

interface Parameter {
  readonly name: string;
  /** Just past the last thing before the name, where another attribute may go. */
  readonly afterType: Omit<TextInsertion, 'text'>;
}

const TOKEN = /;.*|[%@]?"[^"]*"|[%@]?[-\w$.]+|\S/g;

function parametersOf(fn: IrFunction, lines: readonly string[]): Parameter[] {
  const parameters: Parameter[] = [];
  let tokens: { text: string; end: Parameter['afterType'] }[] = [];
  let depth: number | undefined;
  for (let line = fn.line; line <= fn.endLine; line++) {
    for (const { 0: text, index } of lines[line - 1].matchAll(TOKEN)) {
      if (depth === undefined) {
        if (text[0] === '@') depth = 0;
        continue;
      }
      if (text[0] === ';' || ('([{<'.includes(text) && ++depth === 1)) continue;
      if (')]}>'.includes(text)) depth--;
      if (depth > 1 || (depth === 1 && text !== ',')) {
        tokens.push({ text, end: { line, column: index + text.length + 1 } });
        continue;
      }
      const name = tokens.length > 1 && tokens[tokens.length - 1].text[0] === '%' ? tokens.pop()?.text : undefined;
      const last = tokens.pop();
      if (last) parameters.push({ name: name ?? `argument ${parameters.length + 1}`, afterType: last.end });
      if (depth === 0) return parameters;
      tokens = [];
    }
  }
  return parameters;
}
