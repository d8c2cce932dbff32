// Everything that does not depend on the compiler under test: the IR, the driver, LLVM's results and sizes.
import { readdirSync, readFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachedBuild, linkCommand } from '../../conformance/lib/reference.mjs';
import { codegenFlags } from '../../conformance/lib/targets.mjs';
import { contentHash } from '../../harness/cache.mjs';
import { HarnessError, mustRun } from '../../harness/process.mjs';
import { generateCalls } from './calls.mjs';
import { sourcesOf } from './data.mjs';
import { extract, prototypeOf, splitModule, textOf } from './module.mjs';
import { machineCode, runTests, SLOW } from './program.mjs';
import { clang } from './targets.mjs';
import { generateWrappers, wrapperFile } from './wrappers.mjs';

/** @typedef {import('./module.mjs').Value} Value */
/** @typedef {import('./targets.mjs').Target} Target */
/** @typedef {import('./wrappers.mjs').Wrapper} Wrapper */
/** @typedef {{ count: number, seed: number }} Sample */

/**
 * @typedef {object} Test A function that is compiled and run, on behalf of all wrappers with the same IR and data.
 * @property {number} number
 * @property {string} symbol
 * @property {string} source
 * @property {Value} result
 * @property {Value[]} parameters
 * @property {string[]} sources
 *
 * @typedef {object} Reference
 * @property {Target} target What the compiler is to compile for.
 * @property {Target} home Whose intrinsics these are, and where clang's build runs.
 * @property {import('./module.mjs').Module} module
 * @property {Test[]} tests
 * @property {Map<string, Test[]>} intrinsics
 * @property {string[]} driver The objects that turn an object of wrappers into a program.
 * @property {string} program clang's build.
 * @property {string[]} hashes By test number.
 * @property {Record<string, number>} sizes llc's instruction counts, by symbol.
 */

const local = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const contents = (/** @type {string[]} */ paths) => paths.map((path) => readFileSync(local(path), 'utf8'));

const HARNESS = local('../../conformance');
const DRIVER_FLAGS = [
  ...['-O2', '-fno-math-errno', '-fno-strict-aliasing', '-fno-vectorize', '-fno-slp-vectorize', '-c'],
  ...[local('../runtime'), join(HARNESS, 'runtime'), join(HARNESS, 'include')].map((path) => `-I${path}`),
];

/**
 * Like `cachedBuild`, for work whose outcome is a value.
 * @template T
 * @param {unknown[]} key
 * @param {(directory: string) => Promise<T>} compute
 * @returns {Promise<{ directory: string, value: T }>}
 */
async function cachedValue(key, compute) {
  const directory = await cachedBuild(key, async (cwd) =>
    writeFile(join(cwd, 'value.json'), JSON.stringify(await compute(cwd))),
  );
  return { directory, value: JSON.parse(await readFile(join(directory, 'value.json'), 'utf8')) };
}

/** Compiles one file with clang and returns the path of the output. */
async function compile(
  /** @type {Target} */ target,
  /** @type {string} */ name,
  /** @type {string} */ text,
  /** @type {string[]} */ ...flags
) {
  const directory = await cachedBuild(
    [clang(target), name, text, flags, contents(['../runtime/sweep.h'])],
    async (cwd) => {
      await writeFile(join(cwd, name), text);
      await mustRun([...clang(target), ...flags, name, '-o', 'output'], { cwd, ...SLOW });
    },
  );
  return join(directory, 'output');
}

/** @returns {{ tests: Test[], intrinsics: Map<string, Test[]> }} */
function distinctTests(/** @type {Wrapper[]} */ wrappers, /** @type {Reference['module']} */ module) {
  const [tests, intrinsics] = [new Map(), new Map()];
  for (const wrapper of wrappers) {
    const { symbol, label, source } = wrapper;
    const ir = textOf(module, symbol);
    const { result, parameters } = prototypeOf(module, symbol);
    const sources = sourcesOf(wrapper, parameters, ir);
    const key = `${ir.replace(symbol, '').replace(/, !tbaa !\d+/g, '')}${sources}`;
    if (!tests.has(key)) tests.set(key, { number: tests.size, symbol, source, result, parameters, sources });
    intrinsics.set(label, [...(intrinsics.get(label) ?? []), tests.get(key)]);
  }
  return { tests: [...tests.values()], intrinsics };
}

