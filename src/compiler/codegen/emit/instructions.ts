/** Prints one machine instruction from its row, before allocation or after. */
import type { ListingLine } from '../../ir/diagnostic';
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

/** Each row's lines, each as text in which a number stands for an operand. */
const templates = new Map<Row, (string | number)[][]>();

function templateOf(row: Row): (string | number)[][] {
  let template = templates.get(row);
  if (!template) {
    const { asm, names } = row;
    const toPiece = (text: string) =>
      text[0] === '{' && names.includes(text.slice(1, -1)) ? names.indexOf(text.slice(1, -1)) : text;
    template = asm.split('\n').map((line) =>
      align(line)
        .split(/(\{\w+\})/)
        .map(toPiece),
    );
    templates.set(row, template);
  }
  return template;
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
    for (const pieces of templateOf(row)) {
      let text = '';
      for (const piece of pieces)
        text += typeof piece === 'string' ? piece : this.operand(row.specs[piece], operands[piece]);
      // A mnemonic with an operand in it, such as a condition, can be aligned only now.
      if (typeof pieces[1] === 'number' && !/\S\s/.test(pieces[0] as string)) text = align(text);
      lines.push({ text: withComment(text, this.target.syntax.comment, note), id, origin: origin.lines, doc: row.doc });
      note = undefined;
    }
  }

  phi({ def, sources, id, origin }: MachinePhi, { predecessors }: MachineBlock): ListingLine {
    const inputs = sources.map((source, index) => `[${virtualName(source)}, ${this.names.label(predecessors[index])}]`);
    const text = statement('phi', [virtualName(def)].concat(inputs).join(', '));
    return { text, id, origin: origin.lines, doc: 'Takes the value that belongs to the block that control came from.' };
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
  const [word, operands] = text.trim().split(/\s+(.*)/);
  return statement(word, operands);
}
