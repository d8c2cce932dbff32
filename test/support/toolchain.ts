/** Real LLVM and qemu, as judges of our output. A tool's refusal is thrown, with what it said. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

interface Machine {
  readonly triple: string;
  readonly cpuFlags: readonly string[];
  readonly clangFlags?: readonly string[];
  /** Changes assembly so that it steps round the emulator's faults. */
  readonly detour?: (assembly: string) => string;
  /** Each way of running a program: an emulator's command line, or nothing for the host. */
  readonly launchers: readonly (readonly string[])[];
}

const power = (generation: number): Machine => ({
  triple: 'powerpc64le-unknown-linux-gnu',
  cpuFlags: [`-mcpu=pwr${generation}`],
  launchers: [['qemu-ppc64le', '-cpu', `power${generation}`]],
});

const x86 = (cpu: string): Machine => ({
  triple: 'x86_64-unknown-linux-gnu',
  cpuFlags: [`-mcpu=${cpu}`],
  launchers: [process.arch === 'x64' ? [] : ['qemu-x86_64', '-cpu', 'max']],
});

export const machines: Readonly<Record<string, Machine>> = {
  'ppc64le-pwr8': power(8),
  'ppc64le-pwr9': power(9),
  'aarch64-neon': {
    triple: 'aarch64-unknown-linux-gnu',
    cpuFlags: ['-mattr=+v8a,+neon'],
    launchers: [['qemu-aarch64', '-cpu', 'cortex-a57']],
  },
  'aarch64-sve': {
    triple: 'aarch64-unknown-linux-gnu',
    cpuFlags: ['-mattr=+v8.2a,+neon,+sve'],
    launchers: [16, 32, 64].map((bytes) => ['qemu-aarch64', '-cpu', `max,sve-default-vector-length=${bytes}`]),
  },
  'riscv64-v': {
    triple: 'riscv64-unknown-linux-gnu',
    cpuFlags: ['-mattr=+m,+a,+f,+d,+c,+v', '-target-abi=lp64d'],
    clangFlags: ['-march=rv64gc'],
    // qemu 7.2 aborts on these, unless the instruction before used the dynamic rounding mode.
    detour: (assembly) => assembly.replace(/^\s*vf[wn]?cvt\.rtz/gm, 'fcvt.w.s zero, ft0, dyn\n$&'),
    launchers: [128, 256, 512].map((bits) => [
      'qemu-riscv64',
      '-cpu',
      `rv64,v=true,vext_spec=v1.0,rvv_ta_all_1s=true,rvv_ma_all_1s=true,vlen=${bits}`,
    ]),
  },
  'wasm32-simd': {
    triple: 'wasm32-unknown-unknown',
    cpuFlags: ['-mcpu=generic', '-mattr=+simd128'],
    clangFlags: ['-msimd128'],
    launchers: [[process.execPath, fileURLToPath(new URL('run-wasm.mjs', import.meta.url))]],
  },
  'armv7-neon': {
    triple: 'armv7a-unknown-linux-gnueabihf',
    cpuFlags: ['-mcpu=cortex-a15', '-mattr=+neon,+vfp4'],
    clangFlags: ['-mcpu=cortex-a15', '-mfpu=neon-vfpv4', '-marm'],
    launchers: [['qemu-arm', '-cpu', 'cortex-a15']],
  },
  'i686-sse4': {
    triple: 'i686-unknown-linux-gnu',
    cpuFlags: ['-mcpu=nehalem'],
    clangFlags: ['-march=nehalem', '-mfpmath=sse'],
    launchers: [['qemu-i386', '-cpu', 'Nehalem,check=off']],
  },
  'x86_64-sse4': x86('x86-64-v2'),
  'x86_64-avx2': x86('x86-64-v3'),
  'x86_64-avx512': x86('x86-64-v4'),
};

/** Some test programs are written for addresses of 64 bits. */
export const is32Bit = (target: string): boolean => /^(wasm32|armv7|i686)/.test(target);

export const isWasm = (target: string): boolean => target.startsWith('wasm');

