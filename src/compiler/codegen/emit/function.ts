/** One function's final assembly, with its constants and jump tables. It does not depend on its place in the file. */

import { loopsOf } from '../../analysis/loops';
import { hasAttribute } from '../../ir/attributes';
import type { ListingLine } from '../../ir/diagnostic';
import type { IrFunction } from '../../ir/function';
import { isLabel } from '../control-flow';
import { type MachineBlock, type MachineFunction, type MachineSymbol, symbolOf } from '../machine';
import type { Target } from '../target';
import { ExceptionTable } from './exception-table';
import { directive, statement, withComment, withTypeMarks } from './format';
import { InstructionPrinter } from './instructions';
import { LineTable } from './line-table';
import { bindingDirectives, sectionDirective, sections } from './linkage';
import { Pools } from './pools';
import { blockSymbol, globalSymbol, LABEL_SUFFIX, symbolOperand } from './symbols';
import { UnwindWriter } from './unwind';

/** `source` gives the linkage. */
export function emitFunction(fn: MachineFunction, source: IrFunction, target: Target): ListingLine[] {
  if (target.objectFormat) return target.objectFormat.emitFunction(fn, source, target);
  const { comment, functionAlign, unwindsByIndex } = target.syntax;
  const pools = new Pools();
  const labels = labelBlocks(fn);
  const label = (block: MachineBlock) => labels[block.id] ?? `bb${block.id}`;
  const spellSymbol = (symbol: MachineSymbol) => {
    if (symbol.kind === 'block') return blockSymbol(symbol.function, symbol.block);
    if (symbol.kind !== 'global') return pools.labelOf(symbol);
    return symbolOperand(symbol.name, source.module, target.syntax);
  };
  const slot = () => {
    throw new Error('A stack slot was left unresolved');
  };
  const printer = new InstructionPrinter(target, { label, symbol: spellSymbol, slot });

  const name = globalSymbol(source);
  const align = Math.max(functionAlign, Math.log2(source.linkage.align ?? 1));
  const lines = [
    sectionDirective(sections.text, source, source.linkage.section),
    ...bindingDirectives(source, true),
    directive('.p2align', String(align)),
    directive('.type', `${name},@function`),
    { text: `${name}:`, origin: [0] },
    ...(unwindsByIndex ? [directive('.fnstart')] : []),
    directive('.cfi_startproc'),
  ];
  const exceptions = fn.personality && new ExceptionTable(fn, fn.personality, unwindsByIndex);
  if (exceptions) lines.push(...exceptions.opening());
  const lineTable = new LineTable(source, lines);
  lineTable.open();
  for (const text of fn.entryLines?.(name, `${LABEL_SUFFIX}0`) ?? []) lines.push(entryLine(text.trim()));

  const loops = loopsOf(fn);
  const unwind = new UnwindWriter(fn, target, lines);
  for (const block of fn.blocks) {
    const loop = loops.loopOf(block);
    if (block.align > 0) lines.push(directive('.p2align', String(block.align)));
    if (block.padding > 0) lines.push(directive('.nops', String(block.padding)));
    unwind.enter(block);
    if (block.addressName !== undefined) lines.push({ text: `${blockSymbol(fn.name, block.addressName)}:` });
    const start = lines.length;
    if (labels[block.id]) {
      let note = block.name && `%${block.name}`;
      if (loop?.header === block) note += `${note && ': '}loop header, depth ${loop.depth}`;
      lines.push({ text: withComment(`${label(block)}:`, comment, note) });
    }
    for (const instruction of block.instructions) {
      lineTable.moveTo(instruction.origin.source);
      exceptions?.before(instruction, lines);
      printer.print(instruction, lines);
      exceptions?.after(instruction, lines);
      unwind.pass(instruction);
    }
    if (start === lines.length) lines.push({ text: `${comment} ${label(block)}`, isDirective: true });
    // A block's first line must not be one that the page hides.
    let first = start;
    while (lines[first].isDirective && first < lines.length - 1) first++;
    (lines[first] as { block?: ListingLine['block'] }).block = {
      name: label(block),
      successors: block.successors.map(label),
    };
  }
  for (const stray of fn.strayAddressNames) lines.push({ text: `${blockSymbol(fn.name, stray)}:` });
  lines.push(directive('.cfi_endproc'), directive('.size', `${name}, .-${name}`));
  const all = [
    ...lines,
    ...(exceptions?.lines(source, label, target.syntax) ?? []),
    ...(unwindsByIndex ? indexEnding(source, Boolean(exceptions)) : []),
    ...pools.constantLines(comment),
    ...pools.tableLines(source, label),
  ];
  return comment === '@' ? all.map((line) => ({ ...line, text: withTypeMarks(line.text, comment) })) : all;
}

function indexEnding({ attributes }: IrFunction, hasTable: boolean): ListingLine[] {
  const unwinds = hasTable || !hasAttribute(attributes, 'nounwind') || hasAttribute(attributes, 'uwtable');
  return [...(unwinds ? [] : [directive('.cantunwind')]), directive('.fnend')];
}

function entryLine(text: string): ListingLine {
  if (text.endsWith(':')) return { text, isDirective: true };
  const [word, operands] = text.split(/\s+(.*)/);
  if (word[0] === '.') return directive(word, operands);
  return { text: statement(word, operands), origin: [0], doc: 'Part of the entry point for callers in other modules.' };
}

/** Numbers the blocks that something names, from the top. Gives their labels by block id. */
function labelBlocks({ blocks, blockIdLimit }: MachineFunction): (string | undefined)[] {
  const isNamed = new Array<number>(blockIdLimit).fill(0);
  for (const { instructions } of blocks) {
    for (const { operands, handler } of instructions) {
      if (handler) isNamed[handler.pad.id] = 1;
      for (const operand of operands) {
        if (typeof operand !== 'object') continue;
        const symbol = symbolOf(operand);
        if (isLabel(operand)) isNamed[operand.id] = 1;
        else if (symbol?.kind === 'table') for (const target of symbol.targets) isNamed[target.id] = 1;
      }
    }
  }
  const labels = new Array<string | undefined>(blockIdLimit);
  let count = 0;
  for (const { id } of blocks) if (isNamed[id]) labels[id] = `.LBB${LABEL_SUFFIX}${++count}`;
  return labels;
}
