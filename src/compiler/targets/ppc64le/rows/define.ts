/** What POWER's rows say beyond the shared fields, and the list of them all. */
import { catalogue } from '../../../codegen/catalogue';
import { type LaneView, mapLanes } from '../../../codegen/lanes';
import type { RegisterClass } from '../../../codegen/registers';
import { def, instruction, type Row, type RowDefinition, use } from '../../../codegen/row';
import { VR } from '../registers';

export interface Facts {
  /** POWER8 lacks it. */
  readonly power9?: boolean;
  /** For an access with a displacement: what that must be a multiple of, and the form that takes an index instead. */
  readonly step?: number;
  readonly indexed?: Row;
  /** For a permute: the source of each result byte, given its immediate. Bytes of `b` follow those of `a`. */
  readonly moves?: (immediate: number) => readonly number[];
  /** The width of the lanes that it works on, for drawing them. */
  readonly laneBits?: number;
  /** The halves of its result are always equal. */
  readonly symmetric?: boolean;
  /** For a row that reads one half of its input: the row that reads the other. */
  readonly otherHalf?: () => Row;
  /** For a pack: exchanging its two inputs exchanges the halves of its result. */
  readonly joinsHalves?: boolean;
  /** For a lookup: its result has the lane order of its last input, whatever that is. The others are tables. */
  readonly followsControl?: boolean;
  /** For a sensitive row: whether it treats both halves alike, given its last immediate. */
  readonly isIndependentWith?: (immediate: number) => boolean;
  /** For a swapping access to an aligned address: the row that does the same without swapping. */
  readonly unswapped?: Row;
}

export type PowerRow = Row & Facts & { readonly needsToc?: boolean };

const noFacts: Extras = {
  isSwap: undefined,
  sample: undefined,
  power9: undefined,
  step: undefined,
  indexed: undefined,
  moves: undefined,
  laneBits: undefined,
  symmetric: undefined,
  otherHalf: undefined,
  joinsHalves: undefined,
  followsControl: undefined,
  isIndependentWith: undefined,
  unswapped: undefined,
};

function build(definition: RowDefinition & Facts): PowerRow {
  // A callee that shares our TOC expects r2 to be set.
  const needsToc = definition.asm.includes('%r2,') || 'callee' in definition.operands;
  return instruction({ ...noFacts, ...definition, needsToc });
}

export const { single: row, list: allRows } = catalogue(build);

/** Further fields for a row that a family makes. */
export type Extras = Partial<RowDefinition> & Facts;

/** A row whose result and inputs, named `a`, `b` and `c`, are all of one class. On vectors it works lane by lane. */
export function operation(
  name: string,
  registers: RegisterClass,
  arity: number,
  doc: string,
  compute: (...inputs: bigint[]) => bigint,
  extras?: Extras,
): PowerRow {
  const names = ['a', 'b', 'c'].slice(0, arity);
  const bits = 8 * registers.bytes;
  return row({
    asm: `${name} {d}, ${names.map((input) => `{${input}}`).join(', ')}`,
    operands: { d: def(registers), ...Object.fromEntries(names.map((input) => [input, use(registers)])) },
    doc,
    lanes: bits === 128 ? 'independent' : 'scalar',
    run: (operands) => compute(...names.map((input) => BigInt.asUintN(bits, operands[input]))),
    ...extras,
  });
}

export const power9: Extras = { power9: true };
export const sensitive: Extras = { lanes: 'sensitive' };
export const commutes: Extras = { commutes: ['a', 'b'] };

/** A row whose result and inputs are AltiVec registers, and which works on each lane by itself. */
export function onLanes(
  name: string,
  view: LaneView,
  arity: number,
  doc: string,
  compute: (...lanes: bigint[]) => bigint,
  extras?: Extras,
): PowerRow {
  const run = (...inputs: bigint[]) => mapLanes(view, 128, inputs, compute);
  return operation(name, VR, arity, doc, run, { laneBits: view.bits, ...extras });
}

export const signedBits = (bits: number): LaneView => ({ bits, signed: true });
export const unsignedBits = (bits: number): LaneView => ({ bits, signed: false });
export const signWord = (signed: boolean) => (signed ? 'signed' : 'unsigned');

export const u32 = (bits: bigint): bigint => BigInt.asUintN(32, bits);
export const u64 = (bits: bigint): bigint => BigInt.asUintN(64, bits);
export const s16 = (bits: bigint): bigint => BigInt.asIntN(16, bits);
export const s32 = (bits: bigint): bigint => BigInt.asIntN(32, bits);
export const s64 = (bits: bigint): bigint => BigInt.asIntN(64, bits);

export const fitsSigned16 = (value: number | bigint): boolean => value >= -0x8000 && value < 0x8000;

export const unitNames: Readonly<Record<number, string>> = {
  8: 'byte',
  16: 'halfword',
  32: 'word',
  64: 'doubleword',
  128: 'quadword',
};

/** The letter that stands for a width in mnemonics. */
export const unitLetter = (bits: number): string => unitNames[bits][0];
