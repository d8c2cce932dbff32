/** Prints one machine instruction from its row, before allocation or after. */

import type { ListingLine, RowUse } from '../../ir/diagnostic';
import { range } from '../../ir/lists';
import type { Address, MachineBlock, MachineInstruction, MachinePhi, MachineSymbol, Operand, Slot } from '../machine';
import { anyRegister } from '../machine';
import { FIRST_VIRTUAL, isVirtual, NO_REG, type Reg, type RegisterClass } from '../registers';
import { type OperandSpec, type Row, rowKey } from '../row';
import type { Target } from '../target';
import { statement, withComment } from './format';

/** What differs between a listing and the final text. */
export interface Names {
  label(block: MachineBlock): string;
  symbol(symbol: MachineSymbol): string;
  slot(slot: Slot): string;
}

/** One line of a row. */
interface Template {
  readonly start: string;
  readonly holes: readonly Hole[];
  /** A mnemonic with an operand in it, such as a condition, can be aligned only once it is filled in. */
  readonly needsAligning: boolean;
}

interface Hole {
  readonly operand: number;
  readonly spec: OperandSpec;
  /** The text up to the next one. */
  readonly after: string;
  /** By physical register, if it is one of a real class: its spelling, with `after`. */
  readonly spellings: (string | undefined)[] | undefined;
}

const templates = new WeakMap<Row, Template[]>();
const keys = new WeakMap<Row, string>();

function templatesOf(row: Row): Template[] {
  const { asm, names, specs } = row;
  const lines = asm.split('\n').map((line): Template => {
    const [start, ...rest] =
      names.length > 0 ? align(line).split(new RegExp(`\\{(${names.join('|')})\\}`)) : [align(line)];
    const holes = range(rest.length / 2).map((index): Hole => {
      const operand = names.indexOf(rest[2 * index]);
      const spec = specs[operand];
      const isRegister = (spec.role === 'def' || spec.role === 'use') && spec.class !== anyRegister;
      return {
        operand,
        spec,
        after: rest[2 * index + 1],
        spellings: isRegister ? new Array(FIRST_VIRTUAL) : undefined,
      };
    });
    return { start, holes, needsAligning: holes.length > 0 && !/\S\s/.test(start) };
  });
  templates.set(row, lines);
  return lines;
}

export const virtualName = (reg: Reg): string => `%${reg - FIRST_VIRTUAL}`;

export class InstructionPrinter {
  constructor(
    private readonly target: Target,
    private readonly names: Names,
  ) {}

  /** Adds its line, or lines, to `lines`. */
  print({ row, operands, id, origin, comment, handler }: MachineInstruction, lines: ListingLine[]): void {
    if (row.inline) {
      for (const line of row.inline.lines(operands, this.names))
        lines.push({
          text: /^\S+:/.test(line) ? line : align(line),
          id,
          origin: origin.lines,
          doc: row.doc,
          isVerbatim: true,
        });
      return;
    }
    let note = handler ? `unwinds to ${this.names.label(handler.pad)}` : comment;
    const vector = row.lanes === 'scalar' ? undefined : this.rowUse(row, operands);
    for (const { start, holes, needsAligning } of templates.get(row) ?? templatesOf(row)) {
      let text = start;
      for (const hole of holes) text += this.fill(hole, operands[hole.operand]);
      if (needsAligning) text = align(text);
      text = withComment(text, this.target.syntax.comment, note);
      lines.push({ text, id, origin: origin.lines, doc: row.doc, vector });
      note = undefined;
    }
  }

  phi({ def, sources, id, origin }: MachinePhi, { predecessors }: MachineBlock): ListingLine {
    const inputs = sources.map((source, index) => `[${virtualName(source)}, ${this.names.label(predecessors[index])}]`);
    const text = statement('phi', [virtualName(def)].concat(inputs).join(', '));
    return { text, id, origin: origin.lines, doc: 'Takes the value that belongs to the block that control came from.' };
  }

  rowUse(row: Row, operands: readonly Operand[]): RowUse {
    if (!keys.has(row)) keys.set(row, rowKey(row));
    const spell = (spec: OperandSpec, index: number) => {
      if (spec.role === 'immediate') return String(operands[index]);
      return 'class' in spec ? this.register(operands[index] as Reg, spec.class) : '';
    };
    return { row: keys.get(row) as string, operands: row.specs.map(spell), isSwap: row.isSwap?.(operands) };
  }

  private fill({ spec, after, spellings }: Hole, operand: Operand): string {
    if (!spellings || isVirtual(operand as Reg)) return this.operand(spec, operand) + after;
    spellings[operand as Reg] ??= this.operand(spec, operand) + after;
    return spellings[operand as Reg] as string;
  }

  private register(reg: Reg, registers: RegisterClass): string {
    if (isVirtual(reg) && (registers === anyRegister || !this.target.keepsVirtualRegisters)) return virtualName(reg);
    return (registers === anyRegister ? this.target.classOfPhysical(reg) : registers).spell(reg);
  }

  private operand(spec: OperandSpec, operand: Operand): string {
    switch (spec.role) {
      case 'def':
      case 'use':
        return this.register(operand as Reg, spec.class);
      case 'immediate':
        return spec.spell ? spec.spell(BigInt(operand as number | bigint)) : String(operand);
      case 'label':
        return this.names.label(operand as MachineBlock);
      case 'symbol':
        return this.names.symbol(operand as MachineSymbol);
      case 'address': {
        const { base, index, scale, offset, symbol, slot } = operand as Address;
        return spec.spell({
          base: base !== NO_REG ? this.register(base, spec.base) : slot && this.names.slot(slot),
          index: index !== NO_REG ? this.register(index, spec.index) : undefined,
          scale,
          offset,
          symbol: symbol && this.names.symbol(symbol),
        });
      }
    }
  }
}

function align(text: string): string {
  const line = text.trim();
  const end = line.search(/\s/);
  return end < 0 ? statement(line) : statement(line.slice(0, end), line.slice(end).trimStart());
}
