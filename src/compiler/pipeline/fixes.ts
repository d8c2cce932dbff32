/** Turns a pass's suggestion into an edit of the source or of the settings. */

import type { IrFunction } from '../ir/function';
import type { ParameterPlace } from '../ir/module';
import type { Origin } from '../ir/origin';
import { Lexer } from '../ir/reader/lexer';
import { writtenIndex } from '../ir/reader/plain-text';
import { isIntrinsicName } from '../ir/reader/upgrade';
import { spellName } from '../ir/syntax';
import type { Suggestion } from '../passes/pass';
import { targetList } from '../targets/list';
import { edit, editorOf } from './c-edits';
import type { Fix, WrittenSource } from './results';

/** The whole source. Places are known in the lines that were read, and edits go to those that the user wrote. */
export interface SourceLines {
  readonly read: readonly string[];
  readonly written: readonly string[];
}

/** There is no fix where its place in the text is not certain. `written` is given if that text is C or C++. */
export function fixFor(
  suggestion: Suggestion,
  pass: string,
  fn: IrFunction,
  lines: SourceLines | undefined,
  written: WrittenSource | undefined,
): Fix | undefined {
  switch (suggestion.kind) {
    case 'target':
      return {
        ...suggestion,
        title: `Compile for ${targetList.find(({ name }) => name === suggestion.target)?.title}`,
      };
    case 'enable-pass':
      return { ...suggestion, title: `Switch on ${suggestion.pass}` };
    case 'option': {
      const option = suggestion.option.includes('.') ? suggestion.option : `${pass}.${suggestion.option}`;
      return { ...suggestion, option, title: `Set ${option} to ${suggestion.value}` };
    }
  }
  if (!lines) return undefined;
  const c = written && editorOf(written, lines.written);
  switch (suggestion.kind) {
    case 'argument-attribute': {
      if (c) return c.restrict(fn, suggestion.arguments);
      const places = fn.module.parameterPlaces.get(fn.name) ?? [];
      const chosen = [...new Set(suggestion.arguments)];
      const names = chosen.map((index) => {
        const name = places[index]?.name;
        return name === undefined ? `argument ${index + 1}` : `%${spellName(name)}`;
      });
      return edit(
        `Add ${suggestion.attribute} to ${names.join(', ')}`,
        chosen.map((index) => places[index] && attributeInsertion(suggestion.attribute, places[index], lines)),
      );
    }
    case 'no-errno':
      return c?.withoutErrno();
    case 'wider-variables':
      return c?.widen(fn, suggestion.variables);
    case 'instruction-flag': {
      if (c) return suggestion.flag === 'afn' ? c.approximate() : c.reassociate(fn, suggestion.at);
      const places = new Map(suggestion.at.map((origin) => [`${origin.lines[0]}:${origin.column}`, origin]));
      const insertions = [...places.values()].map((origin) => flagInsertion(suggestion.flag, origin, fn, lines));
      return edit(`Add ${suggestion.flag}`, insertions);
    }
  }
}

/** `index` counts from 0 in the line as it was read. */
function insertionAt(line: number, index: number, text: string, { read, written }: SourceLines) {
  const place = writtenIndex(written[line - 1], read[line - 1], index);
  return place === undefined ? undefined : { line, column: place + 1, text };
}

function attributeInsertion(attribute: string, { name, at }: ParameterPlace, lines: SourceLines) {
  const index = at.start - at.lineStart;
  const before = /\S/.test(lines.read[at.line - 1].charAt(index - 1)) ? ' ' : '';
  return insertionAt(at.line, index, before + attribute + (name === undefined ? '' : ' '), lines);
}

const FLOAT_OPCODES = ['fadd', 'fsub', 'fmul', 'fdiv', 'frem', 'fneg', 'call'];

/** A flag goes after the opcode. */
function flagInsertion(flag: string, origin: Origin, fn: IrFunction, lines: SourceLines) {
  const line = fn.line + origin.lines[0];
  const lexer = new Lexer(lines.read[line - 1] ?? '');
  lexer.skipTo(origin.column - 1);
  if (lexer.accept('local')) lexer.accept('=');
  lexer.acceptOneOf(['tail', 'musttail', 'notail']);
  const { end } = lexer;
  const opcode = lexer.acceptOneOf(FLOAT_OPCODES);
  if (!opcode || (opcode === 'call' && !callsIntrinsic(lexer))) return undefined;
  return insertionAt(line, end, ` ${flag}`, lines);
}

function callsIntrinsic(lexer: Lexer): boolean {
  while (!lexer.at('global') && !lexer.at('end')) lexer.next();
  return lexer.at('global') && isIntrinsicName(lexer.text);
}
