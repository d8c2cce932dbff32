/** Writes each architecture's `timings.ts` from llvm-mca's models. Run it after adding or changing a row. */

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import type { Row } from '../../src/compiler/codegen/row';
import type { Target } from '../../src/compiler/codegen/target';
import { type Addressing, digestOf, type TimingTable } from '../../src/compiler/codegen/timing/table';
import { targets } from '../../src/compiler/targets';
import { type Architecture, listedTarget } from '../../src/compiler/targets/list';
import { decode, spellType } from '../../src/compiler/targets/riscv64/rows/settings';
import type { AddressForm } from '../../test/rows/adapter';
import { probesFor, spell } from '../../test/rows/probe';
import { Random } from '../../test/support/random';
import { corrected } from './corrections';
import { askMca, type Figures, type Model } from './mca';
import { widenedToZen5 } from './zen5';

/** Of each, the first that assembles is timed. */
const addressForms: Record<Addressing, readonly AddressForm[]> = {
  plain: [{}, { scale: 1 }, { scale: 2 }, { scale: 4 }, { scale: 8 }, { symbol: true }, { base: true, symbol: true }],
  indexed: [{ scale: 1 }],
  scaled: [{ scale: 2 }, { scale: 4 }, { scale: 8 }, { scale: 16 }],
};

/** So that the assembler reads an extension's rows for a processor that lacks it. */
const extraFlags: Partial<Record<Architecture, string[]>> = { aarch64: ['-mattr=+all'], riscv64: ['-mattr=+v'] };

/** The assembler refuses nearly any instruction after a `movprfx` that was not meant for it. */
const standingAlone = (line: string): string[] => (line.startsWith('movprfx') ? [line, 'brk #0'] : [line]);

/** Ways to write the row, each as its lines. */
function spellingsOf(row: Row, target: Target, addressing: Addressing): string[][] {
  if (addressing !== 'plain' && !row.specs.some(({ role }) => role === 'address')) return [];
  const forms = addressForms[addressing];
  const probes = probesFor(row, { reserved: [], addressForms: () => forms }, new Random(1));
  // llvm-mca defines no labels, so it cannot read a reference to a numbered one.
  const unlabelled = (line: string) =>
    line
      .replace(/^\d+:\s*/, '')
      .replace(/\(\S*1f\+8\)\)/, 'somewhere')
      .replace(/^\.long.*/, '')
      .replace(/ \d[bf]$/, ' somewhere');
  const typical = probes.filter(({ immediates: { t } }) => t !== undefined && decode(t).laneBits === 32);
  const hasSettings = 'needs' in row && row.needs !== undefined;
  return (hasSettings && typical.length > 0 ? typical : probes).slice(0, forms.length).map((probe) => {
    // On RISC-V, what an instruction costs depends on the `vsetvli` before it.
    const settings = hasSettings ? `vsetvli t5, zero, ${spellType(probe.immediates.t ?? 0n)}; ` : '';
    return spell(probe, target, 'somewhere').map((line) => settings + unlabelled(line));
  });
}

/** A row of several lines is timed as one instruction, whose lines each wait for the one before. */
function classText(parts: readonly Figures[]): string {
  const sum = (figure: (part: Figures) => number) => parts.reduce((total, part) => total + figure(part), 0);
  const cyclesOn = new Map<number, number>();
  for (const { ports, cycles } of parts.flatMap(({ demands }) => demands))
    cyclesOn.set(ports, (cyclesOn.get(ports) ?? 0) + cycles);
  return [
    sum(({ microOps }) => microOps),
    sum(({ latency }) => latency),
    sum(({ lateLatency }) => lateLatency),
    ...[...cyclesOn].sort(([a], [b]) => a - b).map((demand) => demand.join(':')),
  ].join(' ');
}

/** `FP0` for `Zn4FP0`, and `p5` for `ICXPort5`. */
const portName = (name: string): string =>
  name.replace(/^(A57Unit|Zn\d|ICX|SiFiveP\d+|[NV]\dUnit|P8_)/, '').replace(/^Port(\d)/, 'p$1');

function tableFor(architecture: Architecture, family: readonly Target[]): TimingTable {
  const rows = new Map(
    family.flatMap((target) => target.rows().flatMap((row) => (row.timedAs ? [] : [[row, target] as const]))),
  );
  const samples = [...rows].flatMap(([row, target]) =>
    (Object.keys(addressForms) as Addressing[]).map((addressing) => ({
      row,
      addressing,
      spellings: spellingsOf(row, target, addressing),
    })),
  );
  const lines = [...new Set(samples.flatMap(({ spellings }) => spellings.flat()))]
    .filter(Boolean)
    .flatMap(standingAlone);
  const [{ triple }] = family;
  const names = [...new Set(family.flatMap(({ processors = [] }) => processors.map(({ name }) => name)))];
  const models = names.map((name) => {
    const model = askMca([`-mtriple=${triple}`, `-mcpu=${name}`, ...(extraFlags[architecture] ?? [])], lines);
    return name === 'znver5' ? widenedToZen5(model) : model;
  });

  const classes = models.map((): string[] => []);
  const classOf = (spellings: readonly string[][], model: Model, column: number): number | '-' => {
    const spelling = spellings.find((each) => !each.some((line) => model.unreadable.has(line))) ?? [];
    const parts = spelling.flatMap((line) => model.figures.get(line) ?? []);
    if (parts.length === 0) return '-';
    const text = classText(parts.map((part) => corrected(names[column], part, model)));
    if (!classes[column].includes(text)) classes[column].push(text);
    return classes[column].indexOf(text);
  };

  const keys = new Map<string, string>();
  for (const { row, addressing, spellings } of samples) {
    const key = models.map((model, column) => classOf(spellings, model, column)).join(' ');
    const isTimed = /\d/.test(key);
    if (addressing !== 'plain' && (!isTimed || key === keys.get(digestOf(row, 'plain')))) continue;
    if (!isTimed && row.asm !== '') console.log(`LLVM has no figures for ${spellings[0].join('; ')}`);
    keys.set(digestOf(row, addressing), key);
  }
  const digests: Record<string, string> = {};
  for (const [digest, key] of keys) digests[key] = (digests[key] ?? '') + digest;
  const processors = models.map(({ width, window, ports, queues }, column) => {
    const counts = Object.fromEntries(ports.map(({ name, count }) => [portName(name), count]));
    return [names[column], { width, window, ports: counts, queues, classes: classes[column] }];
  });
  return { processors: Object.fromEntries(processors), rows: digests };
}

const architectureOf = ({ name }: Target) => listedTarget(name).architecture;
const timed = targets.filter((target) => target.processors && target.rows().some(({ timedAs }) => !timedAs));
const files = [...new Set(timed.map(architectureOf))].map((architecture) => {
  const table = tableFor(
    architecture,
    timed.filter((target) => architectureOf(target) === architecture),
  );
  const file = `src/compiler/targets/${architecture}/timings.ts`;
  writeFileSync(
    file,
    `/** Written by \`npm run timings\` from the scheduling models of LLVM 22. Do not edit. */
import type { TimingTable } from '../../codegen/timing/table';

export const timings: TimingTable = ${JSON.stringify(table)};
`,
  );
  return file;
});
execFileSync('npx', ['biome', 'format', '--write', ...files]);
