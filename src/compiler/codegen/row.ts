/** One row describes one machine instruction, for the printer, allocator, hover text, simulator and swap removal. */
import type { Names } from './emit/instructions';
import type { Operand } from './machine';
import type { Reg, RegisterClass } from './registers';

export interface RegisterSpec {
  readonly role: 'def' | 'use';
  readonly class: RegisterClass;
  /** The operand is always this register. The selector copies to or from it. */
  readonly fixed?: Reg;
  /** A def that shares the register of the named use, as in x86's two-address forms. */
  readonly tiedTo?: string;
  /** A def that is written before the uses are read, so it shares a register with none. Scratch registers are such. */
  readonly early?: boolean;
}

export interface ImmediateSpec {
  readonly role: 'immediate';
  /** Decimal by default. Condition codes and the like have their own spelling. */
  readonly spell?: (value: bigint) => string;
  /** Values that the instruction encodes. The test that runs every row draws from them. */
  readonly examples: readonly (number | bigint)[];
}

/** An address with its registers and symbol already spelled. Before frame layout, `base` may name a stack slot. */
export interface SpelledAddress {
  readonly base: string | undefined;
  readonly index: string | undefined;
  readonly scale: number;
  readonly offset: number;
  readonly symbol: string | undefined;
}

/** An address as the simulator sees it. Absent parts are zero, and a stack slot counts towards `base`. */
export interface AddressValues {
  readonly base: bigint;
  readonly index: bigint;
  readonly scale: bigint;
  readonly offset: bigint;
  readonly symbol: bigint;
}

export interface AddressSpec {
  readonly role: 'address';
  readonly base: RegisterClass;
  readonly index: RegisterClass;
  spell(address: SpelledAddress): string;
  /** By default `base + index * scale + offset + symbol`. */
  readonly evaluate?: (address: AddressValues, cpu: Cpu) => bigint;
}

export type OperandSpec = RegisterSpec | ImmediateSpec | AddressSpec | { readonly role: 'label' | 'symbol' };

type Constraints = Omit<RegisterSpec, 'role' | 'class'>;

export const def = (registers: RegisterClass, constraints?: Constraints): RegisterSpec => ({
  role: 'def',
  class: registers,
  ...constraints,
});
export const use = (registers: RegisterClass, constraints?: Pick<Constraints, 'fixed'>): RegisterSpec => ({
  role: 'use',
  class: registers,
  ...constraints,
});
export const immediate = (examples: ImmediateSpec['examples'], spell?: ImmediateSpec['spell']): ImmediateSpec => ({
  role: 'immediate',
  examples,
  spell,
});
export const label: OperandSpec = { role: 'label' };
export const symbol: OperandSpec = { role: 'symbol' };

/** The machine state that a row's semantics may touch beyond its operands. Memory is little-endian. */
export interface Cpu {
  /** The condition flags, in an encoding of the target's choice. */
  flags: number;
  readonly vscale: number;
  load(address: bigint, bytes: number): bigint;
  store(address: bigint, bytes: number, value: bigint): void;
  /** For physical registers that the instruction uses without naming them, such as the stack pointer. */
  read(reg: Reg): bigint;
  write(reg: Reg, value: bigint): void;
  jump(address: bigint): void;
  /** The simulator keeps return addresses itself, and moves the stack pointer by `Abi.returnAddressBytes`. */
  call(address: bigint): void;
  return(): void;
  trap(reason: string): never;
}

/**
 * What the instruction computes. It is given every operand but the defs, by name: a register's bits (lane 0 is the
 * least significant), an immediate as written, or the address of an address, label or symbol. It returns the value of
 * its one def, or of each by name. Bits of an input beyond what it reads may hold anything, and the simulator cuts
 * each result to the width of the def's class.
 */
export type Semantics = (
  operands: Readonly<Record<string, bigint>>,
  cpu: Cpu,
  // biome-ignore lint/suspicious/noConfusingVoidType: stores and branches are plain procedures
) => bigint | Readonly<Record<string, bigint>> | void;

/**
 * Whether the instruction commutes with exchanging the halves of every vector that it reads and writes.
 * `scalar` touches no vector, `independent` commutes as it is, `rewritable` does in another form that the target
 * knows, and `sensitive` does not.
 */
export type LaneBehaviour = 'scalar' | 'independent' | 'rewritable' | 'sensitive';

