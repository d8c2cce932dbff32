/** The conformance kernels as `clang -O0` IR, cut to size, and the time that LLVM takes on them. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fastest } from './fastest';

export const CONFORMANCE = fileURLToPath(new URL('../test/conformance', import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), 'lanewise-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

const FUNCTION = /^; Function Attrs.*\ndefine dso_local [\s\S]*?^}\n\n/gm;
const lineCount = (text: string): number => text.split('\n').length;

let linked: string | undefined;

/** Without `optnone`, so that the peer optimises them too. */
export function linkedKernels(): string {
  const kernels = join(CONFORMANCE, 'kernels');
  const flags = [
    '--target=powerpc64le-linux-gnu',
    '-mcpu=power8',
    '-O0',
    '-Xclang',
    '-disable-O0-optnone',
    '-ffp-contract=off',
  ];
  const files = readdirSync(kernels)
    .sort()
    .map((name) => {
      const output = join(scratch, `${name}.ll`);
      execFileSync('clang-22', [
        ...flags,
        '-w',
        '-ffreestanding',
        `-I${CONFORMANCE}/include`,
        '-S',
        '-emit-llvm',
        join(kernels, name),
        '-o',
        output,
      ]);
      return output;
    });
  return execFileSync('llvm-link-22', ['-S', ...files], { encoding: 'utf8' });
}

/** A module of about `lines` lines. Kernels are taken at a stride, so that a small one is a fair sample too. */
export function moduleOf(lines: number): string {
  linked ??= linkedKernels();
  const functions = linked.match(FUNCTION) ?? [];
  let text = '';
  for (let taken = 0, size = 0; size < lines; taken++) {
    const next = functions[(taken * 37) % functions.length].replace(/^(define .*?@[\w.]+)\(/m, `$1.${taken}(`);
    text += next;
    size += lineCount(next) - 1;
  }
  // `llvm-extract` drops the helpers, declarations and metadata that these functions do not need.
  const whole = `${linked}\n${text}`;
  const flags = ['-S', '--recursive', String.raw`--rfunc=\.[0-9]+$`, '--rglob=.*'];
  return execFileSync('llvm-extract-22', flags, { input: whole, encoding: 'utf8', maxBuffer: 1 << 28 });
}

let filesWritten = 0;

export function fileOf(source: string): string {
  const path = join(scratch, `${filesWritten++}.ll`);
  writeFileSync(path, source);
  return path;
}

const peerTimes = new Map<string, number>();

/** `opt-22 -O2 | llc-22 -O2`, in milliseconds. */
export function peerTime(source: string): number {
  const command = `opt-22 -O2 ${fileOf(source)} | llc-22 -O2 -o /dev/null`;
  const time = peerTimes.get(source) ?? fastest(3, () => execFileSync('sh', ['-c', command]));
  peerTimes.set(source, time);
  return time;
}
