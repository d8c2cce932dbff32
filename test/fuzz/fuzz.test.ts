import { expect, it } from 'vitest';
import { describe as describeFailure, runSeeds } from '../../fuzz/campaign';
import { judgeCsmith } from '../../fuzz/csmith';
import { generate } from '../../fuzz/generate';
import { judgeHardLoops } from '../../fuzz/hard-loops';
import { type Fault, judge } from '../../fuzz/judge';
import { renderModule } from '../../fuzz/program';
import { shrink } from '../../fuzz/shrink';
import { targets } from '../../src/compiler/targets';
import { canHost } from '../support/hosted';
import { canRun, hasTools } from '../support/toolchain';

const runnable = targets.map(({ name }) => name).filter(canRun);
const hasReference = runnable.includes('x86_64-avx2');

it('makes the same program from the same seed', () => {
  expect(renderModule([generate(7)])).toBe(renderModule([generate(7)]));
  expect(renderModule([generate(7)])).not.toBe(renderModule([generate(8)]));
});

it.runIf(hasReference)('finds no fault in a slice of programs, on any target', () => {
  const { failures, unjudged } = runSeeds(1, 40, { targets: runnable });
  expect(failures.map(describeFailure)).toEqual([]);
  expect(unjudged).toEqual([]);
});

it.runIf(hasReference)('catches a transformation that is wrong on purpose, and shrinks it', () => {
  const settings = {
    passes: ['mem2reg', 'loop-rotate', 'vectorize', 'cse'],
    options: { 'vectorize.ignore-overlap': true },
  };
  const trials = Array.from({ length: 60 }, (_, seed) => ({
    program: generate(seed, ['loops']),
    target: 'x86_64-avx2',
    settings,
  }));
  const verdicts = judge(trials);
  const caught = verdicts.findIndex((verdict) => (verdict as Fault)?.kind === 'wrong');
  expect(caught).not.toBe(-1);

  const small = shrink(trials[caught], verdicts[caught] as Fault);
  expect(judge([small])).toMatchObject([{ kind: 'wrong' }]);
  expect(small.settings.passes).toContain('vectorize');
  expect(small.settings.passes).not.toContain('cse');
  expect(renderModule([small.program]).length).toBeLessThan(renderModule([trials[caught].program]).length);
});

it.runIf(hasTools('csmith')).each(runnable)('gives the checksum of a Csmith program on %s', (target) => {
  const turn = runnable.indexOf(target);
  expect(judgeCsmith(1 + turn, target, turn).verdict).toBeUndefined();
});

it.each(runnable.filter(canHost))('finds no fault in random hard loops on %s', (target) => {
  expect(judgeHardLoops(1 + runnable.indexOf(target), target).verdict).toBeUndefined();
});

it.runIf(canHost('x86_64-avx2'))('catches hard loops that are vectorised in spite of overlap', () => {
  const { verdict } = judgeHardLoops(1, 'x86_64-avx2', undefined, { options: { 'vectorize.ignore-overlap': true } });
  expect(verdict).toMatchObject({ kind: 'wrong', message: expect.stringMatching(/^kernel\d+ /) });
});
