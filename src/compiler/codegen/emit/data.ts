/** A global's initial value, as data directives. */
import { type Constant, constantLanes, isUndefined, isZero, signedValue } from '../../ir/constants';
import type { DataLayout } from '../../ir/data-layout';
import { gepOffset } from '../../ir/gep';
import { isGlobal } from '../../ir/module';
import { functionOrigin } from '../../ir/origin';
import type { VectorType } from '../../ir/types';
import { CompileError } from '../compile-error';
import { joinLanes } from '../lanes';
import { dataDirectives, statement, withComment } from './format';
import { spellFloat } from './pools';
import { blockSymbol, globalSymbol, quoteString } from './symbols';

export function isAllZero(constant: Constant): boolean {
  if (constant.kind === 'bytes') return constant.bytes.every((byte) => byte === 0);
  if (constant.kind === 'aggregate' || constant.kind === 'vector') return constant.elements.every(isAllZero);
  return isZero(constant) || isUndefined(constant);
}

const unsupported = (what: string) => new CompileError(functionOrigin, `${what} is not supported in an initial value`);

/** A sum that the linker can work out. */
interface LinkerSum {
  readonly added: readonly string[];
  readonly subtracted: readonly string[];
  readonly offset: bigint;
}

function linkerSum(constant: Constant, layout: DataLayout): LinkerSum {
  const sum = (added: string[], offset = 0n): LinkerSum => ({ added, subtracted: [], offset });
  if (isGlobal(constant)) return sum([globalSymbol(constant)]);
  if (constant.kind === 'blockaddress') return sum([blockSymbol(constant.function, constant.block)]);
  if (constant.kind === 'int') return sum([], signedValue(constant));
  if (isAllZero(constant)) return sum([]);
  if (constant.kind !== 'expression') throw unsupported(`A constant expression on ${constant.type.text}`);

  const left = linkerSum(constant.operands[0], layout);
  switch (constant.opcode) {
    case 'bitcast':
    case 'addrspacecast':
    case 'ptrtoint':
    case 'ptrtoaddr':
    case 'trunc':
      return left;
    case 'inttoptr': {
      const [source] = constant.operands;
      return source.kind === 'int' && source.type.bits < 64 ? sum([], source.bits) : left;
    }
    case 'getelementptr': {
      const { offset, terms } = gepOffset(constant, layout);
      if (terms.length > 0) throw unsupported('An index that only the linker knows');
      return { ...left, offset: left.offset + offset };
    }
    case 'add':
    case 'sub': {
      const right = linkerSum(constant.operands[1], layout);
      const isSum = constant.opcode === 'add';
      return {
        added: left.added.concat(isSum ? right.added : right.subtracted),
        subtracted: left.subtracted.concat(isSum ? right.subtracted : right.added),
        offset: isSum ? left.offset + right.offset : left.offset - right.offset,
      };
    }
    default:
      throw unsupported(`The constant expression "${constant.opcode}"`);
  }
}

export function linkerExpression(constant: Constant, layout: DataLayout): string {
  const { added, subtracted, offset } = linkerSum(constant, layout);
  if (added.length > 1 || subtracted.length > added.length) throw unsupported('This sum of addresses');
  if (added.length === 0) return String(offset);
  return added.concat(subtracted).join('-') + (offset > 0n ? `+${offset}` : offset < 0n ? offset : '');
}

const VALUES_PER_LINE = 8;

export class DataWriter {
  private readonly lines: string[] = [];
  private offset = 0;
  /** Numbers of one size that have not been written out yet. */
  private run: { word: string; values: string[] } | undefined = undefined;

  constructor(
    private readonly layout: DataLayout,
    private readonly marker: string,
    private readonly addressBytes: number,
  ) {}

  /** Zeros cost one line, however many there are. */
  write(constant: Constant, size: number): string[] {
    this.place(constant, 0);
    this.padTo(size);
    this.flush();
    return this.lines;
  }

  private place(constant: Constant, at: number): void {
    const { type } = constant;
    const { layout } = this;
    if (isUndefined(constant) || (constant.kind === 'zero' && type.kind !== 'pointer')) return;
    if (constant.kind === 'aggregate') {
      const outer = constant.type;
      constant.elements.forEach((element, index) => {
        const offset =
          outer.kind === 'struct' ? layout.structLayout(outer).offsets[index] : index * layout.allocSize(outer.element);
        this.place(element, at + offset);
      });
    } else if (type.kind === 'vector') this.placeVector(constant, type, at);
    else {
      this.padTo(at);
      if (constant.kind === 'bytes') this.string(constant.bytes);
      else if (constant.kind === 'int') this.number(constant.bits, layout.storeSize(type));
      else if (constant.kind === 'float' && (type.text === 'float' || type.text === 'double')) {
        const { bits } = constant.type;
        const text = statement(dataDirectives[bits / 8], `0x${constant.bits.toString(16)}`);
        this.line(withComment(text, this.marker, `${type.text} ${spellFloat(constant.bits, bits)}`), bits / 8);
      } else if (constant.kind === 'float') this.number(constant.bits, layout.storeSize(type));
      else {
        const room = layout.storeSize(type);
        if (type.kind === 'pointer' && room < this.addressBytes && !isAllZero(constant))
          throw unsupported(`The data layout's ${8 * room}-bit pointer`);
        // A wider place has zeros above the address.
        const bytes = Math.min(room, this.addressBytes);
        if (!dataDirectives[bytes]) throw unsupported(`An address as ${type.text}`);
        this.line(statement(dataDirectives[bytes], linkerExpression(constant, layout)), bytes);
      }
    }
  }

  private placeVector(constant: Constant, type: VectorType, at: number): void {
    const lanes = constantLanes(constant);
    const bits = this.layout.scalarBits(type.element);
    if (!lanes) throw unsupported(`A constant expression on ${type.text}`);
    if (bits % 8 === 0) {
      for (const [index, lane] of lanes.entries()) this.place(lane, at + (index * bits) / 8);
      return;
    }
    this.padTo(at);
    const packed = lanes.map((lane) => (lane.kind === 'int' ? lane.bits : 0n));
    this.number(joinLanes(packed, bits), this.layout.storeSize(type));
  }

  private number(value: bigint, bytes: number): void {
    for (let done = 0; done < bytes; ) {
      const size = [8, 4, 2, 1].find((candidate) => candidate <= bytes - done) as number;
      const part = value >> BigInt(done * 8);
      if (this.run?.word !== dataDirectives[size] || this.run.values.length === VALUES_PER_LINE) this.flush();
      this.run ??= { word: dataDirectives[size], values: [] };
      this.run.values.push(String(size === 1 ? BigInt.asUintN(8, part) : BigInt.asIntN(size * 8, part)));
      done += size;
    }
    this.offset += bytes;
  }

  private string(bytes: Uint8Array): void {
    const endsInZero = bytes.at(-1) === 0;
    this.line(
      statement(endsInZero ? '.asciz' : '.ascii', quoteString(endsInZero ? bytes.subarray(0, -1) : bytes)),
      bytes.length,
    );
  }

  private padTo(offset: number): void {
    if (offset > this.offset) this.line(statement('.zero', String(offset - this.offset)), offset - this.offset);
  }

  private line(text: string, bytes: number): void {
    this.flush();
    this.lines.push(text);
    this.offset += bytes;
  }

  private flush(): void {
    if (this.run) this.lines.push(statement(this.run.word, this.run.values.join(', ')));
    this.run = undefined;
  }
}
