#!/usr/bin/env node
// Judges a compiler on ordinary C, C++ and Rust, beside LLVM 22; see README.md.
import { mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HarnessError, mapInParallel, mustRun, run } from '../harness/process.mjs';
import { compile, prepare, rustcVersion } from './lib/build.mjs';
import { isVectorised } from './lib/ir.mjs';
import { parseOptions, USAGE } from './lib/options.mjs';
import { printReport, summarise } from './lib/report.mjs';

/** @typedef {import('./lib/options.mjs').Kernel} Kernel */
/** @typedef {import('./lib/report.mjs').Verdict} Verdict */
/** @typedef {{ kernel: Kernel, verdict: Verdict, own: string, peer: string }} Trial The last two are directories. */

const TURNS = 15;

// Both sides run under one name: a longer path would shift the stack and heap, and so the data's alignment.
const PROGRAM = './program';
const inside = (/** @type {string} */ cwd) => ({ cwd, timeoutSeconds: 20 });

/**
 * Builds one kernel with both compilers and compares what the two programs print.
 * @param {Kernel} kernel
 * @param {{ compiler: string[], noTime?: boolean }} options
 * @param {string} workspace
 * @returns {Promise<Trial>}
 */
async function check(kernel, { compiler, noTime }, workspace) {
  const { name, id } = kernel;
  const timed = kernel.timed && !noTime;
  const vectorisedIn = async (/** @type {string} */ directory) =>
    timed && isVectorised(await readFile(join(directory, 'output.ll'), 'utf8'), name);

  const peer = await prepare(kernel);
  const expected = await mustRun([PROGRAM, name], inside(peer));
  const own = join(workspace, id);
  await mkdir(own, { recursive: true });
  const refusal = await compile({ ...kernel, timed }, compiler, join(peer, 'input.ll'), own);

  let message = refusal;
  if (!refusal) {
    const { problem, stdout } = await run([PROGRAM, name], inside(own));
    if (problem) message = `the program ${problem}`;
    else if (stdout !== expected) message = `printed ${JSON.stringify(stdout)}, not ${JSON.stringify(expected)}`;
  }
  const verdict = {
    name: id,
    timed,
    compiled: !refusal,
    right: !message,
    message,
    vectorised: !message && (await vectorisedIn(own)),
    peerVectorised: await vectorisedIn(peer),
    nanoseconds: null,
    peerNanoseconds: null,
    ratio: null,
  };
  return { kernel, verdict, own, peer };
}

/** One turn for each of the two programs. The best time of each so far counts. */
async function takeTurn(/** @type {Trial} */ { kernel, verdict, own, peer }) {
  const command = [PROGRAM, '--time', kernel.name];
  const best = (/** @type {number | null} */ soFar, /** @type {string} */ line) =>
    Math.min(soFar ?? Infinity, Number(line.split(' ')[1]));
  const { problem, stdout } = await run(command, inside(own));
  if (problem) {
    const message = `while timed, the program ${problem}`;
    Object.assign(verdict, { right: false, vectorised: false, ratio: null, message });
    return;
  }
  verdict.nanoseconds = best(verdict.nanoseconds, stdout);
  verdict.peerNanoseconds = best(verdict.peerNanoseconds, await mustRun(command, inside(peer)));
  verdict.ratio = verdict.nanoseconds / verdict.peerNanoseconds;
}

async function main() {
  const options = parseOptions(process.argv.slice(2));
  if (!options) {
    console.log(USAGE);
    return;
  }
  const workspace = await mkdtemp(join(tmpdir(), 'lanewise-idiomatic-'));
  try {
    const trials = await mapInParallel(options.kernels, options.jobs, (kernel) => check(kernel, options, workspace));
    // After the builds, and with each kernel's turns spread out, so that one busy spell cannot spoil them all.
    for (let turn = 0; turn < TURNS; turn++)
      for (const trial of trials) if (trial.verdict.timed && trial.verdict.right) await takeTurn(trial);

    const rustc = options.kernels.some(({ program }) => program.language === 'rs') ? await rustcVersion() : null;
    const summary = summarise(
      trials.map(({ verdict }) => verdict),
      rustc,
    );
    if (options.json) console.log(JSON.stringify(summary, null, 2));
    else printReport(summary);
    if (summary.right < summary.total) process.exitCode = 1;
  } finally {
    if (options.keep) console.error(`The builds are in ${workspace}`);
    else await rm(workspace, { recursive: true });
  }
}

main().catch((error) => {
  console.error(error instanceof HarnessError ? `judge: ${error.message}` : error);
  process.exit(2);
});
