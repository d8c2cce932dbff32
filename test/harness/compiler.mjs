// The compiler under test.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { HarnessError } from './process.mjs';

/** The shell command of `--compiler`, or else `bin.lanewise` of ./package.json. */
export function findCompiler(/** @type {string | undefined} */ override) {
  if (override) return ['sh', '-c', `${override} "$@"`, 'compiler'];
  const script = existsSync('package.json') && JSON.parse(readFileSync('package.json', 'utf8')).bin?.lanewise;
  if (!script)
    throw new HarnessError('no bin.lanewise in ./package.json; run from the project root or give --compiler');
  if (!existsSync(script))
    throw new HarnessError(`bin.lanewise is ${script}, which does not exist; build the project first`);
  return [process.execPath, resolve(script)];
}
