import { execFileSync } from 'node:child_process';
import { CONFORMANCE } from './inputs';
import type { Row } from './rows';

interface Measured {
  readonly vectorised: Readonly<Record<'onlyProduct' | 'neither', readonly string[]>>;
  readonly runTime: {
    readonly geometricMeanWhereLlvmVectorises: number;
    readonly kernels: readonly { kernel: string; ratio: number }[];
  };
}

const TARGET = 'x86_64-avx2';

export function* runTimeRows(): Generator<Row> {
  const args = [`${CONFORMANCE}/conform.mjs`, '--measure', '--json', '--target', TARGET];
  const { vectorised, runTime }: Measured = JSON.parse(execFileSync('node', args, { encoding: 'utf8' })).targets[
    TARGET
  ];
  // The harness does not list the kernels that LLVM vectorises, so this also counts those that have no scalar loop.
  const leftScalar = vectorised.onlyProduct.concat(vectorised.neither);
  const worst = runTime.kernels
    .filter(({ kernel }) => !leftScalar.includes(kernel))
    .reduce((a, b) => (b.ratio > a.ratio ? b : a));
  const mean = runTime.geometricMeanWhereLlvmVectorises;
  yield {
    work: 'Run time of `x86_64-avx2` code, geometric mean',
    ours: mean.toFixed(2),
    peer: '1',
    target: '1.00',
    holds: mean <= 1,
  };
  yield {
    work: `The same, worst kernel (\`${worst.kernel}\`)`,
    ours: worst.ratio.toFixed(2),
    peer: '1',
    target: '1.5',
    holds: worst.ratio <= 1.5,
  };
}
