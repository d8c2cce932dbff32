/** Runs every row of a target on random and extreme operands, both by its `run` and on the machine, and compares. */

import { expect, it } from 'vitest';
import type { RegisterSpec } from '../../src/compiler/codegen/row';
import type { Target } from '../../src/compiler/codegen/target';
import { assembleWithGnu, hasGnuAssembler } from '../support/hosted';
import { Random } from '../support/random';
import { assemble, canRun, compileC, type Launch, withProgram } from '../support/toolchain';
import { type Adapter, ARENA, layout } from './adapter';
import { type Probe, probesFor, programFor, spell } from './probe';
import { makeSample, makeStyles, placeOf, readBits, simulate } from './samples';

/** Each row gets this many samples of each style, shared among its probes. */
const ROUNDS = Number(process.env.ROUNDS ?? 1);
const HEADER_BYTES = 16;

interface Trial {
  readonly probe: number;
  readonly sample: Buffer;
  /** For each way of running the program. */
  readonly expected: readonly (Buffer | undefined)[];
}

function encode(trials: readonly Trial[]): Buffer {
  const header = ({ probe, sample }: Trial) =>
    new Uint8Array(BigInt64Array.of(BigInt(probe), BigInt(sample.length)).buffer);
  return Buffer.concat(trials.flatMap((trial) => [header(trial), trial.sample]));
}

/** The first thing that differs between two arenas, in words. */
function difference(probe: Probe, target: Target, adapter: Adapter, vscale: number, expected: Buffer, actual: Buffer) {
  const { row, quirks, registers } = probe;
  const compare = (what: string, at: number, bytes: number, mask = -1n): string | undefined => {
    if (expected.compare(actual, at, at + bytes, at, at + bytes) === 0) return undefined;
    const [wanted, got] = [expected, actual].map((image) => readBits(image, at, bytes) & mask);
    if (wanted === got || (what in registers && quirks.agree?.(wanted, got))) return undefined;
    return `${what} is ${got.toString(16)} on the machine, but ${wanted.toString(16)} by run`;
  };
  const defs = row.names.slice(0, row.defCount);
  const skipped = [...(quirks.unchecked ?? []), ...(quirks.holdsLabel ?? [])].map((name) => registers[name]);
  const ofRegisters = Object.entries(registers).map(([name, reg]) => {
    const def = defs.find((each) => registers[each] === reg);
    const { at, bytes } = placeOf(probe, target, vscale, reg, def ? (row.operands[def] as RegisterSpec) : undefined);
    return skipped.includes(reg) ? undefined : compare(name, at, bytes);
  });
  const writesFlags = row.flags === 'writes' || row.flags === 'both';
  return [
    compare('whether it jumps', layout.jumped, 1),
    compare(
      'the flags',
      layout.flags,
      4,
      BigInt((adapter.flagBits & (writesFlags ? (quirks.definedFlags ?? -1) : -1)) >>> 0),
    ),
    ...ofRegisters,
    // The test keeps a thread's control block in that memory.
    row.effect && !quirks.isThreadLocal && compare('memory', layout.memory, layout.bytes - layout.memory),
  ].find(Boolean);
}

function describeSample(probe: Probe, sample: Buffer, target: Target, vscale: number): string {
  const operands = Object.entries(probe.registers).map(([name, reg]) => {
    const { at, bytes } = placeOf(probe, target, vscale, reg);
    return `${name}=${readBits(sample, at, bytes).toString(16)}`;
  });
  const memory = probe.row.effect ? ` memory=${readBits(sample, layout.target, 32).toString(16)}` : '';
  return `${operands.join(' ')} flags=${sample.readUInt32LE(layout.flags).toString(16)}${memory} vscale=${vscale}`;
}

/** The first trial that ends the program, found by halving. */
function firstFatal(trials: readonly Trial[], launch: Launch): Trial {
  if (trials.length === 1) return trials[0];
  const half = trials.slice(0, trials.length >> 1);
  return firstFatal(launch(encode(half)).status === 0 ? trials.slice(half.length) : half, launch);
}

type RowFilter = (row: Row, index: number) => boolean;

function checkRows(target: Target, adapter: Adapter, isUsual: RowFilter): string[] {
  const random = new Random(1);
  const styles = makeStyles(random);
  const { vscales = target.scalable ? [1, 2, 4] : [1] } = adapter;
  const { ROWS } = process.env;
  const rows = target.rows().filter(ROWS ? ({ asm }) => new RegExp(ROWS).test(asm) : isUsual);
  const probes: Probe[] = [];
  const trials: Trial[] = [];
  const traps: Trial[] = [];
  const faults = new Map<object, string>();
  const blame = (probe: Probe, fault: string): void => {
    if (!faults.has(probe.row)) faults.set(probe.row, `${spell(probe, target, 'label').join('; ')}: ${fault}`);
  };

  for (const row of rows) {
    const own = probesFor(row, adapter, random).map((probe) => probes.push(probe) - 1);
    const all = Array.from({ length: Math.max(ROUNDS * styles.length, 2 * own.length) }, (_, count): Trial => {
      const probe = own[count % own.length];
      const sample = makeSample(probes[probe], adapter, styles[count % styles.length], styles[0], random);
      return { probe, sample, expected: vscales.map((vscale) => simulate(probes[probe], sample, target, vscale)) };
    });
    const defined = all.filter(({ expected }) => !expected.includes(undefined));
    trials.push(...defined);
    if (defined.length === 0 && row.control === 'exit') traps.push(all[0]);
    else if (defined.length < 3) blame(probes[own[0]], 'it is not covered, because `run` traps on nearly every sample');
  }

  const program = programFor(probes, target, adapter);
  if (hasGnuAssembler(target.name)) assembleWithGnu(target.name, program);
  const objects = [assemble(target.name, program), compileC(target.name, new URL('driver.c', import.meta.url))];
  withProgram(target.name, objects, [`--section-start=.arena=${ARENA.toString(16)}`], (launches) => {
    for (const trial of traps) {
      if (launches[0](encode([trial])).status === 0)
        blame(probes[trial.probe], '`run` traps, but the machine does not');
    }
    for (const [way, launch] of launches.slice(0, vscales.length).entries()) {
      const { status, stdout } = launch(encode(trials));
      const report = ({ probe, sample }: Trial, fault: string) =>
        blame(probes[probe], `${fault}, given ${describeSample(probes[probe], sample, target, vscales[way])}`);
      if (status !== 0) {
        report(firstFatal(trials, launch), `it ends the program with ${status}`);
        break;
      }
      let end = 0;
      for (const trial of trials) {
        end += HEADER_BYTES + trial.sample.length;
        const actual = stdout.subarray(end - trial.sample.length, end);
        const fault = difference(
          probes[trial.probe],
          target,
          adapter,
          vscales[way],
          trial.expected[way] as Buffer,
          actual,
        );
        if (fault) report(trial, fault);
      }
    }
  });
  return [...faults.values()];
}

/** `ROWS=regex` tests just the rows whose `asm` matches, and `ROUNDS=N` takes N times the samples. */
export function testRows(target: Target, adapter: Adapter, isUsual: RowFilter = () => true): void {
  it.runIf(canRun(target.name))(`every row of ${target.name} does what the machine does`, () => {
    expect(checkRows(target, adapter, isUsual)).toEqual([]);
  });
}
