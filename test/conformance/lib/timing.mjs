// Times the compiler's build of each kernel beside LLVM's.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mapInParallel, mustRun } from '../../harness/process.mjs';
import { BASELINE_PREFIX } from './calls.mjs';
import { withPrefixedSymbols } from './ir.mjs';
import { driverObjects, linkCommand } from './reference.mjs';
import { codegenFlags, isWasm } from './targets.mjs';

/** @typedef {import('./check.mjs').Subject} Subject */
/** @typedef {{ subject: Subject, name: string, directory: string, baseline: string }} TimedKernel */

const TIMED_WHEN_NATIVE = ['x86_64-avx2', 'x86_64-avx512'];
const TIMING_RUNS = 3;

export const isTimed = (/** @type {import('./targets.mjs').Target} */ target) =>
  isWasm(target) || (TIMED_WHEN_NATIVE.includes(target.name) && target.machines[0]?.launcher.length === 0);

/** Makes two objects whose symbols do not clash. Both start on a page, so that equal code gets equal alignment. */
async function elfObjects(/** @type {TimedKernel} */ { subject: { file }, directory: cwd, baseline }) {
  const renames = file.kernels.map(({ name }) => `--redefine-sym=${name}=${BASELINE_PREFIX}${name}`);
  const align = '--set-section-alignment=.text=4096';
  await mustRun(['llvm-objcopy-22', align, ...renames, join(baseline, 'output.o'), 'baseline.o'], { cwd });
  await mustRun(['llvm-objcopy-22', '--wildcard', `--keep-global-symbol=${BASELINE_PREFIX}*`, 'baseline.o'], { cwd });
  await mustRun(['llvm-objcopy-22', align, 'output.o', 'product.o'], { cwd });
  return ['product.o', 'baseline.o'];
}

/** llvm-objcopy cannot rename WebAssembly symbols, so they are renamed in the IR. */
async function wasmObjects(/** @type {TimedKernel} */ { subject: { target }, directory: cwd, baseline }) {
  const ir = await readFile(join(baseline, 'output.ll'), 'utf8');
  await writeFile(join(cwd, 'baseline.ll'), withPrefixedSymbols(ir, BASELINE_PREFIX));
  await mustRun(['llc-22', ...codegenFlags(target), '-O2', '-filetype=obj', 'baseline.ll', '-o', 'baseline.o'], {
    cwd,
  });
  return ['output.o', 'baseline.o'];
}

/** Links both builds into one program, so that they can take turns on the same data. */
async function linkTimingProgram(/** @type {TimedKernel} */ program) {
  const { file, target } = program.subject;
  const builds = await (isWasm(target) ? wasmObjects : elfObjects)(program);
  await mustRun(linkCommand(target, [...builds, ...(await driverObjects(file, target))], 'timing'), {
    cwd: program.directory,
  });
}

/**
 * Time per call. Nothing else runs meanwhile, and each kernel is revisited in several runs.
 * @param {TimedKernel[]} programs
 * @param {import('./options.mjs').Options} options
 */
export async function timeKernels(programs, options) {
  await mapInParallel(
    [...new Map(programs.map((program) => [program.directory, program])).values()],
    options.jobs,
    linkTimingProgram,
  );
  const rows = programs.map(({ subject, name }) => ({
    kernel: `${subject.file.name}/${name}`,
    product: Infinity,
    llvm: Infinity,
  }));
  for (let round = 0; round < TIMING_RUNS; round++) {
    for (const [index, { subject, name, directory }] of programs.entries()) {
      const command = [...subject.target.machines[0].launcher, './timing', 'time', options.dataset, name];
      const [product, llvm, repeats] = (await mustRun(command, { cwd: directory })).split(' ').map(Number);
      rows[index].product = Math.min(rows[index].product, product / repeats);
      rows[index].llvm = Math.min(rows[index].llvm, llvm / repeats);
    }
  }
  return rows;
}
