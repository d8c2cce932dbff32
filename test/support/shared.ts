/** The public test files that sit beside the checkout, in ../shared. Without them, tests say what they skip. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../../../shared', import.meta.url));

export function sharedPath(path: string): string | undefined {
  const full = join(root, path);
  if (existsSync(full)) return full;
  console.warn(`Skipping the tests that need ../shared/${path}, which is not there.`);
  return undefined;
}

export function readShared(path: string): string | undefined {
  const full = sharedPath(path);
  return full && readFileSync(full, 'utf8');
}

export interface IrFile {
  /** Relative to the directory that was listed. */
  readonly name: string;
  readonly path: string;
  readonly text: string;
}

/** Every `.ll` file under a directory, at any depth. */
export function irFilesIn(directory: string): IrFile[] {
  return readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ll'))
    .sort()
    .map((name) => ({ name, path: join(directory, name), text: readFileSync(join(directory, name), 'utf8') }));
}

/** For instance `sharedIrFiles('corpus/polly')`. Empty if the directory is not there. */
export function sharedIrFiles(directory: string): IrFile[] {
  const full = sharedPath(directory);
  return full ? irFilesIn(full) : [];
}
