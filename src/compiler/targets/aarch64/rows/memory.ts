/** Loads, stores and the making of addresses. */

import type { RegisterClass } from '../../../codegen/registers';
import {
  type AddressSpec,
  type AddressValues,
  type Cpu,
  def,
  immediate,
  type OperandSpec,
  type RowDefinition,
  type SpelledAddress,
  symbol,
  use,
} from '../../../codegen/row';
import { keysOf, range } from '../../../ir/lists';
import { isAccessOffset, isArithmeticImmediate, isScaledOffset } from '../../arm/encodings';
import { B, D, H, Q, S, W, X } from '../registers';
import { booleans, family, single } from './family';
import { spellArithmetic } from './integer';

/** An address operand that knows which offsets it encodes, so that frame layout can make any of them fit. */
export interface AddressForm extends AddressSpec {
  fits(offset: number): boolean;
  /** Whether the offset is multiplied by `vscale`. */
  readonly scalable?: boolean;
  /** The scales of an index register, which excludes an offset. */
  readonly scales: readonly number[];
  /** Whether the index must be there. */
  readonly needsIndex?: boolean;
}

/** How an index register is read: whole, or its low 32 bits extended. */
const indexModes = ['lsl', 'sxtw', 'uxtw'] as const;
export type IndexMode = (typeof indexModes)[number];

export function spellIndex(index: string, mode: IndexMode, scale: number): string {
  if (scale > 1) return `${index}, ${mode} #${Math.log2(scale)}`;
  return mode === 'lsl' ? index : `${index}, ${mode}`;
}

export function extendIndex(mode: IndexMode, index: bigint): bigint {
  return (mode === 'sxtw' ? BigInt.asIntN : BigInt.asUintN)(mode === 'lsl' ? 64 : 32, index);
}

function spellAddress({ base, index, scale, offset, symbol }: SpelledAddress, mode: IndexMode): string {
  if (symbol) return `[${base}, :lo12:${symbol}${offset === 0 ? '' : `+${offset}`}]`;
  if (index) return `[${base}, ${spellIndex(index, mode, scale)}]`;
  return offset === 0 ? `[${base}]` : `[${base}, #${offset}]`;
}

/** With a symbol, `base` holds its page. */
function addressForm(fits: AddressForm['fits'], scales: readonly number[] = [], mode: IndexMode = 'lsl'): AddressForm {
  return {
    role: 'address',
    base: X,
    index: mode === 'lsl' ? X : W,
    fits,
    scales,
    needsIndex: mode !== 'lsl',
    spell: (address) => spellAddress(address, mode),
    evaluate: ({ base, index, scale, offset, symbol }: AddressValues) =>
      BigInt.asUintN(64, base + extendIndex(mode, index) * scale + offset + (symbol & 0xfffn)),
  };
}

/** A base register alone. */
export const bareAddress = addressForm((offset) => offset === 0);

export const isPrefetchOffset = (offset: number): boolean => isScaledOffset(offset, 8, 0, 4095);

/** By whether it is for a store, and by LLVM's locality. */
export const prefetch = family([booleans, range(4)], (isWrite, locality) => ({
  asm: `prfm ${isWrite ? 'pst' : 'pld'}${locality === 0 ? 'l1strm' : `l${4 - locality}keep`}, {address}`,
  operands: { address: addressForm(isPrefetchOffset) },
  doc: `Starts to bring a line into the cache, for a ${isWrite ? 'store' : 'load'}. It never faults.`,
  lanes: 'scalar',
  effect: 'other',
  run() {},
}));

export interface Transfer {
  readonly mnemonic: string;
  /** None for a store of the zero register. */
  readonly registers: RegisterClass | undefined;
  readonly bytes: number;
}

const transfer = (mnemonic: string, registers: RegisterClass | undefined, bytes: number): Transfer => ({
  mnemonic,
  registers,
  bytes,
});

/** By direction, kind of register and bytes moved. */
export const transfers = {
  'load.general.1': transfer('ldrb', W, 1),
  'load.general.2': transfer('ldrh', W, 2),
  'load.general.4': transfer('ldr', W, 4),
  'load.general.8': transfer('ldr', X, 8),
  'load.signed32.1': transfer('ldrsb', W, 1),
  'load.signed32.2': transfer('ldrsh', W, 2),
  'load.signed64.1': transfer('ldrsb', X, 1),
  'load.signed64.2': transfer('ldrsh', X, 2),
  'load.signed64.4': transfer('ldrsw', X, 4),
  'load.vector.1': transfer('ldr', B, 1),
  'load.vector.2': transfer('ldr', H, 2),
  'load.vector.4': transfer('ldr', S, 4),
  'load.vector.8': transfer('ldr', D, 8),
  'load.vector.16': transfer('ldr', Q, 16),
  'load.cleared.4': transfer('ldr', { ...S, bytes: Q.bytes }, 4),
  'load.cleared.8': transfer('ldr', { ...D, bytes: Q.bytes }, 8),
  'store.general.1': transfer('strb', W, 1),
  'store.general.2': transfer('strh', W, 2),
  'store.general.4': transfer('str', W, 4),
  'store.general.8': transfer('str', X, 8),
  'store.zero.1': transfer('strb', undefined, 1),
  'store.zero.2': transfer('strh', undefined, 2),
  'store.zero.4': transfer('str', undefined, 4),
  'store.zero.8': transfer('str', undefined, 8),
  'store.vector.1': transfer('str', B, 1),
  'store.vector.2': transfer('str', H, 2),
  'store.vector.4': transfer('str', S, 4),
  'store.vector.8': transfer('str', D, 8),
  'store.vector.16': transfer('str', Q, 16),
};
export type TransferName = keyof typeof transfers;

