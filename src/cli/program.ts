/**
 * Loads the bundle of `main.ts` as a script, so that V8 can take its bytecode from a cache that the build wrote.
 * Another version of Node ignores the cache, and parses the text.
 */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

import { Script } from 'node:vm';

export const codeCacheIn = (directory: string): string => join(directory, 'main.cache');

export function loadProgram(
  directory: string,
  cachedData?: Buffer,
): { script: Script; exports: typeof import('./main') } {
  const filename = join(directory, 'main.cjs');
  const text = `(function (exports, require, __filename) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(text, { filename, ...(cachedData && { cachedData }) });
  const exports = {} as typeof import('./main');
  script.runInThisContext()(exports, createRequire(filename), filename);
  return { script, exports };
}
