/** A function's constants and jump tables, labelled in the order in which its code mentions them. */

import { floatToNumber } from '../../ir/arithmetic';
import type { ListingLine } from '../../ir/diagnostic';
import type { IrFunction } from '../../ir/function';
import { range } from '../../ir/lists';
import { splitLanes } from '../lanes';
import type { ConstantSymbol, MachineBlock, TableSymbol } from '../machine';
import { dataDirectives, directive, statement, withComment } from './format';
import { sectionDirective, sections } from './linkage';
import { LABEL_SUFFIX } from './symbols';

const CACHE_LINE = 64;

export class Pools {
  private readonly constants = new Map<string, { label: string; constant: ConstantSymbol }>();
  private readonly tables = new Map<TableSymbol, string>();

  labelOf(symbol: ConstantSymbol | TableSymbol): string {
    if (symbol.kind === 'table') {
      if (!this.tables.has(symbol)) this.tables.set(symbol, `.LJTI${LABEL_SUFFIX}${this.tables.size}`);
      return this.tables.get(symbol) as string;
    }
    const key = `${symbol.bytes} ${symbol.bits.toString(16)}`;
    const entry = this.constants.get(key) ?? { label: `.LCPI${LABEL_SUFFIX}${this.constants.size}`, constant: symbol };
    this.constants.set(key, entry);
    return entry.label;
  }

  /** The linker merges equal constants across functions. */
  constantLines(marker: string, format: 'elf' | 'wasm' = 'elf'): ListingLine[] {
    if (this.constants.size === 0) return [];
    const lines: ListingLine[] = [];
    let size = 0;
    for (const { label, constant } of [...this.constants.values()].sort(
      (a, b) => b.constant.bytes - a.constant.bytes,
    )) {
      if (constant.bytes !== size) {
        size = constant.bytes;
        lines.push(directive('.section', `.rodata.cst${size},${format === 'elf' ? `"aM",@progbits,${size}` : '"",@'}`));
        lines.push(directive('.p2align', String(Math.ceil(Math.log2(Math.min(size, CACHE_LINE))))));
      }
      lines.push({ text: `${label}:` });
      for (const text of constantData(constant, marker)) lines.push({ text });
      if (format === 'wasm') lines.push(directive('.size', `${label}, ${size}`));
    }
    return lines;
  }

  tableLines(owner: IrFunction, label: (block: MachineBlock) => string): ListingLine[] {
    if (this.tables.size === 0) return [];
    return [sectionDirective(sections.readOnly, owner), directive('.p2align', '2')].concat(
      [...this.tables].flatMap(([{ targets }, name]) =>
        [{ text: `${name}:` }].concat(
          targets.map((block) => ({ text: statement('.long', `${label(block)}-${name}`) })),
        ),
      ),
    );
  }
}

/** Small numbers in decimal and masks in hexadecimal, as a person would write them. */
function spellLane(lane: bigint, bits: number): string {
  const signed = BigInt.asIntN(bits, lane);
  if (bits === 8) return String(lane);
  return signed > -10_000n && signed < 10_000n ? String(signed) : `0x${lane.toString(16)}`;
}

/** The shortest decimal that reads back as the same bits. */
export function spellFloat(lane: bigint, bits: number): string {
  const value = floatToNumber(bits === 32 ? 'float' : 'double', lane);
  if (Object.is(value, -0)) return '-0.0';
  let shortest = value;
  for (let digits = 9; bits === 32 && digits > 0; digits--) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) shortest = rounded;
  }
  return String(shortest).replace(/^-?\d+$/, '$&.0');
}

function constantData({ bits, bytes, laneBits: wanted, isFloat }: ConstantSymbol, marker: string): string[] {
  const laneBits = dataDirectives[wanted / 8] && wanted <= bytes * 8 ? wanted : 8;
  const lanes = splitLanes(bits, laneBits, (bytes * 8) / laneBits);
  const word = dataDirectives[laneBits / 8];
  const isUniform = lanes.length > 1 && lanes.every((lane) => lane === lanes[0]);
  const data = (values: readonly bigint[]) =>
    statement(word, values.map((lane) => spellLane(lane, laneBits)).join(', '));
  if (isFloat && laneBits >= 32) {
    const name = laneBits === 32 ? 'float' : 'double';
    return lanes.map((lane) => withComment(data([lane]), marker, `${name} ${spellFloat(lane, laneBits)}`));
  }
  const perLine = 128 / laneBits;
  return range(Math.ceil(lanes.length / perLine)).map((line) =>
    withComment(
      data(lanes.slice(line * perLine, (line + 1) * perLine)),
      marker,
      isUniform && line === 0 ? `${lanes.length} x i${laneBits}, all alike` : undefined,
    ),
  );
}
