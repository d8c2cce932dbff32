import { existsSync, readFileSync } from 'node:fs';
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cached } from '../../harness/cache.mjs';
import { HarnessError, mustRun, run } from '../../harness/process.mjs';
import { ROOT } from './options.mjs';

/** @typedef {import('./options.mjs').Kernel} Kernel */
/** @typedef {import('./options.mjs').Program} Program */

const words = (/** @type {string} */ text) => text.split(' ');

const DEBIAN_RUSTC = '/usr/bin/rustc';
const RUSTC = process.env.RUSTC ?? (existsSync(DEBIAN_RUSTC) ? DEBIAN_RUSTC : 'rustc');
const RUST = [RUSTC, ...words('--edition=2021 -C codegen-units=1 -C target-cpu=x86-64-v3')];
const C = words('clang-22 -std=gnu17 -march=x86-64-v3 -ffp-contract=off');
const CPP = words('clang++-22 -std=gnu++20 -march=x86-64-v3 -ffp-contract=off -Wno-return-type-c-linkage');
const CLANG_IR = words('-O2 -Xclang -disable-llvm-passes -S -emit-llvm');

/** @type {Record<string, string[]>} */
const FRONT_ENDS = {
  c: [...C, ...CLANG_IR],
  cpp: [...CPP, ...CLANG_IR],
  rs: [...RUST, ...words('--crate-type=lib -C opt-level=3 -C no-prepopulate-passes --emit=llvm-ir')],
};

const PEER = join(ROOT, 'llvm-compiler');
const RECIPE = ['lib/build.mjs', 'llvm-compiler', 'driver/driver.h', 'driver/driver.cpp', 'driver/driver.rs'];

/** @type {Map<string, Promise<string>>} */
const versions = new Map();

async function versionOf(/** @type {string} */ tool) {
  if (!versions.has(tool)) versions.set(tool, mustRun([tool, '--version']));
  return (await versions.get(tool)).trim();
}

export const rustcVersion = () => versionOf(RUSTC);

/**
 * A directory that `build` fills once for these files and tools, and that later runs reuse.
 * @param {string} label
 * @param {{ language: string, files: string[] }} inputs
 * @param {(directory: string) => Promise<unknown>} build
 */
async function cachedFor(label, { language, files }, build) {
  const tools = [await versionOf('clang-22'), language === 'rs' && (await rustcVersion())];
  const texts = [...RECIPE.map((name) => join(ROOT, name)), ...files].map((file) => readFileSync(file, 'utf8'));
  return cached([label, tools, texts], build);
}

/** The code that all drivers of a language share. Rust's archive holds its standard library too. */
async function driverLibrary(/** @type {Program} */ { language }) {
  if (language === 'rs') {
    const command = [...RUST, '-O', '--crate-type=rlib,staticlib', join(ROOT, 'driver/driver.rs')];
    const directory = await cachedFor('driver-rs', { language, files: [] }, (cwd) => mustRun(command, { cwd }));
    return join(directory, 'libdriver.a');
  }
  const command = [...CPP, '-O1', '-c', join(ROOT, 'driver/driver.cpp')];
  return join(await cachedFor('driver-cpp', { language, files: [] }, (cwd) => mustRun(command, { cwd })), 'driver.o');
}

/** A directory with the whole program's IR, `module.ll`, and its driver, `main.o`. */
function frontEnd(/** @type {Program} */ program) {
  return cachedFor('module', program, async (cwd) => {
    const rlib = join(dirname(await driverLibrary(program)), 'libdriver.rlib');
    const native =
      program.language === 'rs'
        ? [...RUST, ...words('-C opt-level=1 --crate-type=lib --crate-name=main --emit=obj'), `--extern=driver=${rlib}`]
        : [...CPP, '-O1', '-c', '-I', join(ROOT, 'driver')];
    await mustRun([...FRONT_ENDS[program.language], program.source, '-o', 'module.ll'], { cwd });
    await mustRun([...native, program.driver, '-o', 'main.o'], { cwd });
  });
}

const otherKernels = (/** @type {Kernel} */ { name, program }) => program.kernelNames.filter((other) => other !== name);

/**
 * Compiles `input` into `directory`, as `program` and, for a timed kernel, `output.ll`.
 * @param {Kernel} kernel
 * @param {string[]} compiler
 * @param {string} input
 * @param {string} directory
 * @returns {Promise<string>} The first error, or nothing on success.
 */
export async function compile(kernel, compiler, input, directory) {
  const path = (/** @type {string} */ name) => join(directory, name);
  const stage = (/** @type {string} */ name, /** @type {string} */ output) =>
    compiler.concat(name, path('input.ll'), '--target', 'x86_64-avx2', '-o', path(output));
  if (input !== path('input.ll')) await copyFile(input, path('input.ll'));

  const link = [
    ...words('clang++-22 -fuse-ld=lld -pthread -Wl,--gc-sections,--strip-debug'),
    // The kernel comes first, so that its copy of a template wins over the driver's.
    path('output.s'),
    join(await frontEnd(kernel.program), 'main.o'),
    await driverLibrary(kernel.program),
    // The driver names the file's other kernels, but is not asked to call them.
    ...otherKernels(kernel).map((other) => `-Wl,--defsym=${other}=main`),
    '-o',
    path('program'),
  ];
  const steps = {
    asm: stage('asm', 'output.s'),
    link,
    ...(kernel.timed && {
      opt: stage('opt', 'printed.ll'),
      'reading the output of opt': ['opt-22', '-S', path('printed.ll'), '-o', path('output.ll')],
    }),
  };
  for (const [step, command] of Object.entries(steps)) {
    const { problem, stderr } = await run(command);
    if (problem) return `${step}: ${/error: (.*)/.exec(stderr)?.[1] ?? `${problem} ${stderr.split('\n')[0]}`.trim()}`;
  }
  return '';
}

/** A directory with `input.ll`, the module cut down to one kernel, and the peer's build of it. */
export function prepare(/** @type {Kernel} */ kernel) {
  return cachedFor(`peer-${kernel.name}`, kernel.program, async (cwd) => {
    const whole = await readFile(join(await frontEnd(kernel.program), 'module.ll'), 'utf8');
    // Only the other kernels become internal: templates keep their linkage, which inliners look at.
    const others = new RegExp(`^define (?:dso_local )?(?=[^@]*@(?:${otherKernels(kernel).join('|')})\\()`, 'gm');
    await writeFile(join(cwd, 'whole.ll'), whole.replace(others, 'define internal '));
    await mustRun(words('opt-22 -passes=globaldce -S whole.ll -o input.ll'), { cwd });
    const error = await compile(kernel, [PEER], join(cwd, 'input.ll'), cwd);
    if (error) throw new HarnessError(`the peer cannot build ${kernel.id}: ${error}`);
  });
}
