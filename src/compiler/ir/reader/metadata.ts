/** The reader finds each node's text, respells the values in it, and drops what refers to missing nodes. */

import type { Constant } from '../constants';
import type { IrFunction } from '../function';
import { appended } from '../lists';
import type { MetadataAttachment, MetadataNode } from '../metadata/node';
import { unmetRule } from '../metadata/validity';
import { printTypedConstant } from '../printer/constants';
import { referencedNodes } from '../syntax';
import type { DebugRecord, Instruction, RecordOperand, Value } from '../values';
import type { Mark } from './lexer';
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
  if (!/[%@*]/.test(reader.takeBrackets()) && !reader.source.startsWith('!DIArgList', start))
    return [reader.textSince(start)];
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
  const broken: string[] = [];
  for (const [name, text] of metadata) {
    const isRetired = RETIRED_NODE.test(text) && !text.includes('Expression(');
    if (isRetired || referencedNodes(text).some((node) => !metadata.has(node))) broken.push(name);
  }
  if (broken.length === 0) return;
  const dependents = new Map<string, string[]>();
  for (const [name, text] of metadata) {
    for (const node of referencedNodes(text)) dependents.set(node, appended(dependents.get(node), name));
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
    const kind = readKind(reader);
    const node = nodeFor(reader, readMetadataOperand(reader));
    if (node) attachments = [...attachments, { kind, node }];
  }
  return attachments;
}

/** There are no nodes in the first round, since their operands may be still to come. */
function nodeFor(reader: Reader, pieces: readonly Piece[]): MetadataNode | undefined {
  const text = metadataText(reader, pieces);
  return !reader.isFirstRound && isComplete(reader, text) ? reader.module.metadata.get(text) : undefined;
}

function readKind(reader: Reader): string {
  const kind = reader.take('metadata', 'a metadata attachment, such as !tbaa !0');
  if (atType(reader)) reader.expected('metadata, such as !0');
  return kind;
}

/** Leaves out the attachments that LLVM would refuse, and puts the location aside until the function is needed. */
export function readInstructionMetadata(reader: Reader, instruction: Instruction, fn: IrFunction, at: Mark): void {
  while (reader.accept(',')) {
    const kind = readKind(reader);
    const text = metadataText(reader, readMetadataOperand(reader));
    if (!isComplete(reader, text)) continue;
    if (kind === 'dbg') {
      fn.unresolvedLocations?.push([instruction, text]);
      continue;
    }
    const node = reader.module.metadata.get(text);
    const wanted = node && unmetRule(kind, node, instruction);
    if (wanted) reader.assume(`!${kind}`, `This !${kind} is left out, because it must be ${wanted}.`, at);
    else if (node) instruction.metadata = [...instruction.metadata, { kind, node }];
  }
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

/** The tags of the nodes that each kind of record has. An empty one stands where a value goes. */
const recordShapes = new Map([
  ['dbg_value', ['', 'DILocalVariable', 'DIExpression']],
  ['dbg_declare', ['', 'DILocalVariable', 'DIExpression']],
  ['dbg_declare_value', ['', 'DILocalVariable', 'DIExpression']],
  ['dbg_assign', ['', 'DILocalVariable', 'DIExpression', 'DIAssignID', '', 'DIExpression']],
  ['dbg_label', ['DILabel']],
]);

/** Undefined if it refers to a missing node, or is not what its kind asks for. */
export function debugRecord(
  reader: Reader,
  kind: string,
  written: readonly Piece[][],
  location: MetadataNode | undefined,
): DebugRecord | undefined {
  const shape = recordShapes.get(kind);
  if (!location || shape?.length !== written.length) return undefined;
  const operands = written.map((pieces, index): RecordOperand | undefined => {
    if (shape[index] === '') return describedValue(reader, pieces);
    const node = nodeFor(reader, pieces);
    return node?.tag === shape[index] ? node : undefined;
  });
  return operands.every((operand) => operand !== undefined) ? { kind, operands, location } : undefined;
}

/** A value, a `DIArgList`, or the empty node of a variable that is lost, which was once written `!{null}`. */
function describedValue(reader: Reader, pieces: readonly Piece[]): RecordOperand | undefined {
  const [first] = pieces;
  if (typeof first !== 'string') return first;
  const values = pieces.filter((piece) => typeof piece !== 'string');
  return first.startsWith('!DIArgList') ? values : reader.module.metadata.get('!{}');
}

/** `#dbg_value(…)`, whose kind is `dbg_value`. */
export function readDebugRecord(reader: Reader): DebugRecord | undefined {
  if (!reader.text.startsWith('dbg_')) reader.unexpected('an instruction');
  const kind = reader.take('hash', 'a debug record');
  reader.expect('(');
  const operands = reader.list(')', () => readMetadataOperand(reader));
  return debugRecord(reader, kind, operands.slice(0, -1), nodeFor(reader, operands.at(-1) ?? []));
}