/** When LLVM crashes, looking up the symbols of its stack trace would take seconds. */
const env = { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1' };
const limits = { maxBuffer: 1 << 28, timeout: 60_000, env };

export function runTool(command: string, args: readonly string[], input?: string): Buffer {
  const { status, stdout, stderr, error } = spawnSync(command, args, { input, ...limits });
  if (status !== 0) throw new Error(`${command}: ${stderr?.toString().slice(0, 2000) || error?.message}`);
  return stdout;
}

const toolsFound = new Map<string, boolean>();

/** Whether all these programs are installed. Says so, once, of one that is not. */
export function hasTools(...commands: string[]): boolean {
  return commands.every((command) => {
    if (!toolsFound.has(command)) {
      toolsFound.set(command, !spawnSync(command, ['--version']).error);
      if (!toolsFound.get(command)) console.warn(`Skipping the tests that need ${command}, which is not installed.`);
    }
    return toolsFound.get(command);
  });
}

/** qemu 7.2 has no AVX-512, so only a host that has it can run such code. */
const hasAvx512 = existsSync('/proc/cpuinfo') && /\bavx512vl\b/.test(readFileSync('/proc/cpuinfo', 'utf8'));
if (!hasAvx512) console.warn('Skipping the tests that run AVX-512 code, which this host lacks.');

export function canRun(target: string): boolean {
  return (
    (target !== 'x86_64-avx512' || hasAvx512) &&
    hasTools('llvm-mc-22', 'llc-22', 'clang-22', 'ld.lld-22', ...machines[target].launchers[0].slice(0, 1))
  );
}

/** Throws unless LLVM takes the text as valid IR. */
export function checkIr(ir: string): void {
  runTool('llvm-as-22', ['--disable-output'], ir);
}

/** Assembly to an object file. */
export function assemble(target: string, assembly: string): Buffer {
  const { triple, cpuFlags, detour = String } = machines[target];
  return runTool('llvm-mc-22', [`-triple=${triple}`, ...cpuFlags, '-filetype=obj'], detour(assembly));
}

/** IR to an object file, by LLVM. */
export function compileWithLlvm(target: string, ir: string, level = '-O0'): Buffer {
  const { triple, cpuFlags, detour } = machines[target];
  const flags = [`-mtriple=${triple}`, ...cpuFlags, level, `-relocation-model=${isWasm(target) ? 'static' : 'pic'}`];
  return detour
    ? assemble(target, String(runTool('llc-22', flags, ir)))
    : runTool('llc-22', [...flags, '-filetype=obj'], ir);
}

/** The line of IR that gives the target's layout. */
export function dataLayoutOf(target: string): string {
  const ir = runTool(
    'clang-22',
    [`--target=${machines[target].triple}`, '-xc', '-', '-S', '-emit-llvm', '-o', '-'],
    '',
  );
  return String(/^target datalayout.*/m.exec(String(ir)));
}

const compiledC = new Map<string, Buffer>();

/** A freestanding C file to an object file. */
export function compileC(target: string, source: URL): Buffer {
  const { triple, clangFlags = [] } = machines[target];
  const flags = [
    `--target=${triple}`,
    ...clangFlags,
    '-O1',
    '-ffreestanding',
    '-fno-strict-aliasing',
    '-c',
    fileURLToPath(source),
  ];
  const object = compiledC.get(String(flags)) ?? runTool('clang-22', [...flags, '-o', '-']);
  compiledC.set(String(flags), object);
  return object;
}

export interface Outcome {
  /** The low byte of what `main` returned, or the signal that ended it. */
  readonly status: number | string;
  readonly stdout: Buffer;
}

/** Runs a program in one of the target's ways. */
export type Launch = (input?: Buffer) => Outcome;

/** A machine with words of 32 bits divides and converts wider ones in libgcc. */
function supportLibraries(target: string): string[] {
  const triple = machines[target].triple.replace('-unknown', '').replace('armv7a', 'arm');
  return /^(i686|arm)-/.test(triple) ? [`/usr/lib/gcc-cross/${triple}/12/libgcc.a`] : [];
}

/** Links objects, of which one defines `main`, into a program that lasts while `use` runs. */
export function withProgram<T>(
  target: string,
  objects: readonly Buffer[],
  linkFlags: readonly string[],
  use: (launches: readonly Launch[]) => T,
): T {
  const directory = mkdtempSync(join(tmpdir(), 'lanewise-test-'));
  try {
    const paths = objects.concat(compileC(target, new URL('runtime.c', import.meta.url))).map((object, index) => {
      const path = join(directory, `${index}.o`);
      writeFileSync(path, object);
      return path;
    });
    const program = join(directory, 'program');
    const [linker, ...own] = isWasm(target)
      ? ['wasm-ld-22', '--fatal-warnings', '--stack-first', '-zstack-size=8388608']
      : ['ld.lld-22', '-static'];
    runTool(linker, [...own, '--gc-sections', ...linkFlags, '-o', program, ...paths, ...supportLibraries(target)]);
    const launches = machines[target].launchers.map(
      (launcher): Launch =>
        (input) => {
          const [command, ...args] = [...launcher, program];
          const { status, signal, stdout } = spawnSync(command, args, { cwd: directory, input, ...limits });
          return { status: status ?? String(signal), stdout };
        },
    );
    return use(launches);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** Links objects, and runs the program in each of the target's ways until one fails. */
export function linkAndRun(target: string, objects: readonly Buffer[]): Outcome {
  return withProgram(target, objects, [], ([first, ...others]) =>
    others.reduce((outcome, launch) => (outcome.status === 0 ? launch() : outcome), first()),
  );
}

/** The exit status of assembly that defines `main`. */
export function runAssembly(target: string, assembly: string): Outcome['status'] {
  // The name by which LLVM's code for WebAssembly calls a `main` without parameters.
  const named = isWasm(target) ? assembly.replace(/\bmain\b/g, '__original_main') : assembly;
  return linkAndRun(target, [assemble(target, named)]).status;
}
