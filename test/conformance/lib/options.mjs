// The command line.
import { existsSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { findCompiler } from '../../harness/compiler.mjs';
import { HarnessError } from '../../harness/process.mjs';
import { readKernelFiles } from './kernels.mjs';
import { C_FORM, DEFAULT_TARGETS, FORMS, STAGES, TARGETS } from './targets.mjs';

const KERNELS = fileURLToPath(new URL('../kernels', import.meta.url));
const SUITES = fileURLToPath(new URL('../suites', import.meta.url));

const namesOf = (/** @type {{ name: string }[]} */ items) => items.map(({ name }) => name);

export const USAGE = `usage: conform.mjs [options]

  --target T,...    by default ${namesOf(DEFAULT_TARGETS).join(', ')};
                    also ${namesOf(TARGETS.filter((target) => !DEFAULT_TARGETS.includes(target))).join(', ')}, or all
  --form F,...      by default ${Object.keys(FORMS).join(', ')}; also ${C_FORM}
  --stage S,...     ${STAGES.join(', ')}
  --only REGEX      kernels whose FILE/NAME matches
  --kernels DIR     another directory of kernel files
  --suite NAME      short for --kernels with suites/NAME beside conform.mjs
  --compiler CMD    shell command to test instead of bin.lanewise in ./package.json
  --passes LIST     handed to the compiler
  --disable LIST    handed to the compiler
  --dataset N       other test data (default 1)
  --jobs N          processes at a time (default: one per core)
  --timeout S       seconds for one run of the compiler (default 30)
  --keep            keep the build directories of passing kernels too
  --json            print the result as JSON

  --measure         compare the compiler's output with LLVM 22's
  --census          list the opcodes, intrinsics and types in the input IR
  --check-kernels   run the kernels themselves under UndefinedBehaviorSanitizer`;

/**
 * @typedef {object} Options
 * @property {'help' | 'conform' | 'measure' | 'census' | 'check-kernels'} mode
 * @property {import('./kernels.mjs').Selected[]} selection
 * @property {import('./targets.mjs').Target[]} targets
 * @property {string[]} forms
 * @property {import('./targets.mjs').Stage[]} stages
 * @property {string[]} compiler
 * @property {string | undefined} passes
 * @property {string | undefined} disable
 * @property {string} dataset
 * @property {number} jobs
 * @property {number} timeoutSeconds
 * @property {boolean} keep
 * @property {boolean} json
 */

/**
 * @template {string} T
 * @param {string} option
 * @param {string[] | undefined} given
 * @param {T[]} known
 */
function choose(option, given, known) {
  const names = given?.flatMap((list) => list.split(',')) ?? known;
  const unknown = names.find((name) => !known.some((candidate) => candidate === name));
  if (unknown !== undefined) throw new HarnessError(`unknown ${option} '${unknown}'; choose from ${known.join(', ')}`);
  return known.filter((name) => names.includes(name));
}

function chooseTargets(/** @type {string[] | undefined} */ given) {
  if (!given) return DEFAULT_TARGETS;
  const names = choose('target', given, [...namesOf(TARGETS), 'all']);
  return TARGETS.filter(({ name }) => names.includes(name) || names.includes('all'));
}

function kernelDirectory(/** @type {{ kernels?: string, suite?: string }} */ { kernels, suite }) {
  if (suite === undefined) return kernels ?? KERNELS;
  if (kernels !== undefined) throw new HarnessError('give --suite or --kernels, not both');
  const suites = existsSync(SUITES) ? readdirSync(SUITES) : [];
  if (!suites.includes(suite))
    throw new HarnessError(`unknown suite '${suite}'; ${SUITES} has ${suites.join(', ') || 'none'}`);
  return join(SUITES, suite);
}

function positive(/** @type {string} */ option, /** @type {string} */ text) {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new HarnessError(`--${option} needs a whole number from 1 to 999999`);
  return Number(text);
}

function selectKernels(/** @type {string} */ directory, /** @type {RegExp} */ only) {
  const selection = readKernelFiles(directory)
    .map((file) => ({
      file,
      kernels: file.kernels.map(({ name }) => name).filter((name) => only.test(`${file.name}/${name}`)),
    }))
    .filter(({ kernels }) => kernels.length > 0);
  if (selection.length === 0) throw new HarnessError(`no kernel in ${directory} matches ${only}`);
  return selection;
}

/** @returns {Options} */
export function parseOptions(/** @type {string[]} */ args) {
  const text = /** @type {const} */ ({ type: 'string' });
  const list = /** @type {const} */ ({ type: 'string', multiple: true });
  const flag = /** @type {const} */ ({ type: 'boolean' });
  try {
    const { values } = parseArgs({
      args,
      options: {
        target: list,
        form: list,
        stage: list,
        only: text,
        kernels: text,
        suite: text,
        compiler: text,
        passes: text,
        disable: text,
        dataset: text,
        jobs: text,
        timeout: text,
        keep: flag,
        json: flag,
        measure: flag,
        census: flag,
        'check-kernels': flag,
        help: flag,
      },
    });
    const mode =
      /** @type {const} */ (['help', 'measure', 'census', 'check-kernels']).find((name) => values[name]) ?? 'conform';
    return {
      mode,
      selection: selectKernels(kernelDirectory(values), new RegExp(values.only ?? '')),
      targets: chooseTargets(values.target),
      forms: choose('form', values.form ?? Object.keys(FORMS), [
        ...Object.keys(FORMS),
        ...(mode === 'conform' ? [C_FORM] : []),
      ]),
      stages: choose('stage', values.stage, STAGES),
      compiler: mode === 'conform' || mode === 'measure' ? findCompiler(values.compiler) : [],
      passes: values.passes,
      disable: values.disable,
      dataset: String(positive('dataset', values.dataset ?? '1')),
      jobs: positive('jobs', values.jobs ?? String(availableParallelism())),
      timeoutSeconds: positive('timeout', values.timeout ?? '30'),
      keep: values.keep ?? false,
      json: values.json ?? false,
    };
  } catch (error) {
    throw new HarnessError(/** @type {Error} */ (error).message);
  }
}

/** The --passes and --disable arguments for the compiler, with `alsoDisable` added. */
export function passFlags(/** @type {Options} */ { passes, disable }, /** @type {string[]} */ ...alsoDisable) {
  const disabled = [disable, ...alsoDisable].filter(Boolean).join(',');
  return [...(passes ? ['--passes', passes] : []), ...(disabled ? ['--disable', disabled] : [])];
}
