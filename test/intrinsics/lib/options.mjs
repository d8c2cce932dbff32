import { parseArgs } from 'node:util';
import { findCompiler } from '../../harness/compiler.mjs';
import { HarnessError } from '../../harness/process.mjs';
import { DEFAULT_TARGETS, TARGETS } from './targets.mjs';

const NAMES = TARGETS.map(({ name }) => name).join(', ');

export const USAGE = `usage: sweep.mjs [options]

  --target T,...    ${NAMES}
                    (default: all but the last)
  --only REGEX      intrinsics whose name matches; on POWER it includes the parameter types
  --compiler CMD    shell command to test instead of bin.lanewise in ./package.json
  --keep            keep the build directories even if nothing is wrong
  --json            print the result as JSON
  --left-out        list the intrinsics that are not swept, and why`;

function findTarget(/** @type {string} */ name) {
  const target = TARGETS.find((candidate) => candidate.name === name);
  if (!target) throw new Error(`unknown target '${name}'; choose from ${NAMES}`);
  return target;
}

export function parseOptions(/** @type {string[]} */ args) {
  const text = /** @type {const} */ ({ type: 'string' });
  const flag = /** @type {const} */ ({ type: 'boolean' });
  try {
    const { values } = parseArgs({
      args,
      options: {
        target: { ...text, multiple: true },
        only: text,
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
      targets: [...new Set(values.target?.flatMap((list) => list.split(',')).map(findTarget) ?? DEFAULT_TARGETS)],
      only: new RegExp(values.only ?? ''),
      compiler: mode === 'sweep' ? findCompiler(values.compiler) : [],
      keep: values.keep ?? false,
      json: values.json ?? false,
    };
  } catch (error) {
    throw new HarnessError(/** @type {Error} */ (error).message);
  }
}
