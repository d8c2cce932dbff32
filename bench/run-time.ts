import { execFileSync } from 'node:child_process';
import { CONFORMANCE } from './inputs';
import type { Row } from './rows';

interface Measured {
  readonly vectorised: { readonly kernels: readonly { kernel: string; llvm: boolean }[] };
  readonly runTime: {
    readonly geometricMeanWhereLlvmVectorises: number;
    readonly kernels: readonly { kernel: string; ratio: number }[];
  };
}

export function* runTimeRows(): Generator<Row> {
  const args = [`${CONFORMANCE}/conform.mjs`, '--measure', '--json', '--target', 'x86_64-avx2'];
  const { vectorised, runTime }: Measured = JSON.parse(execFileSync('node', args, { encoding: 'utf8' })).targets[0];
  const byLlvm = new Set(vectorised.kernels.filter(({ llvm }) => llvm).map(({ kernel }) => kernel));
  const worst = runTime.kernels
    .filter(({ kernel }) => byLlvm.has(kernel))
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
