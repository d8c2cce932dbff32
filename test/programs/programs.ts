/** Whole programs: libraries that Debian has as headers, each with a driver that checks its results and prints a digest. */
import { fileURLToPath } from 'node:url';
import { machines, runTool } from '../support/toolchain';

export interface Program {
  readonly file: string;
  /** The rounds of work that take about a tenth of a second. */
  readonly rounds: number;
}

export const programs: readonly Program[] = [
  { file: 'interpreter.c', rounds: 30 },
  { file: 'xxhash.c', rounds: 60 },
  { file: 'text.c', rounds: 60 },
  { file: 'truetype.c', rounds: 12 },
  { file: 'vorbis.c', rounds: 15 },
  { file: 'image.c', rounds: 5 },
  { file: 'json.cpp', rounds: 12 },
  { file: 'eigen.cpp', rounds: 500 },
];

export const isCxx = ({ file }: Program): boolean => file.endsWith('.cpp');
export const librariesOf = (program: Program): string[] => (isCxx(program) ? ['-lstdc++', '-lm'] : ['-lm']);
export const pathOf = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

/** What clang gives its own optimiser at `-O2`. The libraries' headers serve every machine. */
export function unoptimisedIr({ file }: Pick<Program, 'file'>, target: string, ...flags: string[]): string {
  const { triple, cpuFlags } = machines[target];
  const cpu = triple.startsWith('aarch64') ? [] : cpuFlags.map((flag) => flag.replace('-mcpu=x86', '-march=x86'));
  const unoptimised = [
    '-O2',
    '-Xclang',
    '-disable-llvm-passes',
    '-S',
    '-emit-llvm',
    '-w',
    '-idirafter',
    '/usr/include',
  ];
  return String(runTool('clang-22', [`--target=${triple}`, ...cpu, ...unoptimised, ...flags, pathOf(file), '-o', '-']));
}
