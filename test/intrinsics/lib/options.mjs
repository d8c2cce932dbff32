import { parseArgs } from 'node:util';
import { findCompiler } from '../../harness/compiler.mjs';
import { HarnessError } from '../../harness/process.mjs';
import { DEFAULT_TARGETS, TARGETS } from './targets.mjs';

const NAMES = TARGETS.map(({ name }) => name).join(', ');

export const USAGE = `usage: sweep.mjs [options]

  --target T,...    ${NAMES}
                    (default: all but the last)
  --only REGEX      intrinsics whose name matches; on POWER it includes the parameter types
  --on T,...        compile each target's intrinsics for these targets instead, and expect the same results
  --sample N        only N intrinsics of each target, drawn by --seed (default 1)
  --compiler CMD    shell command to test instead of bin.lanewise in ./package.json
  --keep            keep the build directories even if nothing is wrong
  --json            print the result as JSON
  --left-out        list the intrinsics that are not swept, and why`;

function findTarget(/** @type {string} */ name) {
  const target = TARGETS.find((candidate) => candidate.name === name);
  if (!target) throw new Error(`unknown target '${name}'; choose from ${NAMES}`);
  return target;
}

const findTargets = (/** @type {string[] | undefined} */ lists) =>
  lists && [...new Set(lists.flatMap((list) => list.split(',')).map(findTarget))];

function wholeNumber(/** @type {string} */ text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`'${text}' is not a positive whole number`);
  return Number(text);
}

export function parseOptions(/** @type {string[]} */ args) {
  const text = /** @type {const} */ ({ type: 'string' });
  const flag = /** @type {const} */ ({ type: 'boolean' });
  try {
    const { values } = parseArgs({
      args,
      options: {
        target: { ...text, multiple: true },
        on: { ...text, multiple: true },
        only: text,
        sample: text,
        seed: text,
        compiler: text,
        keep: flag,
        json: flag,
        'left-out': flag,
        help: flag,
      },
    });
    const mode = /** @type {const} */ (['help', 'left-out']).find((name) => values[name]) ?? 'sweep';
    return {
      mode,
      targets: findTargets(values.target) ?? DEFAULT_TARGETS,
      hosts: findTargets(values.on),
      sample: values.sample ? { count: wholeNumber(values.sample), seed: wholeNumber(values.seed ?? '1') } : undefined,
      only: new RegExp(values.only ?? ''),
      compiler: mode === 'sweep' ? findCompiler(values.compiler) : [],
      keep: values.keep ?? false,
      json: values.json ?? false,
    };
  } catch (error) {
    throw new HarnessError(/** @type {Error} */ (error).message);
  }
}