async function driverObjects(/** @type {Target} */ target, /** @type {ReturnType<typeof generateCalls>} */ calls) {
  const files = [
    local('../runtime/driver.c'),
    ...['support.c', `${target.architecture}.S`].map((name) => join(HARNESS, 'runtime', name)),
  ];
  const runtime = contents(readdirSync(local('../runtime')).map((name) => `../runtime/${name}`));
  const directory = await cachedBuild(['intrinsics driver', target, DRIVER_FLAGS, runtime], (cwd) =>
    mustRun([...clang(target), ...DRIVER_FLAGS, ...files], { cwd }),
  );
  return [
    ...['driver.o', 'support.o', `${target.architecture}.o`].map((name) => join(directory, name)),
    await compile(target, 'table.c', calls.table, ...DRIVER_FLAGS),
    await compile(target, 'callers.ll', calls.callers, '-O1', '-c'),
  ];
}

function llcSizes(/** @type {Target} */ target, /** @type {string} */ ir, /** @type {Test[]} */ tests) {
  return cachedValue(['intrinsics sizes', target, ir], async (cwd) => {
    await writeFile(join(cwd, 'input.ll'), ir);
    await mustRun(['llc-22', ...codegenFlags(target), '-O2', '-filetype=obj', 'input.ll'], { cwd, ...SLOW });
    const code = await machineCode(join(cwd, 'input.o'), target, new Set(tests.map(({ symbol }) => symbol)));
    return Object.fromEntries([...code].map(([symbol, instructions]) => [symbol, instructions.length]));
  });
}

function clangResults(/** @type {Target} */ target, /** @type {string[]} */ objects, /** @type {Test[]} */ tests) {
  return cachedValue(['intrinsics results', target, objects], async (cwd) => {
    await mustRun(linkCommand(target, objects, 'reference'), { cwd });
    const outcomes = await runTests(join(cwd, 'reference'), target);
    const hashes = tests.map(({ number }) => outcomes.get(number) ?? 'did not run');
    const faulty = tests.filter(({ number }) => !/^[0-9a-f]{16}$/.test(hashes[number]));
    const lines = faulty.slice(0, 20).map(({ number, source }) => `\n${source} ${hashes[number]}`);
    if (lines.length > 0) throw new HarnessError(`the reference build for ${target.name} is faulty:${lines.join('')}`);
    return hashes;
  });
}

/** A target's wrappers, and the intrinsics that have none. */
export async function catalogue(/** @type {Target} */ target) {
  const generator = contents(['header.mjs', 'macros.mjs', 'rules.mjs', 'targets.mjs', 'wrappers.mjs']);
  return (await cachedValue(['intrinsics wrappers', target, generator], (cwd) => generateWrappers(target, cwd))).value;
}

/** The wrappers of the intrinsics whose names hash lowest with the seed. */
function drawn(/** @type {Wrapper[]} */ wrappers, /** @type {Sample} */ { count, seed }) {
  const hashes = new Map(wrappers.map(({ label }) => [label, contentHash([seed, label])]));
  const chosen = new Set([...hashes.values()].sort().slice(0, count));
  return wrappers.filter(({ label }) => chosen.has(hashes.get(label) ?? ''));
}

/** @returns {Promise<Reference>} */
export async function reference(/** @type {Target} */ target, /** @type {Sample | undefined} */ sample) {
  const all = (await catalogue(target)).wrappers;
  const wrappers = sample ? drawn(all, sample) : all;
  const whole = await compile(target, 'wrappers.c', wrapperFile(wrappers, target), '-O1', '-w', '-S', '-emit-llvm');
  const module = splitModule(await readFile(whole, 'utf8'));
  const { tests, intrinsics } = distinctTests(wrappers, module);
  const ir = extract(
    module,
    tests.map(({ symbol }) => symbol),
  ).text;
  const [object, driver, sizes] = await Promise.all([
    // The IR has been optimised once already; this is the rest of `clang -O1 -c`.
    compile(target, 'wrappers.ll', ir, '-O1', '-Xclang', '-disable-llvm-passes', '-c'),
    driverObjects(target, generateCalls(tests, module)),
    llcSizes(target, ir, tests),
  ]);
  const results = await clangResults(target, [object, ...driver], tests);
  const program = join(results.directory, 'reference');
  const hashes = results.value;
  return { target, home: target, module, tests, intrinsics, driver, program, hashes, sizes: sizes.value };
}

/** SSE4 has no fused multiply-add, and calls the C library for it. */
const FUSED = `float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
`;

/** The same IR and results, with a driver that runs on another target. @returns {Promise<Reference>} */
export async function foreignReference(/** @type {Reference} */ native, /** @type {Target} */ target) {
  const calls = generateCalls(native.tests, { ...native.module, head: `target triple = "${target.triple}"` });
  const library =
    target.architecture === 'x86_64' ? [await compile(target, 'fma.c', FUSED, ...DRIVER_FLAGS, '-mfma')] : [];
  return { ...native, target, driver: [...(await driverObjects(target, calls)), ...library] };
}

export const titleOf = (/** @type {Reference} */ { home, target }) =>
  home === target ? home.name : `${home.name} on ${target.name}`;
