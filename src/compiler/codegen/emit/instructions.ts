/** Prints one machine instruction from its row, before allocation or after. */

import type { ListingLine } from '../../ir/diagnostic';
import { flatMap } from '../../ir/lists';
import type { Address, MachineBlock, MachineInstruction, MachinePhi, MachineSymbol, Operand, Slot } from '../machine';
import { anyRegister } from '../machine';
import { FIRST_VIRTUAL, isVirtual, NO_REG, type Reg, type RegisterClass } from '../registers';
import type { OperandSpec, Row } from '../row';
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
  /** Its text in pieces. Those of the operands are filled in anew for each instruction. */
  readonly pieces: string[];
  readonly holes: readonly Hole[];
  /** A mnemonic with an operand in it, such as a condition, can be aligned only once it is filled in. */
  readonly needsAligning: boolean;
}

interface Hole {
  readonly piece: number;
  readonly operand: number;
  readonly spec: OperandSpec;
  /** By physical register, the spellings so far, if the operand is one of a real class. */
  readonly spellings: (string | undefined)[] | undefined;
}

const templates = new Map<Row, Template[]>();

function templatesOf(row: Row): Template[] {
  const { asm, names, specs } = row;
  const lines = asm.split('\n').map((line): Template => {
    const pieces = align(line).split(/(\{\w+\})/);
    const holes = flatMap(pieces, (text, piece): Hole | Hole[] => {
      const operand = text[0] === '{' ? names.indexOf(text.slice(1, -1)) : -1;
      if (operand < 0) return [];
      const spec = specs[operand];
      const isRegister = (spec.role === 'def' || spec.role === 'use') && spec.class !== anyRegister;
      return { piece, operand, spec, spellings: isRegister ? new Array(FIRST_VIRTUAL) : undefined };
    });
    return { pieces, holes, needsAligning: holes[0]?.piece === 1 && !/\S\s/.test(pieces[0]) };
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
  print({ row, operands, id, origin, comment }: MachineInstruction, lines: ListingLine[]): void {
    let note = comment;
    for (const { pieces, holes, needsAligning } of templates.get(row) ?? templatesOf(row)) {
      for (const hole of holes) pieces[hole.piece] = this.fill(hole, operands[hole.operand]);
      const text = needsAligning ? align(pieces.join('')) : pieces.join('');
      lines.push({ text: withComment(text, this.target.syntax.comment, note), id, origin: origin.lines, doc: row.doc });
      note = undefined;
    }
  }

  phi({ def, sources, id, origin }: MachinePhi, { predecessors }: MachineBlock): ListingLine {
    const inputs = sources.map((source, index) => `[${virtualName(source)}, ${this.names.label(predecessors[index])}]`);
    const text = statement('phi', [virtualName(def)].concat(inputs).join(', '));
    return { text, id, origin: origin.lines, doc: 'Takes the value that belongs to the block that control came from.' };
  }

  private fill({ spec, spellings }: Hole, operand: Operand): string {
    if (!spellings || isVirtual(operand as Reg)) return this.operand(spec, operand);
    spellings[operand as Reg] ??= this.operand(spec, operand);
    return spellings[operand as Reg] as string;
  }

  private register(reg: Reg, registers: RegisterClass): string {
    if (isVirtual(reg)) return virtualName(reg);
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
