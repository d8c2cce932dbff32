// The command line, and the kernels it selects.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { findCompiler } from '../../harness/compiler.mjs';
import { HarnessError } from '../../harness/process.mjs';

/**
 * @typedef {object} Program
 * @property {string} language `c`, `cpp` or `rs`.
 * @property {string} source
 * @property {string} driver
 * @property {string[]} files Both of those, and `NAME.h` if there is one.
 * @property {string[]} kernelNames
 *
 * @typedef {{ id: string, name: string, timed: boolean, program: Program }} Kernel
 */

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

export const USAGE = `usage: judge.mjs [options]

  --programs DIR    other programs than those beside the judge
  --only REGEX      kernels whose FILE/KERNEL matches
  --compiler CMD    shell command to test instead of bin.lanewise in ./package.json
  --jobs N          builds at a time (default: one per core)
  --no-time         only check the results
  --keep            keep the compiler's input and output
  --json            print the result as JSON`;

const DRIVEN_KERNEL = /^\s*(TIMED|BEHAVIOUR|timed|behaviour)[( ](\w+)/gm;

/** @returns {Kernel[]} */
function readKernels(/** @type {string} */ directory) {
  return readdirSync(directory)
    .sort()
    .flatMap((file) => {
      const [, stem, language] = /^([\w-]+)\.(c|cpp|rs)$/.exec(file) ?? [];
      if (!stem) return [];
      const source = join(directory, file);
      const driver = join(directory, `${stem}.main.${language === 'rs' ? 'rs' : 'cpp'}`);
      const driven = [...readFileSync(driver, 'utf8').matchAll(DRIVEN_KERNEL)];
      if (driven.length === 0) throw new Error(`${driver} drives no kernel`);
      const files = [source, driver, join(directory, `${stem}.h`)].filter(existsSync);
      const program = { language, source, driver, files, kernelNames: driven.map((match) => match[2]) };
      return driven.map(([, kind, name]) => ({ id: `${file}/${name}`, name, timed: /timed/i.test(kind), program }));
    });
}

/** Returns null for `--help`. */
export function parseOptions(/** @type {string[]} */ args) {
  const text = /** @type {const} */ ({ type: 'string' });
  const flag = /** @type {const} */ ({ type: 'boolean' });
  try {
    const { values } = parseArgs({
      args,
      options: {
        programs: text,
        only: text,
        compiler: text,
        jobs: text,
        keep: flag,
        'no-time': flag,
        json: flag,
        help: flag,
      },
    });
    if (values.help) return null;
    const jobs = Number(values.jobs ?? availableParallelism());
    if (!Number.isInteger(jobs) || jobs < 1) throw new Error('--jobs takes a positive whole number');
    const directory = resolve(values.programs ?? join(ROOT, 'programs'));
    const only = new RegExp(values.only ?? '');
    const kernels = readKernels(directory).filter(({ id }) => only.test(id));
    if (kernels.length === 0) throw new Error(`no kernel in ${directory} matches ${only}`);
    return {
      kernels,
      jobs,
      compiler: findCompiler(values.compiler),
      keep: values.keep,
      noTime: values['no-time'],
      json: values.json,
    };
  } catch (error) {
    throw new HarnessError(/** @type {Error} */ (error).message);
  }
}
