/** Gzipped sizes of the built site. */
import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { LICENCES_FILE } from '../../build/licences';

function gzipped(paths: readonly string[]): number {
  return paths.reduce((sum, path) => sum + gzipSync(readFileSync(`dist/${path}`)).length, 0);
}

/** The page and what it names, which is all that the frame and the example's result need. */
export function firstViewBytes(): number {
  return gzipped(['index.html', ...(readFileSync('dist/index.html', 'utf8').match(/assets\/[^"]+/g) ?? [])]);
}

/** All that a visitor can come to load. The page neither fetches nor caches the licences. */
export function siteBytes(): number {
  const paths = readdirSync('dist', { recursive: true, encoding: 'utf8' });
  return gzipped(paths.filter((path) => path.includes('.') && path !== LICENCES_FILE));
}
