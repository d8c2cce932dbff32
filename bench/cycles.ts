/** The timing model beside llvm-mca, and beside the clock of this machine. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, cycles, type LoopEstimate } from '../src';
import { VECTORISING_PASSES } from '../src/compiler/pipeline/cycles';
import { listedTarget } from '../src/compiler/targets/list';
import { CONFORMANCE, scratch } from './inputs';
import { type KernelFile, scalarKernels } from './kernel-ir';
import { mcaCycles } from './mca';
import type { Row } from './rows';

/** Each processor, with the newest target that it runs. */
const subjects = [
  ['znver4', 'x86_64-avx2'],
  ['icelake-server', 'x86_64-avx2'],
  ['neoverse-n1', 'aarch64-neon'],
  ['neoverse-v1', 'aarch64-sve'],
  ['pwr8', 'ppc64le-pwr8'],
  ['pwr9', 'ppc64le-pwr9'],
] as const;

const HOST_TARGET = 'x86_64-avx2';
/** What the harness times a kernel on. */
const ELEMENTS = 1000;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function mcaRow(cpu: string, target: string, files: readonly KernelFile[]): Row {
  const loops = files.flatMap(({ ir }) => cycles(ir, { target, cpu }).loops);
  const assemblies = loops.map(({ assembly }) => assembly);
  const errors = mcaCycles(listedTarget(target).triple, cpu, assemblies)
    .map((theirs, index) => Math.abs(loops[index].cycles / theirs - 1))
    .sort((a, b) => a - b);
  const median = errors[errors.length >> 1];
  const close = errors.filter((error) => error <= 0.2).length / errors.length;
  return {
    work: `Cycles of ${loops.length} loops on \`${cpu}\`, beside llvm-mca`,
    ours: `median error ${percent(median)}; ${percent(close)} within 20%`,
    target: '5%; 90% within',
    holds: median <= 0.05 && close >= 0.9,
  };
}

/** The model nearest to this machine, by LLVM's name for it. */
function hostCpu(): string {
  const host = /Host CPU: (\S+)/.exec(execFileSync('llc-22', ['--version'], { encoding: 'utf8' }))?.[1] ?? '';
  return /^znver[345]$/.test(host) ? host : host.startsWith('znver') ? 'znver4' : 'icelake-server';
}

/** Only where one vectorised loop is all that a kernel has does its time speak of that loop. */
function soleGains(loops: readonly LoopEstimate[]): Map<string, number> {
  const gains = new Map<string, number>();
  for (const main of loops) {
    const own = loops.filter((loop) => loop.function === main.function).sort((a, b) => b.elements - a.elements);
    if (!main.gain || main.remainder || own.some((loop) => loop !== main && !loop.remainder)) continue;
    // A call is short enough for the loops that finish the remainder to count.
    let [left, cycles] = [ELEMENTS, 0];
    for (const loop of own) {
      cycles += Math.floor(left / loop.elements) * loop.cycles;
      left %= loop.elements;
    }
    gains.set(main.function, (ELEMENTS * main.gain * main.cycles) / main.elements / cycles);
  }
  return gains;
}

export function hostGains(files: readonly KernelFile[], cpu: string) {
  const target = HOST_TARGET;
  const gains = files.map(({ ir }) => soleGains(cycles(ir, { target, cpu }).loops));
  const builds = files.map(({ folder, name, ir }, index) => ({
    folder: join(CONFORMANCE, folder),
    name,
    kernels: [...gains[index].keys()],
    assemblies: [[], VECTORISING_PASSES].map((disable) => compile(ir, { target, disable }).text),
  }));
  const script = fileURLToPath(new URL('../bench/time-builds.mjs', import.meta.url));
  const timed: { kernel: string; times: [number, number] }[] = JSON.parse(
    execFileSync('node', [script, scratch], { input: JSON.stringify(builds), encoding: 'utf8' }),
  );
  const predicted = new Map(gains.flatMap((each) => [...each]));
  return timed.map(({ kernel, times: [vector, scalar] }) => ({
    kernel,
    predicted: predicted.get(kernel) as number,
    measured: scalar / vector,
  }));
}

function hostRow(files: readonly KernelFile[]): Row {
  const cpu = hostCpu();
  const gains = hostGains(files, cpu);
  const close = gains.filter(({ predicted, measured }) => Math.abs(predicted / measured - 1) <= 1 / 3);
  return {
    work: `Gain of vector over scalar in ${gains.length} kernels, \`${cpu}\` beside the clock`,
    ours: `${percent(close.length / gains.length)} within a third`,
    target: '80% within',
    holds: close.length >= 0.8 * gains.length,
  };
}

export function* cyclesRows(): Generator<Row> {
  const kernels = new Map<string, KernelFile[]>();
  for (const [cpu, target] of subjects) {
    kernels.set(target, kernels.get(target) ?? scalarKernels(target));
    yield mcaRow(cpu, target, kernels.get(target) ?? []);
  }
  yield hostRow(kernels.get(HOST_TARGET) ?? []);
}
