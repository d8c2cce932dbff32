/** How the library loads clang and Z3 in a browser. */
import { INDEX_FILE, unpackClang } from '../clang/files';
import type { Solver } from '../compiler/prove/questions';
import type { SolverFiles } from '../solver/files';
import { startSolver } from '../solver/z3';
import type { Host } from './compile-source';

/** Only its owner can stop a worker. */
const withoutLimit = <T>(work: () => T): T => work();

async function download(tool: string, url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${tool} could not be loaded: ${url} answered ${response.status}`);
  return response;
}

/** By default, where the package's folder lies beside this module. */
function folderOf(name: string, url: string | URL | undefined): URL {
  const inPackage = `../dist/${name}/`;
  return url ? new URL(String(url).replace(/\/?$/, '/'), location.href) : new URL(inPackage, import.meta.url);
}

export const browserHost: Host = {
  async load(clangUrl) {
    const folder = folderOf('clang', clangUrl);
    const files = await (await download('clang', new URL(INDEX_FILE, folder))).json();
    return unpackClang(files, async ({ name }) => (await download('clang', new URL(name, folder))).blob());
  },
  run: withoutLimit,
  demanglingLimit: withoutLimit,
};

export async function fetchSolver(url: string | URL | undefined): Promise<Solver> {
  const folder = folderOf('z3', url);
  const { script, program }: SolverFiles = await (await download('Z3', new URL(INDEX_FILE, folder))).json();
  const module = await import(/* @vite-ignore */ new URL(script, folder).href);
  return startSolver(module.default(), await (await download('Z3', new URL(program.name, folder))).blob());
}
