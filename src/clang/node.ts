/** clang in Node: its files come from the package, and a source's own headers from the disk. */
import { readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { runInNewContext } from 'node:vm';
import type { Translation } from '../compiler/pipeline/results';
import { TIME_LIMIT_SECONDS, tooSlow } from './diagnostics';
import { type ClangImage, INDEX_FILE, unpackClang } from './files';
import type { Surroundings } from './front-end';

/** The built site sits beside lib/, where this code ends up. */
const inPackage = () => new URL(/* @vite-ignore */ '../dist/clang/', import.meta.url);

export async function readClang(folder = inPackage()): Promise<ClangImage> {
  const files = JSON.parse(await readFile(new URL(INDEX_FILE, folder), 'utf8'));
  return unpackClang(files, async ({ name }) => new Blob([await readFile(new URL(name, folder))]));
}

/** What cannot be read is not there, so a header search goes on to the next folder. */
export const onDisk = (): Surroundings => ({
  directory: process.cwd(),
  read(path) {
    try {
      const found = statSync(path);
      return found.isDirectory() ? 'folder' : found.isFile() ? readFileSync(path) : undefined;
    } catch {
      return undefined;
    }
  },
});

/** Node can interrupt WebAssembly only under a script's timeout. */
export function withinTimeLimit(translate: () => Translation, seconds = TIME_LIMIT_SECONDS): Translation {
  try {
    return runInNewContext('translate()', { translate }, { timeout: seconds * 1000 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return { diagnostics: [tooSlow(seconds)] };
  }
}
