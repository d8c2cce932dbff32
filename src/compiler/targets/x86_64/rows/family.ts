/** Rows come in families that differ in size, encoding or condition. Each member is built when it is first wanted. */

import { catalogue } from '../../../codegen/catalogue';
import type { MachineInstruction } from '../../../codegen/machine';
import { type AddressSpec, instruction, type Row, type RowDefinition, type SpelledAddress } from '../../../codegen/row';
import { GPR, type Size } from '../registers';
import type { ConditionCode } from './flags';

/** The x86-64 microarchitecture levels that the two targets are. */
export type Level = 'v2' | 'v3';

export interface X86Definition extends RowDefinition {
  /** The one level that uses it, if not both. */
  readonly level?: Level;
  /** The flags that `run` sets exactly. No rule reads any other that the instruction writes. */
  readonly definedFlags?: number;
  readonly condition?: ConditionCode;
  /** The register operand `b` may instead be this many bytes of memory. */
  readonly memoryBytes?: number;
  /** The alignment that its memory operand must have, or the processor faults. */
  readonly memoryAlign?: number;
  /** It only copies this many bytes from memory to a register. */
  readonly loadedBytes?: number;
  /** In some cases it leaves its destination untouched, and so does not clear the upper half. */
  readonly mayKeepDestination?: boolean;
  /** For calls and returns: whether 256-bit values travel with it, so that no `vzeroupper` may go before it. */
  readonly passesWideVectors?: boolean;
}

export interface X86Row extends Row, X86Definition {
  /** The same instruction with `b` in memory. */
  readonly memoryForm?: X86Row;
}

export type Family<Key> = (key: Key) => X86Row;

export function rowOf({ row }: MachineInstruction): X86Row {
  return row;
}

function spellAddress({ base, index, scale, offset, symbol }: SpelledAddress): string {
  if (symbol) return `${symbol}${offset > 0 ? '+' : ''}${offset || ''}(%rip)`;
  const indexed = index ? `,${index}${scale === 1 ? '' : `,${scale}`}` : '';
  return `${offset || ''}(${base ?? ''}${indexed})`;
}

export const memory: AddressSpec = { role: 'address', base: GPR[8], index: GPR[8], spell: spellAddress };

export const sizes: readonly Size[] = [1, 2, 4, 8];
/** Arithmetic in registers is done at these sizes only. */
export const wordSizes: readonly Size[] = [4, 8];
export const suffixes: Readonly<Record<Size, string>> = { 1: 'b', 2: 'w', 4: 'l', 8: 'q' };

function withMemorySource(definition: X86Definition, bytes: number): X86Definition {
  const { operands, lanes, run, memoryAlign = 1 } = definition;
  return {
    ...definition,
    operands: { ...operands, b: memory },
    lanes: lanes === 'scalar' ? lanes : 'sensitive',
    effect: definition.effect ?? 'load',
    commutes: undefined,
    run(inputs, cpu) {
      if (inputs.b % BigInt(memoryAlign) !== 0n) cpu.trap(`The address is not a multiple of ${memoryAlign}`);
      return run({ ...inputs, b: cpu.load(inputs.b, bytes) }, cpu);
    },
  };
}

const noExtras = {
  level: undefined,
  definedFlags: undefined,
  condition: undefined,
  memoryBytes: undefined,
  memoryAlign: undefined,
  loadedBytes: undefined,
  mayKeepDestination: undefined,
  passesWideVectors: undefined,
  memoryForm: undefined,
};

function build(given: X86Definition): X86Row {
  const definition = { ...noExtras, ...given };
  const { memoryBytes } = definition;
  const memoryForm = memoryBytes ? instruction(withMemorySource(definition, memoryBytes)) : undefined;
  return instruction({ ...definition, memoryForm });
}

const rows = catalogue(build);

export const { single } = rows;

/** x86's families all have one key. */
export function family<Key>(keys: readonly Key[], define: (key: Key) => X86Definition): Family<Key> {
  return rows.family([keys], define);
}

export function rowsAt(level: Level): X86Row[] {
  return rows
    .list()
    .filter((row) => (row.level ?? level) === level)
    .flatMap((row) => (row.memoryForm ? [row, row.memoryForm] : [row]));
}

/** An object with one entry for each key. */
export function tableOf<Key extends PropertyKey, Value>(
  keys: readonly Key[],
  value: (key: Key) => Value,
): Readonly<Record<Key, Value>> {
  return Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, Value>;
}

/** The form of `row` that reads `b` from memory. */
export function inMemory(row: X86Row): X86Row {
  if (!row.memoryForm) throw new Error(`${row.mnemonic} has no memory form`);
  return row.memoryForm;
}
