// Everything that clang builds: the input IR, the driver, and the reference results.
import { readdirSync, readFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cached, contentHash } from '../../harness/cache.mjs';
import { HarnessError, mustRun, run } from '../../harness/process.mjs';
import { generateCalls } from './calls.mjs';
import { FORMS, isWasm } from './targets.mjs';

/** @typedef {import('./kernels.mjs').KernelFile} KernelFile */
/** @typedef {import('./targets.mjs').Target} Target */

export const INCLUDE = fileURLToPath(new URL('../include', import.meta.url));
const RUNTIME = fileURLToPath(new URL('../runtime', import.meta.url));

const SUPPORT_FLAGS = ['-O2', '-ffreestanding', '-fno-math-errno', '-fno-strict-aliasing', `-I${RUNTIME}`, '-c'];
const DRIVER_FLAGS = [...SUPPORT_FLAGS, '-fno-vectorize', '-fno-slp-vectorize'];

/** @type {Partial<Record<Target['architecture'], string[]>>} */
const EXTRA_SOURCES = {
  riscv64: ['riscv64-detours.c'],
  arm: ['arithmetic.c'],
  i386: ['arithmetic.c'],
  wasm32: ['arithmetic.c'],
};

const ELF_LINKER = ['ld.lld-22', '-static'];
// A call with the wrong signature is only a warning. A stack that comes first traps when it overflows.
const WASM_LINKER = ['wasm-ld-22', '--entry=driver_main', '--fatal-warnings', '--stack-first', '-zstack-size=8388608'];

/** @type {Promise<string> | undefined} */
let fingerprint;

/**
 * Like `cached`, for work that also depends on the LLVM version and on the harness's own C.
 * @type {typeof cached}
 */
export async function cachedBuild(key, build) {
  fingerprint ??= mustRun(['clang-22', '--version']).then((version) => {
    const paths = [INCLUDE, RUNTIME].flatMap((directory) =>
      readdirSync(directory).map((name) => join(directory, name)),
    );
    return contentHash([version, [...paths, fileURLToPath(import.meta.url)].map((path) => readFileSync(path, 'utf8'))]);
  });
  return cached([await fingerprint, ...key], build);
}

function clang(/** @type {Target} */ target) {
  return [
    'clang-22',
    `--target=${target.triple}`,
    ...target.clangFlags,
    '-ffp-contract=off',
    '-nostdlibinc',
    `-I${INCLUDE}`,
  ];
}

/**
 * Compiles one C text and returns the path of the output.
 * @param {Target} target
 * @param {{ name: string, source: string }} file
 * @param {string[]} flags
 * @param {string} extension
 */
async function compile(target, { name, source }, flags, extension) {
  const output = `${name}.${extension}`;
  const directory = await cachedBuild([target, name, source, flags], async (cwd) => {
    await writeFile(join(cwd, `${name}.c`), source);
    await mustRun([...clang(target), ...flags, '-fdebug-compilation-dir=.', `${name}.c`, '-o', output], { cwd });
  });
  return join(directory, output);
}

/** The IR of a kernel file in one of the input forms. */
export async function inputIr(
  /** @type {KernelFile} */ file,
  /** @type {Target} */ target,
  /** @type {string} */ form,
) {
  return readFile(await compile(target, file, [...FORMS[form], '-S', '-emit-llvm'], 'll'), 'utf8');
}

/** A kernel file compiled by clang -O0. */
export function referenceObject(
  /** @type {KernelFile} */ file,
  /** @type {Target} */ target,
  /** @type {string[]} */ flags = [],
) {
  return compile(target, file, ['-O0', '-c', ...flags], 'o');
}

/** The objects that turn an object of kernels into a test program. */
export async function driverObjects(/** @type {KernelFile} */ file, /** @type {Target} */ target) {
  const sources = ['support.c', `${target.architecture}.S`, ...(EXTRA_SOURCES[target.architecture] ?? [])];
  const runtime = await cachedBuild(['runtime', target], async (cwd) => {
    await mustRun([...clang(target), ...DRIVER_FLAGS, join(RUNTIME, 'driver.c')], { cwd });
    await mustRun([...clang(target), ...SUPPORT_FLAGS, ...sources.map((name) => join(RUNTIME, name))], { cwd });
  });
  const calls = await compile(target, { name: 'calls', source: generateCalls(file) }, DRIVER_FLAGS, 'o');
  return [calls, ...['driver.c', ...sources].map((name) => join(runtime, name.replace(/\.\w$/, '.o')))];
}

export function linkCommand(
  /** @type {Target} */ target,
  /** @type {string[]} */ objects,
  /** @type {string} */ output,
) {
  return [...(isWasm(target) ? WASM_LINKER : ELF_LINKER), '--threads=1', ...objects, '-o', output];
}

/**
 * Splits a test program's output into each kernel's complete lines.
 * @returns {Map<string, string[]>}
 */
export function linesByKernel(/** @type {string} */ output) {
  const kernels = new Map();
  for (const line of output.split('\n').slice(0, -1)) {
    const name = line.slice(0, line.indexOf(' '));
    if (!kernels.has(name)) kernels.set(name, []);
    kernels.get(name).push(line);
  }
  return kernels;
}

/**
 * @typedef {object} Reference
 * @property {string} program
 * @property {Map<string, string[]>} lines What each kernel's calls have to print.
 */

/** @returns {Promise<Reference>} */
export async function reference(
  /** @type {KernelFile} */ file,
  /** @type {Target} */ target,
  /** @type {string} */ dataset,
) {
  const objects = [await referenceObject(file, target), ...(await driverObjects(file, target))];
  const directory = await cachedBuild(['reference', objects, dataset], async (cwd) => {
    await mustRun(linkCommand(target, objects, 'reference'), { cwd });
    const command = [...target.machines[0].launcher, './reference', 'run', dataset];
    const { problem, stdout, stderr } = await run(command, { cwd });
    const fault = /^.* !.*$/m.exec(stdout)?.[0];
    if (problem || fault) {
      const last = stdout.trimEnd().split('\n').at(-1);
      const reason = fault ?? `it ${problem} after '${last}'\n${stderr}`.trim();
      throw new HarnessError(`the reference build of ${file.name}.c for ${target.name} is faulty: ${reason}`);
    }
    await writeFile(join(cwd, 'expected.txt'), stdout);
  });
  return {
    program: join(directory, 'reference'),
    lines: linesByKernel(await readFile(join(directory, 'expected.txt'), 'utf8')),
  };
}
