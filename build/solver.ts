/** Packs Z3 for the site and the command line alike, and puts it in the site. */
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import sirv from 'sirv';
import type { Plugin } from 'vite';
import { INDEX_FILE } from '../src/clang/files.ts';
import { SOLVER_FOLDER } from '../src/solver/files.ts';
import { cachedFolder, hashOf, pack } from './clang/pack.ts';

const FILES = 'virtual:solver-files';
const fromPackage = (path: string) => readFileSync(resolve('node_modules/z3-solver', path));

/** The folder in the cache that has the `SolverFiles`, with their index. */
export function packedSolver(): string {
  const recipe = hashOf(fromPackage('package.json'), readFileSync(resolve('build/solver.ts')));
  return cachedFolder(`z3-${recipe}`, (folder) => {
    // Its script cannot be bundled, and this makes a module of it.
    const text = `export default function (require, __dirname) {\n${fromPackage('build/z3-built.js')}\nreturn initZ3;\n}\n`;
    const script = `z3-${hashOf(text)}.js`;
    writeFileSync(join(folder, script), text);
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }\n');
    writeFileSync(
      join(folder, INDEX_FILE),
      JSON.stringify({ program: pack(folder, 'program', fromPackage('build/z3-built.wasm')), script }),
    );
    writeFileSync(join(folder, 'licence.txt'), fromPackage('LICENSE.txt'));
  });
}

export function copySolverTo(site: string): void {
  cpSync(packedSolver(), join(site, SOLVER_FOLDER), { recursive: true });
}

export const solver: Plugin = {
  name: 'solver',
  resolveId: (id) => (id === FILES ? `\0${id}` : undefined),
  load: (id) =>
    id === `\0${FILES}` ? `export default ${readFileSync(join(packedSolver(), INDEX_FILE), 'utf8')};` : undefined,
  configureServer(server) {
    server.middlewares.use(`/${SOLVER_FOLDER}`, sirv(packedSolver()));
  },
  writeBundle: ({ dir = 'dist' }) => copySolverTo(dir),
};
