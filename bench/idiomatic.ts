/** Ordinary C++ and Rust from unoptimised IR, beside `opt -O3 | llc -O3`, on AVX2. */
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { type Row, ratioRow } from './rows';

interface Summary {
  readonly total: number;
  readonly right: number;
  readonly vectorised: number;
  readonly peerVectorised: number;
  readonly geometricMean: number;
  readonly kernels: readonly { name: string; vectorised: boolean; peerVectorised: boolean; ratio: number | null }[];
}

const JUDGE = fileURLToPath(new URL('../test/idiomatic', import.meta.url));
const [MAX_MEAN, MAX_RATIO] = [0.95, 1.3];

function judge(programs: string): Summary {
  const args = [`${JUDGE}/judge.mjs`, '--json', '--programs', `${JUDGE}/${programs}`];
  // It exits with 1 if a kernel is wrong, which the rows then show.
  return JSON.parse(spawnSync('node', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).stdout);
}

export function* idiomaticRows(): Generator<Row> {
  for (const programs of ['programs', 'more-programs']) {
    const { total, right, vectorised, peerVectorised, geometricMean, kernels } = judge(programs);
    const missed = kernels.filter((kernel) => kernel.peerVectorised && !kernel.vectorised);
    const worst = kernels.reduce((a, b) => ((b.ratio ?? 0) > (a.ratio ?? 0) ? b : a));
    yield {
      work: `Kernels in \`idiomatic/${programs}\` that fail, of ${total}`,
      ours: `${total - right}`,
      target: '0',
      holds: right === total,
    };
    yield { work: 'The same, vectorised', ours: `${vectorised}`, peer: `${peerVectorised}` };
    yield {
      work: 'The same, vectorised only by LLVM',
      ours: `${missed.length}`,
      target: '0',
      holds: missed.length === 0,
    };
    yield ratioRow('The same, run time, geometric mean', geometricMean, MAX_MEAN);
    yield ratioRow(`The same, worst kernel (\`${worst.name}\`)`, worst.ratio ?? Number.NaN, MAX_RATIO);
  }
}
