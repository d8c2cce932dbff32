/** Makes the two files that are clang, for the site and the command line alike. That takes seconds, so they are cached. */
import { createHash } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { CLANG_FOLDER, type ClangFiles, INDEX_FILE, type PackedFile } from '../../src/clang/files.ts';
import { headersFrom } from './headers.ts';

const PACKAGE = resolve('node_modules/@yowasp/clang');
const RECIPE = resolve('build/clang');
/** clang's package has no copy of it. */
const APACHE_LICENCE = resolve('node_modules/@bjorn3/browser_wasi_shim/LICENSE-APACHE');
export const CACHE = resolve('node_modules/.cache/lanewise');

export function hashOf(...parts: (string | Uint8Array)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('hex')
    .slice(0, 12);
}

/** A host may unpack a file that is called .gz as it serves it. */
export function pack(folder: string, stem: string, content: string | Uint8Array): PackedFile {
  const packed = gzipSync(content);
  const name = `${stem}-${hashOf(packed)}.bin`;
  writeFileSync(join(folder, name), packed);
  return { name, bytes: packed.length };
}

/** The folder in the cache that has them, with their index. */
export function packedClang(): string {
  const recipe = readdirSync(RECIPE, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
  return cachedFolder(`clang-${hashOf(readFileSync(join(PACKAGE, 'package.json')), ...recipe)}`, (draft) => {
    const headers = headersFrom(readFileSync(join(PACKAGE, 'gen/llvm-resources.tar')), join(RECIPE, 'include'));
    const files: ClangFiles = {
      program: pack(draft, 'program', readFileSync(join(PACKAGE, 'gen/llvm.core.wasm'))),
      headers: pack(draft, 'headers', JSON.stringify(headers)),
    };
    writeFileSync(join(draft, INDEX_FILE), JSON.stringify(files));
    writeFileSync(
      join(draft, 'licences.md'),
      readFileSync(join(RECIPE, 'licences.md'), 'utf8') + readFileSync(APACHE_LICENCE, 'utf8'),
    );
  });
}

export function cachedFolder(name: string, fill: (draft: string) => void): string {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(join(CACHE, 'draft-'));
  fill(draft);
  chmodSync(draft, 0o755);
  // Another build may have been quicker.
  if (existsSync(folder)) rmSync(draft, { recursive: true });
  else renameSync(draft, folder);
  return folder;
}

export function copyClangTo(site: string): void {
  cpSync(packedClang(), join(site, CLANG_FOLDER), { recursive: true });
}
