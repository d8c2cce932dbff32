/** The gzipped size of the built site's first view. */
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

function gzipped(paths: readonly string[]): number {
  return paths.reduce((sum, path) => sum + gzipSync(readFileSync(`dist/${path}`)).length, 0);
}

/** The page and what it names, which is all that the frame and the example's result need. */
export function firstViewBytes(): number {
  return gzipped(['index.html', ...(readFileSync('dist/index.html', 'utf8').match(/assets\/[^"]+/g) ?? [])]);
}