export interface RowDefinition {
  /** `{name}` stands for an operand; other braces are text. A fixed sequence may take several lines. */
  readonly asm: string;
  /** Defs first. An operand need not appear in `asm`. */
  readonly operands: Readonly<Record<string, OperandSpec>>;
  /** One sentence, for hover text. */
  readonly doc: string;
  readonly lanes: LaneBehaviour;
  readonly run: Semantics;
  /** A row without an effect may be moved, merged or dropped. So may a `load` whose address has a constant's symbol. */
  readonly effect?: 'load' | 'store' | 'other';
  /** Flags are never allocated: a rule emits the writer just before the reader, and nothing may come between that writes. */
  readonly flags?: 'reads' | 'writes' | 'both';
  /** `branch` may fall through. `exit` ends a block without successors in the function: a tail call or a trap. */
  readonly control?: 'jump' | 'branch' | 'indirect' | 'call' | 'return' | 'exit';
  /** How many bytes away a branch's label may be, if that is limited. */
  readonly reach?: number;
  /** Two uses that may be exchanged, which can save the copy for a tied def. */
  readonly commutes?: readonly [string, string];
  /** Whether, with these operands, it is a swap: it only exchanges the halves of one register. */
  readonly isSwap?: (operands: readonly unknown[]) => boolean;
  /** Operands on which to draw its lanes, where it would do nothing with random ones. */
  readonly sample?: Readonly<Record<string, bigint>>;
  /** Where the machine's settings decide how its registers are cut into lanes. */
  readonly arrangement?: (inputs: Readonly<Record<string, bigint>>, vscale: number) => LaneLayout;
  /** For a row that is made from another, and has no timings of its own. */
  readonly timedAs?: Row;
  /** For a row that no model has, and that is slower than a simple one. */
  readonly guessedTiming?: { readonly microOps: number; readonly latency: number };
  /** Set if the row stands for one statement of inline assembly, which takes at most `bytes`. */
  readonly inline?: { readonly bytes: number; lines(operands: readonly Operand[], names: Names): string[] };
}

/** A place where an instruction reads a register. */
export interface Read {
  /** The operand's index. */
  readonly operand: number;
  readonly part: 'whole' | 'base' | 'index';
  readonly class: RegisterClass;
}

export interface Row extends RowDefinition {
  /** For hashing. It depends on the order in which targets load. */
  readonly id: number;
  readonly mnemonic: string;
  /** `operands`, in order. */
  readonly names: readonly string[];
  readonly specs: readonly OperandSpec[];
  readonly defCount: number;
  readonly lineCount: number;
  readonly reads: readonly Read[];
  /** The specs of its defs. */
  readonly defs: readonly RegisterSpec[];
  /** For each def, the index of the use that it shares its register with, or -1. */
  readonly ties: readonly number[];
  /** `commutes`, as indices. */
  readonly commuting: readonly number[] | undefined;
  /** The indices of the operands that can have a symbol or a slot. */
  readonly places: readonly number[];
  readonly readsFlags: boolean;
  readonly writesFlags: boolean;
  readonly hasFixedOperand: boolean;
}

function readsOf(spec: OperandSpec, operand: number): Read[] {
  if (spec.role === 'use') return [{ operand, part: 'whole', class: spec.class }];
  if (spec.role !== 'address') return [];
  return [
    { operand, part: 'base', class: spec.base },
    { operand, part: 'index', class: spec.index },
  ];
}

/** Names a row within its target. Unlike `id`, it is the same in every worker. */
export function rowKey({ asm, specs }: Row): string {
  return `${asm} ${specs.map((spec) => ('class' in spec ? spec.class.name : spec.role)).join()}`;
}

let nextRowId = 0;

/** Fields beyond the shared ones are kept, so a target can say more about its rows. */
export function instruction<Definition extends RowDefinition>(
  definition: Definition & RowDefinition,
): Row & Definition {
  const { asm, operands, flags, commutes } = definition;
  const specs = Object.values(operands);
  const names = Object.keys(operands);
  const defs = specs.filter((spec): spec is RegisterSpec => spec.role === 'def');
  return {
    id: nextRowId++,
    mnemonic: asm.split(/\s/, 1)[0],
    names,
    specs,
    lineCount: asm.split('\n').length,
    defCount: defs.length,
    reads: specs.flatMap(readsOf),
    defs,
    ties: defs.map(({ tiedTo }) => (tiedTo ? names.indexOf(tiedTo) : -1)),
    commuting: commutes?.map((name) => names.indexOf(name)),
    places: specs.flatMap(({ role }, index) => (role === 'address' || role === 'symbol' ? index : [])),
    readsFlags: flags === 'reads' || flags === 'both',
    writesFlags: flags === 'writes' || flags === 'both',
    hasFixedOperand: specs.some((spec) => (spec.role === 'def' || spec.role === 'use') && spec.fixed !== undefined),
    ...definition,
  };
}

export interface LaneLayout {
  /** Of each vector operand. A mask's have one bit. */
  laneBits(operand: string): number;
  readonly lanes: number;
  /** How many of them it works on. */
  readonly length: number;
  /** The settings, in a sentence. */
  readonly description: string;
}
