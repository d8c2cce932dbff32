/** Loop nests over large arrays on `x86_64-avx2`, beside clang, Polly and GCC. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './inputs';
import type { Row } from './rows';

const TARGET = 'x86_64-avx2';
const SOURCE = 'bench/nests/kernels.c';
const SIDES = (process.env.SIDES ?? '200,500,1000').split(',');
/** No compiler may fuse a multiplication and an addition, so all must give the same bits. */
const EXACT = '-ffp-contract=off';
const PEERS: Readonly<Record<string, readonly string[]>> = {
  'clang-22 -O3': ['clang-22', '-O3'],
  'clang-22 -O3 -mllvm -polly': ['clang-22', '-O3', '-mllvm', '-polly'],
  'gcc -O3': ['gcc', '-O3'],
};

const run = ([command, ...args]: readonly string[]): string => execFileSync(command, args, { encoding: 'utf8' });
const geometricMean = (ratios: readonly number[]): number =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

function time(assembly: string): { name: string; seconds: number; hash: string }[] {
  const names = [...readFileSync(SOURCE, 'utf8').matchAll(/^KERNEL\((\w+)\)/gm)].map(([, name]) => `X(${name})`);
  const program = join(scratch, 'nests');
  run(['clang-22', '-O2', `-DKERNELS=${names.join(' ')}`, 'bench/nests/driver.c', assembly, '-o', program]);
  const lines = run([program, ...SIDES])
    .trim()
    .split('\n');
  return lines
    .map((line) => line.split(' '))
    .map(([name, seconds, hash]) => ({ name, seconds: Number(seconds), hash }));
}

export function* nestRows(): Generator<Row> {
  const assembly = join(scratch, 'nests.s');
  for (const qualifier of ['restrict', '']) {
    run([
      'node',
      'lib/cli.js',
      'asm',
      SOURCE,
      '--target',
      TARGET,
      '--cflags',
      `-DR=${qualifier} ${EXACT}`,
      '-o',
      assembly,
    ]);
    const ours = time(assembly);
    for (const [peer, command] of Object.entries(PEERS)) {
      run([...command, '-march=x86-64-v3', EXACT, `-DR=${qualifier}`, '-S', SOURCE, '-o', assembly]);
      const theirs = time(assembly);
      const differing = ours.find(({ hash }, index) => hash !== theirs[index].hash);
      if (differing) throw new Error(`${differing.name} gives other results than with ${peer}`);
      const ratios = ours.map(({ seconds }, index) => seconds / theirs[index].seconds);
      const [mean, worst] = [geometricMean(ratios), Math.max(...ratios)];
      const limit = peer === 'clang-22 -O3' ? 0.5 : 1;
      yield {
        work: `Nests on sides of ${SIDES.join(', ')}, ${qualifier ? 'with' : 'without'} \`restrict\`, beside \`${peer}\``,
        ours: `${mean.toFixed(2)} (worst ${worst.toFixed(2)}, \`${ours[ratios.indexOf(worst)].name}\`)`,
        peer: '1',
        target: String(limit),
        holds: mean <= limit,
      };
    }
  }
}
