/** The columns of a listing. */
import type { ListingLine } from '../../ir/diagnostic';
import { commentText } from './symbols';

const INDENT = '  ';
const MNEMONIC_WIDTH = 7;
const COMMENT_COLUMN = 39;

/** An instruction or a directive. */
export function statement(word: string, operands = ''): string {
  return operands ? `${INDENT}${word.padEnd(MNEMONIC_WIDTH)} ${operands}` : INDENT + word;
}

export function directive(word: string, operands?: string): ListingLine {
  return { text: statement(word, operands), isDirective: true };
}

export function withComment(text: string, marker: string, comment: string | undefined): string {
  return comment ? `${text.padEnd(COMMENT_COLUMN)} ${marker} ${commentText(comment)}` : text;
}

export const dataDirectives: Readonly<Record<number, string>> = { 1: '.byte', 2: '.short', 4: '.long', 8: '.quad' };

const TYPE_MARK = /^( *\.(?:section|type) +(?:"(?:[^"\\]|\\.)*"|[^,"]*),(?:"\w*",)?)@/gm;

/** Where `@` starts a comment, the type of a symbol or a section is marked with `%`. */
export const withTypeMarks = (text: string, comment: string): string =>
  comment === '@' ? text.replace(TYPE_MARK, '$1%') : text;
