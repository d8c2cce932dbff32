/** Dumps and remarks, made by the real tools. */
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inFolder } from './hosted';

export const loopsInC = readFileSync(new URL('../dumps/loops.c', import.meta.url), 'utf8');

const known = new Map();

/** What a tool writes to standard output and to standard error. `command` is split at its spaces. */
export function outputsOf(command: string, input: string): { stdout: string; stderr: string } {
  const run = () =>
    inFolder((folder) => {
      // LLVM writes a dump a few bytes at a time, which is slow through a pipe.
      const [tool, ...args] = command.split(' ');
      const log = openSync(join(folder, 'log'), 'w');
      const { status, stdout } = spawnSync(tool, args, { input, encoding: 'utf8', stdio: ['pipe', 'pipe', log] });
      closeSync(log);
      const stderr = readFileSync(join(folder, 'log'), 'utf8');
      if (status !== 0) throw new Error(`${command}: ${stderr.slice(-500)}`);
      return { stdout, stderr };
    });
  if (!known.has(command + input)) known.set(command + input, run());
  return known.get(command + input);
}

export const CLANG = 'clang-22 --target=x86_64-linux-gnu -march=x86-64-v3 -O2 -x c - -S -o -';

/** With `-emit-llvm` among the flags, there are no machine passes. */
export const clangSays = (flags: string, source = loopsInC): string => outputsOf(`${CLANG} ${flags}`, source).stderr;

export function clangRecords(source = loopsInC): string {
  const flags = '-fsave-optimization-record -foptimization-record-file=- -o /dev/null';
  return outputsOf(`${CLANG} ${flags}`, source).stdout;
}
