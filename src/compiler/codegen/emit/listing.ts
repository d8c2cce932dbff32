/** Machine code at any stage, for people. It need not assemble. */

import type { ListingLine, RowUse } from '../../ir/diagnostic';
import { spellName } from '../../ir/syntax';
import { type MachineBlock, type MachineFunction, MachineInstruction, type MachinePhi } from '../machine';
import type { Target } from '../target';
import { withComment } from './format';
import { InstructionPrinter, type Names } from './instructions';
import { Pools } from './pools';
import { blockSymbol } from './symbols';

/** Respells lines of machine code. A listing for people keeps its lines, and one for an assembler may gain directives. */
export type Dialect = (lines: readonly ListingLine[], isForAssembler: boolean) => ListingLine[];

/** Blocks and slots keep their numbers from stage to stage, so that a diff shows only real changes. */
function listingNames(): Names {
  const pools = new Pools();

  return {
    label: (block) => `bb${block.id}`,
    slot: (slot) => (slot.area === 'local' ? `slot${slot.id}` : `${slot.area}${slot.offset}`),
    symbol: (symbol) => {
      if (symbol.kind === 'global') return spellName(symbol.name);
      return symbol.kind === 'block' ? blockSymbol(symbol.function, symbol.block) : pools.labelOf(symbol);
    },
  };
}

export function listMachineCode(fn: MachineFunction, target: Target): ListingLine[] {
  const names = listingNames();
  const printer = new InstructionPrinter(target, names);
  const lines: ListingLine[] = [{ text: `${spellName(fn.name)}:`, origin: [0] }];
  for (const block of fn.blocks) {
    const name = names.label(block);
    const text = withComment(`${name}:`, target.syntax.comment, block.name && `%${block.name}`);
    lines.push({ text, block: { name, successors: block.successors.map(names.label) } });
    for (const phi of block.phis) lines.push(printer.phi(phi, block));
    for (const instruction of block.instructions) printer.print(instruction, lines);
  }
  return lines;
}

export function rowUseOf({ row, operands }: MachineInstruction, target: Target): RowUse {
  return new InstructionPrinter(target, listingNames()).rowUse(row, operands);
}

/** Gives a function that spells one instruction or phi, for remarks and graphs. */
export function instructionSpeller(target: Target) {
  const printer = new InstructionPrinter(target, listingNames());
  return (what: MachineInstruction | MachinePhi, block: MachineBlock): string => {
    const lines: ListingLine[] = [];
    if (what instanceof MachineInstruction) printer.print(new MachineInstruction(what.row, what.operands), lines);
    else lines.push(printer.phi(what, block));
    return lines.map(({ text }) => text.trim().replace(/ +/, ' ')).join('; ');
  };
}
