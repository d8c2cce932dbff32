import type { Attributes } from '../attributes';
import { resolveDebugInfo } from '../debug-info/resolve';
import type { ListingLine } from '../diagnostic';
import type { Block, IrFunction } from '../function';
import { functionOrigin } from '../origin';
import { isNumberedName, spellName } from '../syntax';
import type { DebugRecord, Instruction, Value } from '../values';
import { printTypedConstant } from './constants';
import { attachmentsIn } from './debug-info';
import { printOperand, printStatement, type Style } from './instructions';
import { printLinkage, printPlacement } from './linkage';
import { MetadataPrinter } from './metadata';
import { type Local, nameLocals, nameOf } from './names';

export interface PrintOptions {
  readonly hideMetadata?: boolean;
  readonly hideAttributes?: boolean;
  readonly hideDebugRecords?: boolean;
}

export function printAttributes(attributes: Attributes | undefined): string {
  let text = '';
  if (attributes) for (const attribute of attributes) text += ` ${attribute.text}`;
  return text;
}

/** With no module around it, a listing has no groups. It spells the attributes out, but for the long string ones. */
function printListedAttributes(attributes: Attributes | undefined): string {
  return printAttributes(attributes?.filter(({ name }) => name[0] !== '"'));
}

const plainStyle: Style = { name: nameOf, valueAttributes: () => '', functionAttributes: () => '' };

/** One line without attributes or metadata, for a remark or a label. */
export function printInstruction(instruction: Instruction, name = plainStyle.name): string {
  return printStatement(instruction, { ...plainStyle, name }).replace(/\n */g, ' ');
}

export function printFunction(fn: IrFunction, options: PrintOptions = {}): string {
  return joinLines(printFunctionLines(fn, options));
}

export function joinLines(lines: readonly ListingLine[]): string {
  return lines.length === 0 ? '' : `${lines.map((line) => line.text).join('\n')}\n`;
}

/** With metadata, the distinct nodes that passes have made are defined below the function. */
export function printFunctionLines(fn: IrFunction, options: PrintOptions = {}): ListingLine[] {
  const metadata = new MetadataPrinter(fn.module.metadata, 'listing');
  const lines = printDefinition(fn, options, printListedAttributes, metadata);
  return lines.concat(metadata.newDefinitions().map((text) => ({ text })));
}

export function printDefinition(
  fn: IrFunction,
  options: PrintOptions,
  functionAttributes: Style['functionAttributes'],
  metadata: MetadataPrinter,
): ListingLine[] {
  resolveDebugInfo(fn);
  const names = nameLocals(fn);
  const style: Style = {
    name: (local) => names.get(local) ?? nameOf(local),
    metadata: options.hideMetadata ? undefined : metadata,
    valueAttributes: options.hideAttributes ? plainStyle.valueAttributes : printAttributes,
    functionAttributes: options.hideAttributes ? plainStyle.functionAttributes : functionAttributes,
  };
  const lines: ListingLine[] = [
    {
      text: printHeader(fn, style, options.hideMetadata ? '' : metadata.attachments(fn.metadata, ' ')),
      origin: functionOrigin.lines,
    },
  ];
  if (fn.isDeclaration) return lines;

  const attachmentsOf = attachmentsIn(fn);
  for (const block of fn.blocks()) {
    if (block.previous) lines.push({ text: '' });
    if (!hasImpliedLabel(block, style)) lines.push({ text: `${style.name(block).slice(1)}:` });
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (!options.hideDebugRecords && !options.hideMetadata && instruction.opcode !== 'phi') {
        for (const record of instruction.debugRecords)
          lines.push({ text: printRecord(record, style, names, metadata) });
      }
      const { id } = instruction;
      const origin = instruction.origin.lines;
      let text = `  ${printStatement(instruction, style)}`;
      if (!options.hideMetadata) text += metadata.attachments(attachmentsOf(instruction), ', ');
      if (instruction.opcode !== 'switch') lines.push({ text, id, origin });
      else for (const part of text.split('\n')) lines.push({ text: part, id, origin });
    }
  }
  lines.push({ text: '}' });
  return lines;
}

function printHeader(fn: IrFunction, style: Style, attachments: string): string {
  const { isDeclaration, linkage, signature } = fn;
  const parameters = fn.args.map(
    (argument) =>
      argument.type.text +
      style.valueAttributes(argument.attributes) +
      (isDeclaration ? '' : ` ${style.name(argument)}`),
  );
  if (signature.variadic) parameters.push('...');
  let text = (isDeclaration ? 'declare' : 'define') + printLinkage(linkage);
  if (fn.convention) text += ` ${fn.convention}`;
  text += `${style.valueAttributes(fn.resultAttributes)} ${signature.result.text}`;
  text += ` @${spellName(fn.name)}(${parameters.join(', ')})`;
  if (linkage.unnamedAddress) text += ` ${linkage.unnamedAddress}`;
  text += style.functionAttributes(fn.attributes) + printPlacement(fn, ' ');
  if (fn.trailer) text += ` ${fn.trailer}`;
  if (fn.personality) text += ` personality ${printTypedConstant(fn.personality)}`;
  return isDeclaration ? text : `${text}${attachments} {`;
}

/** An entry block that has the number after its arguments' needs no label. */
function hasImpliedLabel(block: Block, style: Style): boolean {
  if (block.previous) return false;
  const numbers = block.parent.args.map((argument) => style.name(argument).slice(1)).filter(isNumberedName);
  return style.name(block) === `%${Number(numbers.at(-1) ?? -1) + 1}`;
}

function printRecord(
  { kind, operands, location }: DebugRecord,
  style: Style,
  names: ReadonlyMap<Local, string>,
  metadata: MetadataPrinter,
): string {
  const printValue = (value: Value): string => {
    const isGone = (value.kind === 'instruction' || value.kind === 'argument') && !names.has(value);
    return `${value.type.text} ${isGone ? 'poison' : printOperand(value, style)}`;
  };
  const texts = [...operands, location].map((operand) => {
    if (Array.isArray(operand)) return `!DIArgList(${operand.map(printValue).join(', ')})`;
    return operand.kind === 'node' ? metadata.reference(operand) : printValue(operand);
  });
  return `    #${kind}(${texts.join(', ')})`;
}
