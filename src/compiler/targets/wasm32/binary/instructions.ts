/** The bytes of one instruction. */

import { splitLanes } from '../../../codegen/lanes';
import { floatFromNumber, floatNeg, floatScale, formatShapes, intToFloat, wrap } from '../../../ir/arithmetic';
import { opcodes } from '../opcodes';
import { formatOf } from '../rows/operations';
import { AssemblyError, type Statement } from './parse';

export function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value % 0x80) | 0x80, ...unsigned(Math.floor(value / 0x80))];
}

export function signed(value: bigint): number[] {
  const low = Number(value & 0x7fn);
  return value >= -64n && value < 64n ? [low] : [low | 0x80, ...signed(value >> 7n)];
}

export const littleEndian = (value: bigint, bytes: number): number[] => splitLanes(value, 8, bytes).map(Number);

export const typeCodes: Readonly<Record<string, number>> = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, v128: 0x7b };
const NO_RESULT = 0x40;

export interface Linker {
  /** A number, an address, or a function's place in the table. */
  evaluate(expression: string): bigint;
  functionIndex(name: string): number;
  typeIndex(signature: string): number;
}

function floatBits(text: string, bits: number): bigint {
  const format = formatOf(bits);
  const [, sign, whole, fraction = '', power] = /^(-?)0x(\w)(?:\.(\w*))?p(.+)$/.exec(text) ?? [];
  const magnitude = text.replace(/^-/, '');
  const payload = /^nan:(.+)/.exec(magnitude)?.[1];
  const value = whole
    ? floatScale(format, intToFloat(format, BigInt(`0x${whole}${fraction}`)), Number(power) - 4 * fraction.length)
    : payload
      ? formatShapes[format].infinity | BigInt(payload)
      : floatFromNumber(format, Number(magnitude.replace('infinity', 'Infinity')));
  return sign || text[0] === '-' ? floatNeg(format, value) : value;
}

/** The alignment is only a hint, so any will do that is no more than the size. */
function accessOf({ name, operands }: Statement, linker: Linker): number[] {
  const [place, ...lane] = operands.split(/,\s*/);
  const [offset, hint] = place.split(':p2align=');
  const [, own, bits = own, count = 1] = /^.(\d+).*\.[a-z]+(\d+)?(?:x(\d))?/.exec(name) as string[];
  const align = hint === undefined ? Math.log2((Number(bits) * Number(count)) / 8) : Number(hint);
  return [align, ...unsigned(Number(wrap(32, linker.evaluate(offset)))), ...lane.map(Number)];
}

function immediatesOf(statement: Statement, linker: Linker): number[] {
  const { name, operands } = statement;
  const list = operands.split(/,\s*/);
  if (/\.(load|store)/.test(name)) return accessOf(statement, linker);
  switch (name) {
    case 'block':
    case 'loop':
      return [typeCodes[operands] ?? NO_RESULT];
    case 'br_table':
      return [list.length - 1, ...operands.slice(1, -1).split(',').map(Number)].flatMap(unsigned);
    case 'call':
      return unsigned(linker.functionIndex(operands));
    case 'call_indirect':
      return [...unsigned(linker.typeIndex(operands.slice(operands.indexOf('(')))), 0];
    case 'global.get':
    case 'global.set':
      if (operands !== '__stack_pointer')
        throw new AssemblyError(`The code uses the global ${operands}, which is not supported`);
      return [0];
    case 'i32.const':
    case 'i64.const':
      return signed(BigInt.asIntN(Number(name.slice(1, 3)), linker.evaluate(operands)));
    case 'f32.const':
    case 'f64.const':
      return littleEndian(floatBits(operands, Number(name.slice(1, 3))), Number(name.slice(1, 3)) / 8);
    case 'v128.const': {
      const bits = 128 / list.length;
      return list.flatMap((lane) =>
        littleEndian(/^-?\d+$/.test(lane) ? BigInt(lane) : floatBits(lane, bits), bits / 8),
      );
    }
    default:
      return operands === '' ? [] : list.map(Number).flatMap(unsigned);
  }
}

export function encode(statement: Statement, linker: Linker): number[] {
  const opcode = opcodes.get(statement.name.replace(/^end_\w+/, 'end').replace(/^\w+\.select$/, 'select'));
  if (!opcode) throw new AssemblyError(`The instruction ${statement.name} is not supported`);
  const [first, ...rest] = opcode;
  return [first, ...rest.flatMap((number) => unsigned(number)), ...immediatesOf(statement, linker)];
}
