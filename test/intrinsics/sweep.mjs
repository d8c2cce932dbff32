#!/usr/bin/env node
// Tells how much of the SIMD headers a compiler gets right; see README.md.
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { HarnessError } from '../harness/process.mjs';
import { judge } from './lib/judge.mjs';
import { parseOptions, USAGE } from './lib/options.mjs';
import { catalogue, foreignReference, reference, titleOf } from './lib/reference.mjs';
import { report } from './lib/report.mjs';

/** @typedef {ReturnType<typeof parseOptions>} Options */

async function listLeftOut(/** @type {Options} */ { targets, only }) {
  for (const target of targets)
    for (const [name, reason] of Object.entries((await catalogue(target)).leftOut))
      if (only.test(name)) console.log(`${target.name} ${name}: ${reason}`);
}

async function sweep(/** @type {Options} */ { targets, hosts, only, sample, compiler, keep, json }) {
  const log = json ? console.error : console.log;
  const selection = [];
  for (const target of targets)
    if ((await catalogue(target)).wrappers.some(({ label }) => only.test(label))) selection.push(target);
  if (selection.length === 0) throw new HarnessError(`no intrinsic matches ${only}`);

  const workspace = await mkdtemp(join(tmpdir(), 'lanewise-sweep-'));
  /** @type {Record<string, import('./lib/report.mjs').Summary>} */
  const summaries = {};
  for (const target of selection) {
    const native = await reference(target, sample);
    for (const host of hosts ?? [target]) {
      const expected = host === target ? native : await foreignReference(native, host);
      const selected = [...expected.intrinsics].filter(([label]) => only.test(label));
      const tests = [...new Set(selected.flatMap(([, some]) => some))];
      const results = await judge(tests, { reference: expected, compiler, workspace }, availableParallelism());
      const intrinsics = selected.map(([label, some]) => ({
        label,
        builds: some.flatMap((test) => results.get(test) ?? []),
      }));
      summaries[titleOf(expected)] = await report(intrinsics, expected, log);
    }
  }

  const all = Object.values(summaries);
  if (keep) log(`files: ${workspace}`);
  else if (all.every(({ wrong }) => wrong.length === 0)) await rm(workspace, { recursive: true });
  const passed = all.reduce((sum, { right }) => sum + right, 0);
  const failed = all.reduce((sum, { total, right }) => sum + total - right, 0);
  log(`${passed} passed, ${failed} failed`);
  if (json) console.log(JSON.stringify({ targets: summaries }, null, 2));
  if (failed > 0) process.exitCode = 1;
}

async function main() {
  const options = parseOptions(process.argv.slice(2));
  if (options.mode === 'help') console.log(USAGE);
  else await (options.mode === 'left-out' ? listLeftOut : sweep)(options);
}

main().catch((error) => {
  console.error(error instanceof HarnessError ? `sweep: ${error.message}` : error);
  process.exit(2);
});
