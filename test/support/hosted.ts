/** Programs and shared libraries that use the real C library, built by GNU's assembler and linker or by LLVM's. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { assemble, canRun, hasTools, isWasm, machines, type Outcome, runTool } from './toolchain';

/** Debian's name for the machine, which starts the names of its GNU tools. */
const gnuTriple = (target: string): string => machines[target].triple.replace('-unknown', '').replace('armv7a', 'arm');
const isHost = (target: string): boolean => machines[target].launchers[0].length === 0;

export const hasGnuAssembler = (target: string): boolean => !isWasm(target) && hasTools(`${gnuTriple(target)}-as`);

export function canHost(target: string): boolean {
  return (
    canRun(target) && hasGnuAssembler(target) && (isHost(target) || existsSync(`/usr/${gnuTriple(target)}/lib/libc.so`))
  );
}

export function inFolder<T>(use: (folder: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-test-'));
  try {
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** With no flags, so the text must name its own instruction set. A warning is a refusal too. */
export function assembleWithGnu(target: string, assembly: string): Buffer {
  const { detour = String } = machines[target];
  return inFolder((folder) => {
    runTool(`${gnuTriple(target)}-as`, ['--fatal-warnings', '-o', join(folder, 'out.o')], detour(assembly));
    return readFileSync(join(folder, 'out.o'));
  });
}

export const toolchains = {
  gnu: { assemble: assembleWithGnu, linker: (target: string) => `--ld-path=/usr/bin/${gnuTriple(target)}-ld` },
  llvm: { assemble, linker: () => '-fuse-ld=lld-22' },
};

export interface Build {
  /** By file name: C (`.c`), IR for clang (`.ll`), or assembly (`.s`). */
  readonly files: Readonly<Record<string, string>>;
  readonly flags?: readonly string[];
}

/** Builds and runs a program. `library` becomes `./libown.so`, which it may link with `-lown` or load itself. */
export function runHosted(
  target: string,
  toolchain: keyof typeof toolchains,
  program: Build,
  library?: Build,
): Outcome {
  const { triple, launchers, cpuFlags, clangFlags } = machines[target];
  const tools = toolchains[toolchain];
  const cpu = triple.startsWith('aarch64')
    ? ['-mno-outline-atomics']
    : (clangFlags ?? cpuFlags.map((flag) => flag.replace('-mcpu=x86', '-march=x86')));
  return inFolder((folder) => {
    const link = (output: string, { files, flags = [] }: Build, ...more: string[]) => {
      const inputs = Object.entries(files).map(([name, text]) => {
        const path = join(folder, name.replace(/\.s$/, '.o'));
        writeFileSync(path, name.endsWith('.s') ? tools.assemble(target, text) : text);
        return path;
      });
      const common = [`--target=${triple}`, ...cpu, '-O1', '-w', tools.linker(target), `-L${folder}`];
      runTool('clang-22', [...common, ...inputs, ...more, ...flags, '-o', join(folder, output)]);
    };
    if (library) link('libown.so', library, '-shared', '-fPIC');
    link('program', program, `-Wl,-rpath,${folder}`);
    const [command, ...args] = [...launchers[0], join(folder, 'program')];
    const env = { ...process.env, QEMU_LD_PREFIX: `/usr/${gnuTriple(target)}` };
    const { status, signal, stdout } = spawnSync(command, args, { cwd: folder, env, timeout: 20_000 });
    return { status: status ?? String(signal), stdout };
  });
}
