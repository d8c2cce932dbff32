import { catalogue } from '../../../codegen/catalogue';
import { type AddressSpec, immediate, instruction, type Row, type RowDefinition } from '../../../codegen/row';
import { range } from '../../../ir/lists';
import { GPR } from '../registers';

export const { family, single, list: allRows } = catalogue<RowDefinition, Row>(instruction);

export const memory: AddressSpec = {
  role: 'address',
  base: GPR,
  index: GPR,
  spell({ base, index, scale, offset }) {
    if (index) return `[${base}, ${index}${scale > 1 ? `, lsl #${Math.log2(scale)}` : ''}]`;
    return offset === 0 ? `[${base}]` : `[${base}, #${offset}]`;
  },
};

/** Each kind of access has its own limits on an address. */
export const shortMemory: AddressSpec = { ...memory };
export const floatMemory: AddressSpec = { ...memory };
export const pointer: AddressSpec = { ...memory };
export const pooled: AddressSpec = { ...memory, spell: ({ symbol }) => symbol as string };

export function takesOffset(spec: unknown, offset: number): boolean {
  if (spec === floatMemory) return Math.abs(offset) < 1024 && offset % 4 === 0;
  return Math.abs(offset) < (spec === memory ? 4096 : spec === shortMemory ? 256 : 1);
}

/** Whether it is a byte, rotated by an even amount. */
export function isModified(value: bigint | number): boolean {
  const word = Number(BigInt.asUintN(32, BigInt(value)));
  return range(16).some((turn) => ((word << (2 * turn)) | (word >>> (32 - 2 * turn))) >>> 0 < 256);
}

export const modified = immediate([0, 1, 255, 1020, 0xf000000f], (value) => String(BigInt.asUintN(32, value)));

/** Puts the address of `name` in `to`, wherever the code is loaded. The program counter reads 8 bytes ahead. */
export const relativeAddress = (to: string, name: string): string =>
  `movw ${to}, :lower16:(${name}-(1f+8))\nmovt ${to}, :upper16:(${name}-(1f+8))\n1: add ${to}, pc, ${to}`;
