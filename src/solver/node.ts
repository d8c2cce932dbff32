/** Z3 in Node: its files come from the package. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { INDEX_FILE } from '../clang/files';
import type { Solver } from '../compiler/prove/questions';
import type { SolverFiles } from './files';
import { type SolverScript, startSolver } from './z3';

/** The built site sits beside lib/, where this code ends up. */
const inPackage = () => new URL(/* @vite-ignore */ '../dist/z3/', import.meta.url);

export async function readSolver(folder = inPackage()): Promise<Solver> {
  const files: SolverFiles = JSON.parse(await readFile(new URL(INDEX_FILE, folder), 'utf8'));
  const load = createRequire(folder);
  const script: SolverScript = load(`./${files.script}`).default;
  return startSolver(
    script(load, fileURLToPath(folder)),
    new Blob([await readFile(new URL(files.program.name, folder))]),
  );
}
