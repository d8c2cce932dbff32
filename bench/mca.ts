import { runMca } from '../scripts/timings/mca';

const [FEW, MANY] = [50, 150];

/** What llvm-mca takes for a trip of each loop, once it is under way. Like ours, this leaves out what a call does. */
export function mcaCycles(triple: string, cpu: string, loops: readonly string[]): number[] {
  const comment = triple.startsWith('aarch64') ? '//' : '#';
  const input = loops
    .map((loop) => `${comment} LLVM-MCA-BEGIN\n${loop.replace(/^\S+:\n/, '')}\n${comment} LLVM-MCA-END\n`)
    .join('');
  const flags = [
    `-mtriple=${triple}`,
    `-mcpu=${cpu}`,
    '-call-latency=1',
    '-instruction-info=0',
    '-resource-pressure=0',
  ];
  flags.push('-skip-unsupported-instructions=lack-sched');
  const [few, many] = [FEW, MANY].map((iterations) => {
    const { stdout } = runMca([...flags, `-iterations=${iterations}`], input);
    return Array.from(stdout.matchAll(/^Total Cycles: +(\d+)/gm), ([, total]) => Number(total));
  });
  return many.map((total, index) => (total - few[index]) / (MANY - FEW));
}
