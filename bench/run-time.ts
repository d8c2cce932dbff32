/** The conformance kernels and suites, beside LLVM's code, on AVX2. */
import { execFileSync } from 'node:child_process';
import { compile } from '../src';
import { CONFORMANCE, linkedKernels } from './inputs';
import { type Row, ratioRow } from './rows';

interface Timed {
  readonly kernel: string;
  readonly ratio: number;
}

interface Measured {
  readonly vectorised: Readonly<
    Record<'onlyProduct' | 'onlyLlvm', readonly string[]> & Record<'candidates' | 'product' | 'llvm', number>
  >;
  readonly runTime: {
    readonly geometricMean: number;
    readonly geometricMeanWhereLlvmVectorises: number;
    readonly kernels: readonly Timed[];
  };
}

const TARGET = 'x86_64-avx2';
const SUITES = [
  { name: 'hard-loops', mean: 0.4, worst: 1.2 },
  { name: 'more-hard-loops', mean: 0.4, worst: 1.2 },
  { name: 'nests', mean: 0.25, worst: 1.1 },
  { name: 'more-nests', mean: 0.25, worst: 1.1 },
];

function measure(...flags: string[]): Measured {
  const args = [`${CONFORMANCE}/conform.mjs`, '--measure', '--json', '--target', TARGET, ...flags];
  return JSON.parse(execFileSync('node', args, { encoding: 'utf8' })).targets[TARGET];
}

function worstRow(kernels: readonly Timed[], limit: number): Row {
  const { kernel, ratio } = kernels.reduce((a, b) => (b.ratio > a.ratio ? b : a));
  return ratioRow(`The same, worst kernel (\`${kernel}\`)`, ratio, limit);
}

export function* runTimeRows(): Generator<Row> {
  const { vectorised, runTime } = measure();
  // The harness lists only the kernels on which the two compilers differ.
  const { remarks } = compile(linkedKernels(), { emit: 'ir', target: TARGET }).report;
  const byUs = new Set(remarks.filter(({ code }) => code === 'vectorised').map((remark) => remark.function));
  const isByLlvm = ({ kernel }: Timed) =>
    vectorised.onlyLlvm.includes(kernel) ||
    (byUs.has(kernel.split('/')[1]) && !vectorised.onlyProduct.includes(kernel));
  yield ratioRow('Kernels that LLVM vectorises, geometric mean', runTime.geometricMeanWhereLlvmVectorises, 1);
  yield worstRow(runTime.kernels.filter(isByLlvm), 1.5);

  for (const { name, mean, worst } of SUITES) {
    const { vectorised, runTime } = measure('--suite', name);
    yield ratioRow(`\`${name}\`, geometric mean`, runTime.geometricMean, mean);
    yield worstRow(runTime.kernels, worst);
    yield {
      work: `The same, vectorised, of ${vectorised.candidates}`,
      ours: `${vectorised.product}`,
      peer: `${vectorised.llvm}`,
    };
  }
}
