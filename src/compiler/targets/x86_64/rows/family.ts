/** Rows come in families that differ in size, encoding or condition. Each member is built when it is first wanted. */

import { catalogue } from '../../../codegen/catalogue';
import { repeatLane } from '../../../codegen/lanes';
import type { MachineInstruction } from '../../../codegen/machine';
import { type AddressSpec, instruction, type Row, type RowDefinition, type SpelledAddress } from '../../../codegen/row';
import { GPR, type Size } from '../registers';
import type { ConditionCode } from './flags';

/** The x86-64 microarchitecture levels that the targets are. */
export type Level = 'v2' | 'v3' | 'v4';

export interface X86Definition extends RowDefinition {
  /** The level that brings it, if not all use it. Later levels have no use for those of `v2`. */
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
  /** Its memory form only copies this many bytes to every lane. */
  readonly broadcastsBytes?: number;
  /** The lanes of its result that a mask can switch off. */
  readonly masking?: { readonly laneBits: number; readonly lanes: number };
  /** The operand `b` may instead be one lane in memory, which stands for so many. */
  readonly broadcast?: { readonly bytes: number; readonly count: number };
  /** The same instruction in the shorter VEX encoding, for when it names no register past the sixteenth. */
  readonly vexForm?: () => X86Row;
  /** For calls and returns: whether wide vectors travel with it, so that no `vzeroupper` may go before it. */
  readonly passesWideVectors?: boolean;
}

export interface X86Row extends Row, X86Definition {
  /** The same instruction with `b` in memory. */
  readonly memoryForm?: X86Row;
  readonly broadcastForm?: X86Row;
}

export type Family<Key> = ((key: Key) => X86Row) & { find(key: Key): X86Row | undefined };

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

function withMemorySource(definition: X86Definition, bytes: number, count = 1): X86Definition {
  const { asm, operands, lanes, run, vexForm, memoryAlign = 1 } = definition;
  return {
    ...definition,
    asm: count > 1 ? asm.replace('{b}', `{b}{1to${count}}`) : asm,
    operands: { ...operands, b: memory },
    vexForm: vexForm && count === 1 && vexForm().memoryForm ? () => inMemory(vexForm()) : undefined,
    lanes: lanes === 'scalar' ? lanes : 'sensitive',
    effect: definition.effect ?? 'load',
    commutes: undefined,
    run(inputs, cpu) {
      if (inputs.b % BigInt(memoryAlign) !== 0n) cpu.trap(`The address is not a multiple of ${memoryAlign}`);
      return run({ ...inputs, b: repeatLane(cpu.load(inputs.b, bytes), 8 * bytes, count) }, cpu);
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
  broadcastsBytes: undefined,
  masking: undefined,
  broadcast: undefined,
  vexForm: undefined,
  memoryForm: undefined,
  broadcastForm: undefined,
};

function build(given: X86Definition): X86Row {
  const definition = { ...noExtras, ...given };
  const { memoryBytes, broadcast } = definition;
  const memoryForm = memoryBytes ? instruction(withMemorySource(definition, memoryBytes)) : undefined;
  const broadcastForm = broadcast && instruction(withMemorySource(definition, broadcast.bytes, broadcast.count));
  return instruction({ ...definition, memoryForm, broadcastForm });
}

const rows = catalogue(build);

export const { single } = rows;

/** x86's families all have one key. */
export function family<Key>(keys: readonly Key[], define: (key: Key) => X86Definition): Family<Key> {
  return rows.family([keys], define);
}

/** The newest come first, so that an intrinsic finds the row that takes a mask. */
export function rowsAt(level: Level): X86Row[] {
  const levels = level === 'v4' ? ['v4', 'v3', undefined] : [level, undefined];
  const all = rows.list();
  return levels
    .flatMap((own) => all.filter((row) => row.level === own))
    .flatMap((row) => [row, row.memoryForm ?? [], row.broadcastForm ?? []].flat());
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
