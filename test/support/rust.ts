import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assemblyOf } from './against-clang';
import { inFolder } from './hosted';
import { assemble, hasTools, runTool } from './toolchain';

export const canRunRust = () => process.arch === 'x64' && hasTools('rustc', 'llvm-mc-22');

/** What the library's function `run` prints, when Lanewise compiles rustc's IR for it. */
export function outputOfRust(library: URL) {
  return inFolder((folder) => {
    const rustc = (source, ...flags) => runTool('rustc', ['--edition=2021', ...flags, '-'], source);
    const ir = rustc(readFileSync(library, 'utf8'), '--crate-type=lib', '--emit=llvm-ir=-');
    const [object, program] = [join(folder, 'ours.o'), join(folder, 'program')];
    writeFileSync(object, assemble('x86_64-sse4', assemblyOf(ir, { target: 'x86_64-sse4' })));
    const main = 'extern "C" { fn run(); } fn main() { unsafe { run() } }';
    rustc(main, '-Cprefer-dynamic', '-Crpath', `-Clink-arg=${object}`, '-o', program);
    return spawnSync(program, { encoding: 'utf8' }).stdout;
  });
}
