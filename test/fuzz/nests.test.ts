import { expect, it } from 'vitest';
import { describe as describeFailure } from '../../fuzz/campaign';
import { generate } from '../../fuzz/generate';
import { judge } from '../../fuzz/judge';
import { renderModule } from '../../fuzz/program';
import { compile } from '../../src';
import { canRun } from '../support/toolchain';

const TARGET = 'x86_64-avx2';
const PREPARE = [
  'mem2reg',
  'early-cse',
  'simplify',
  'simplify-cfg',
  'loop-rotate',
  'jump-thread',
  'propagate',
  'resimplify',
];
const FIRST = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 4);

/** Each pass is forced, so that only soundness decides. */
const forced = [
  ['loop-interchange', 'interchanged', { always: true }],
  ['loop-tile', 'tiled', { size: 3 }],
  ['unroll-and-jam', 'jammed', { count: 3 }],
  ['split-borders', 'split', {}],
  ['loop-fuse', 'fused', { always: true }],
  ['outer-vectorize', 'vectorised', { lanes: 4, unroll: 1 }],
  ['outer-vectorize', 'divergent', { lanes: 4, unroll: 2 }],
  ['outer-vectorize', 'transposed', { lanes: 8, unroll: 1 }],
  ['outer-vectorize', 'kept-in-register', { lanes: 2, unroll: 3 }],
];

it.runIf(canRun(TARGET)).each(forced)('%s keeps the results of random nests that it has %s', (pass, code, own) => {
  const options = Object.fromEntries(Object.entries(own).map(([name, value]) => [`${pass}.${name}`, value]));
  const settings = { passes: [...PREPARE, pass], options };
  const found = [];
  for (let seed = FIRST; found.length < COUNT && seed < FIRST + 300 * COUNT; seed++) {
    const program = generate(seed, ['grids']);
    const { remarks } = compile(renderModule([program]), { ...settings, emit: 'ir', target: TARGET }).report;
    if (remarks.some((remark) => remark.code === code))
      found.push({ seed, trial: { program, target: TARGET, settings } });
  }
  expect(found).toHaveLength(COUNT);
  const verdicts = judge(found.map(({ trial }) => trial));
  const failures = found.flatMap((each, index) =>
    verdicts[index] ? [describeFailure({ ...each, fault: verdicts[index] })] : [],
  );
  expect(failures).toEqual([]);
});