export const loadOf = (kind: string, bytes: number): TransferName => `load.${kind}.${bytes}` as TransferName;
export const storeOf = (kind: string, bytes: number): TransferName => `store.${kind}.${bytes}` as TransferName;
export const isLoad = (name: TransferName): boolean => name.startsWith('load');

/** What the rows for one register, and for a pair, share. `names` are the operands that hold the data. */
function moving(name: TransferName, names: readonly string[]) {
  const { mnemonic, registers, bytes } = transfers[name];
  const loads = isLoad(name);
  const signed = name.includes('signed');
  const data: Record<string, OperandSpec> = {};
  if (registers) for (const operand of names) data[operand] = loads ? def(registers) : use(registers);
  const amount = `${bytes} ${registers ? '' : 'zero '}${bytes === 1 ? 'byte' : 'bytes'}`;
  const spelled = names.map((operand) => (registers ? `{${operand}}` : bytes === 8 ? 'xzr' : 'wzr'));
  return {
    head: `${names.length === 2 ? mnemonic.replace('r', 'p') : mnemonic} ${spelled.join(', ')}`,
    defs: loads ? data : {},
    uses: loads ? {} : data,
    doc: `${loads ? 'Loads' : 'Stores'} ${names.length === 2 ? 'two neighbouring values of ' : ''}${amount}${signed ? ', sign-extended' : name.includes('cleared') ? ', and clears the other lanes' : ''}`,
    common: { lanes: registers?.bytes === 16 ? 'sensitive' : 'scalar', effect: loads ? 'load' : 'store' } as const,
    perform(operands: Readonly<Record<string, bigint>>, address: bigint, cpu: Cpu): Record<string, bigint> {
      const results: Record<string, bigint> = {};
      names.forEach((operand, position) => {
        const at = address + BigInt(position * bytes);
        if (!loads) cpu.store(at, bytes, BigInt.asUintN(8 * bytes, operands[operand] ?? 0n));
        else results[operand] = signed ? BigInt.asIntN(8 * bytes, cpu.load(at, bytes)) : cpu.load(at, bytes);
      });
      return results;
    },
  };
}

function addressed(name: TransferName, names: readonly string[], address: AddressForm): RowDefinition {
  const { head, defs, uses, doc, common, perform } = moving(name, names);
  return {
    asm: `${head}, {address}`,
    operands: { ...defs, ...uses, address },
    doc: `${doc}.`,
    ...common,
    run: (operands, cpu) => perform(operands, operands.address, cpu),
  };
}

function stepping(name: TransferName, names: readonly string[], when: 'before' | 'after'): RowDefinition {
  const { head, defs, uses, doc, common, perform } = moving(name, names);
  return {
    asm: `${head}, ${when === 'before' ? '[{base}, #{step}]!' : '[{base}], #{step}'}`,
    operands: { ...defs, next: def(X, { tiedTo: 'base' }), ...uses, base: use(X), step: immediate([16, -32]) },
    doc: `${doc}, and steps the base register ${when === 'before' ? 'first' : 'afterwards'}.`,
    ...common,
    run(operands, cpu) {
      const next = BigInt.asUintN(64, operands.base + operands.step);
      return { ...perform(operands, when === 'before' ? next : operands.base, cpu), next };
    },
  };
}

const names = keysOf(transfers);
const stepTimes = ['before', 'after'] as const;

export const access = family([names, indexModes], (name, mode) => {
  const { bytes } = transfers[name];
  const form = addressForm((offset) => isAccessOffset(offset, bytes), [1, bytes], mode);
  return addressed(name, ['value'], form);
});

export const steppingAccess = family([names, stepTimes], (name, when) => stepping(name, ['value'], when));

export const isPairable = (name: TransferName): boolean => transfers[name].bytes >= 4;
export const isPairOffset = (name: TransferName, offset: number): boolean =>
  isScaledOffset(offset, transfers[name].bytes, -64, 63);

export const pair = family([names.filter(isPairable)], (name) =>
  addressed(
    name,
    ['first', 'second'],
    addressForm((offset) => isPairOffset(name, offset)),
  ),
);

export const steppingPair = family([names.filter(isPairable), stepTimes], (name, when) =>
  stepping(name, ['first', 'second'], when),
);

const slotForm: AddressForm = {
  ...addressForm((offset) => isArithmeticImmediate(BigInt(offset))),
  spell: ({ base, offset }) => `${base}, #${spellArithmetic(BigInt(offset))}`,
};

export const addressOfSlot = single({
  asm: 'add {d}, {address}',
  operands: { d: def(X), address: slotForm },
  doc: 'Gives an address in the stack frame.',
  lanes: 'scalar',
  run: ({ address }) => address,
});

export const adrp = single({
  asm: 'adrp {d}, {symbol}',
  operands: { d: def(X), symbol },
  doc: 'Gives the address of the 4 KiB page that holds a symbol.',
  lanes: 'scalar',
  run: ({ symbol }) => symbol & ~0xfffn,
});

/** By whether the symbol may be in another library. */
export const addressOfSymbol = family([booleans], (isFar) => ({
  asm: isFar
    ? 'adrp {d}, :got:{symbol}\nldr {d}, [{d}, :got_lo12:{symbol}]'
    : 'adrp {d}, {symbol}\nadd {d}, {d}, :lo12:{symbol}',
  operands: { d: def(X), symbol },
  doc: isFar
    ? 'Loads the address of a symbol from the global offset table.'
    : 'Builds the address of a symbol from its 4 KiB page and its place in the page.',
  lanes: 'scalar',
  run: ({ symbol }) => symbol,
}));
