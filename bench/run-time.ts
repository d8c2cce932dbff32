import { execFileSync } from 'node:child_process';
import { compile } from '../src';
import { CONFORMANCE, linkedKernels } from './inputs';
import type { Row } from './rows';

interface Measured {
  readonly vectorised: Readonly<Record<'onlyProduct' | 'onlyLlvm', readonly string[]>>;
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
  // The harness lists only the kernels on which the two compilers differ.
  const { remarks } = compile(linkedKernels(), { emit: 'ir', target: TARGET }).report;
  const byUs = new Set(remarks.filter(({ code }) => code === 'vectorised').map((remark) => remark.function));
  const isByLlvm = (kernel: string) =>
    vectorised.onlyLlvm.includes(kernel) ||
    (byUs.has(kernel.split('/')[1]) && !vectorised.onlyProduct.includes(kernel));
  const worst = runTime.kernels.filter(({ kernel }) => isByLlvm(kernel)).reduce((a, b) => (b.ratio > a.ratio ? b : a));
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
