/** Random loops for the vectoriser's techniques. They must do what their `clang -O0` build does, and touch no other page. */
import { readFileSync } from 'node:fs';
import type { Settings } from '../../src/compiler/pipeline/results';
import { runHosted } from '../../test/support/hosted';
import { Random } from '../../test/support/random';
import { machines, runTool } from '../../test/support/toolchain';
import { type Judgement, judgeIr, UNOPTIMISED_FORMS } from '../from-clang';
import type { Observer } from '../judge';
import { randomSettings } from '../settings';
import { generateKernels } from './generate';

const driver = readFileSync(new URL('driver.c', import.meta.url), 'utf8');

const FORMS = [...UNOPTIMISED_FORMS, ['-O2', '-fno-vectorize', '-fno-slp-vectorize', '-fno-unroll-loops']];
const TRAPPING = ['-O0', '-fsanitize=undefined', '-fsanitize-trap=undefined'];

export function judgeHardLoops(seed: number, target: string, observer?: Observer, chosen?: Settings): Judgement {
  const random = new Random(seed);
  const { source, table } = generateKernels(seed);
  const irOf = (prefix: string, flags: readonly string[]): string => {
    const common = [
      `--target=${machines[target].triple}`,
      `-DNAME(n)=${prefix}##n`,
      '-w',
      '-fPIC',
      '-ffp-contract=off',
    ];
    return String(runTool('clang-22', [...common, ...flags, '-xc', '-S', '-emit-llvm', '-o', '-', '-'], source));
  };
  const ir = irOf('kernel', [...random.pick(FORMS), '-fapprox-func', '-fno-math-errno']);
  // Forced lanes reach the plans that would lose on price.
  const forced = { 'vectorize.lanes': random.pick([2, 4, 8, 16]), 'vectorize.unroll': random.int(0, 3) };
  const settings = random.weighted([
    [3, {}],
    [3, { options: forced }],
    [1, randomSettings(random)],
  ]);
  const run = (assembly: string): Judgement['verdict'] => {
    const files = { 'driver.c': driver + table, 'reference.ll': irOf('reference', TRAPPING), 'ours.s': assembly };
    const { status, stdout } = runHosted(target, 'llvm', { files, flags: ['-lm'] });
    return status === 0 ? undefined : { kind: 'wrong', message: String(stdout) || `it ends with ${status}` };
  };
  return judgeIr(ir, { ...(chosen ?? settings), target }, run, observer);
}
