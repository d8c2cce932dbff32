/** The operands of one node, from its text. The reader has seen to it that the brackets match. */
import { intConstant } from '../constants';
import { Lexer } from '../reader/lexer';
import { unescapeText } from '../syntax';
import { intType } from '../types';
import { literal, type Metadata, type MetadataNode, type NodeContents } from './node';

/** Gives the node for `!7`, or for one that is written in place. */
type Resolver = (text: string) => MetadataNode | undefined;

const INTEGER = /^i([1-9]\d{0,2})\s+(-?\d+|true|false)$/;

export function parseContents(text: string, resolve: Resolver): NodeContents {
  const lexer = new Lexer(text);
  lexer.skipTo(text.search(/[({]/) + 1);
  const operands: Metadata[] = [];
  const labels: string[] = [];
  if (atClose(lexer)) return { operands, labels };
  do {
    if (lexer.at('label')) labels.push(lexer.take('label', 'a field'));
    operands.push(parseOperand(lexer, resolve));
  } while (lexer.accept(','));
  return { operands, labels };
}

const atClose = (lexer: Lexer): boolean => lexer.at('}') || lexer.at(')') || lexer.at('end');

function parseOperand(lexer: Lexer, resolve: Resolver): Metadata {
  const { start } = lexer;
  const isNode = lexer.at('metadata') || lexer.accept('!');
  if (lexer.at('string')) return unescapeText(lexer.take('string', 'a string'));
  while (!lexer.at(',') && !atClose(lexer)) {
    if (lexer.at('(') || lexer.at('{') || lexer.at('[') || lexer.at('<')) lexer.skipBrackets();
    else lexer.next();
  }
  const text = lexer.textSince(start);
  if (isNode) return resolve(text) ?? literal('null');
  const [, bits, value] = INTEGER.exec(text) ?? [];
  if (value === undefined) return literal(text);
  return intConstant(intType(Number(bits)), value === 'true' ? 1n : value === 'false' ? 0n : BigInt(value));
}
