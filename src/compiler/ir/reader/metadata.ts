/** Metadata stays text. The reader only respells the values in it, and drops what refers to missing nodes. */

import type { Constant } from '../constants';
import { printTypedConstant } from '../printer/constants';
import { referencedNodes } from '../syntax';
import type { DebugRecord, MetadataAttachment, Value } from '../values';
import type { Reader } from './reader';
import { atType } from './types';
import { readTypedValue } from './values';

export type Piece = string | Value;

const noAttachments: readonly MetadataAttachment[] = [];
/** Forms of LLVM 3 to 6 that today's LLVM cannot read. */
const RETIRED_NODE = /^metadata|^(distinct )?!(MD\w+\(|DI\w+\(.*\b(variables|subprograms|function|variable): )/;

/** One operand: `!7`, `!{…}`, `!DIExpression(…)`, `!"text"` or a typed value. */
export function readMetadataOperand(reader: Reader): Piece[] {
  if (atType(reader)) return [readTypedValue(reader)];
  const { start } = reader;
  if (reader.accept('!')) {
    if (reader.accept('string')) return [reader.textSince(start)];
    if (!reader.at('{')) reader.expected("'{' or a string after '!'");
  } else {
    reader.take('metadata', 'metadata, such as !0');
    if (!reader.at('(') || !reader.continuesLine) return [reader.textSince(start)];
  }
  const open = reader.mark();
  if (!/[%@*]/.test(reader.takeBrackets())) return [reader.textSince(start)];
  const end = reader.previousEnd;
  reader.rewind(open);
  return splitAtValues(reader, start, end);
}

function splitAtValues(reader: Reader, start: number, end: number): Piece[] {
  const pieces: Piece[] = [];
  let textStart = start;
  while (reader.start < end) {
    const opensNode = reader.at('{') && reader.source[reader.start - 1] === '!';
    if (opensNode || reader.atWord('metadata') || !atType(reader)) reader.next();
    else {
      pieces.push(reader.source.slice(textStart, reader.start), readTypedValue(reader));
      textStart = reader.previousEnd;
    }
  }
  pieces.push(reader.source.slice(textStart, end));
  return pieces;
}

function metadataText(reader: Reader, pieces: readonly Piece[]): string {
  let text = '';
  for (const piece of pieces) {
    if (typeof piece === 'string') text += piece;
    else if (piece.kind === 'instruction' || piece.kind === 'argument') {
      reader.fail(`Only a debug record can have a local value, such as %${piece.name}, in its metadata.`);
    } else text += printTypedConstant(piece);
  }
  return text;
}

/** `!7 = …` or `!name = …` */
export function readMetadataDefinition(reader: Reader): void {
  const at = reader.mark();
  const name = `!${reader.take('metadata', 'a name')}`;
  reader.expect('=');
  const isRepeat = reader.module.metadata.definitions.has(name);
  if (isRepeat && /^!\d/.test(name) && !reader.repeatsDefinitions) reader.fail(`${name} is already defined.`, at);
  reader.readWithForwardReferences(() => {
    const prefix = reader.acceptOneOf(['distinct', 'metadata']);
    const node = metadataText(reader, readMetadataOperand(reader));
    const wasDropped = !reader.isFirstRound && !reader.module.metadata.definitions.has(name);
    if (!isRepeat && !wasDropped) reader.module.metadata.definitions.set(name, prefix ? `${prefix} ${node}` : node);
  });
}

/** Drops each node that is retired or that leads to a missing one. */
export function dropBrokenNodes(reader: Reader): void {
  const metadata = reader.module.metadata.definitions;
  const dependents = new Map<string, string[]>();
  const broken: string[] = [];
  for (const [name, text] of metadata) {
    if (RETIRED_NODE.test(text) && !text.includes('Expression(')) broken.push(name);
    for (const node of referencedNodes(text)) {
      if (!metadata.has(node)) broken.push(name);
      const list = dependents.get(node);
      if (list) list.push(name);
      else dependents.set(node, [name]);
    }
  }
  for (const name of broken) {
    if (metadata.delete(name)) for (const dependent of dependents.get(name) ?? []) broken.push(dependent);
  }
}

/** Whether every node that the text mentions exists. If not, the caller drops it, and a note says so. */
function isComplete(reader: Reader, text: string): boolean {
  const metadata = reader.module.metadata.definitions;
  if (metadata.has(text)) return true;
  const missing = referencedNodes(text).find((node) => !metadata.has(node));
  if (missing && !reader.isFirstRound) {
    const { previousEnd: end, previousLine: line, previousLineStart: lineStart } = reader;
    const at = { start: Math.max(lineStart, end - text.length), end, line, lineStart };
    reader.assume('metadata', `Metadata that is missing or in a retired form, such as ${missing}, is left out.`, at);
  }
  return missing === undefined;
}

/** `!kind !7`, each after a comma if `separator` says so. */
export function readAttachments(reader: Reader, separator?: ','): readonly MetadataAttachment[] {
  let attachments = noAttachments;
  while (separator ? reader.accept(separator) : reader.at('metadata') && reader.nextCharacter() === '!') {
    const kind = reader.take('metadata', 'a metadata attachment, such as !tbaa !0');
    if (atType(reader)) reader.expected('metadata, such as !0');
    const node = metadataText(reader, readMetadataOperand(reader));
    if (isComplete(reader, node)) attachments = attachments.concat({ kind, node });
  }
  return attachments;
}

/** A metadata argument of a call, unless it refers to a missing node. */
export function metadataConstant(
  reader: Reader,
  type: Constant['type'],
  pieces: readonly Piece[],
): Constant | undefined {
  const text = metadataText(reader, pieces);
  return isComplete(reader, text) ? { kind: 'metadata', type, text } : undefined;
}

/** Undefined if it refers to a missing node. */
export function debugRecord(reader: Reader, kind: string, operands: readonly Piece[][]): DebugRecord | undefined {
  const pieces = operands.flatMap((operand, index) => (index === 0 ? operand : [', ' as Piece].concat(operand)));
  return pieces.every((piece) => typeof piece !== 'string' || isComplete(reader, piece)) ? { kind, pieces } : undefined;
}

/** `#dbg_value(…)`, whose kind is `dbg_value`. */
export function readDebugRecord(reader: Reader): DebugRecord | undefined {
  if (!reader.text.startsWith('dbg_')) reader.unexpected('an instruction');
  const kind = reader.take('hash', 'a debug record');
  reader.expect('(');
  const operands = reader.list(')', () => readMetadataOperand(reader));
  return debugRecord(reader, kind, operands);
}
