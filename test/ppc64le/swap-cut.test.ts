import { expect, test } from 'vitest';
import { compileFunction } from '../../src/compiler/pipeline/driver';
import { modelsOf } from '../../src/compiler/targets/ppc64le/swaps';
import { findCut } from '../../src/compiler/targets/ppc64le/swaps/placement';
import { randomWeb, webHelpers } from './random-webs';
import { sessionFor, swapSettings, swapsIn, target } from './support';

const MAX_SWITCHES = 11;

/** Calls `visit` with each web, as the pass would find it. */
function forEachModel(source, visit) {
  const session = sessionFor(source);
  const models = [];
  const observe = ({ name, snapshot }) => name === 'machine-optimise' && models.push(...modelsOf(snapshot.fn));
  for (const fn of session.module.definitions())
    compileFunction(fn, session.plan({ target, passes: [] }), 'asm', { observe });
  models.forEach(visit);
}

function cheapestByBruteForce(model, movable) {
  let least = Infinity;
  for (let choice = 0; choice < 2 ** movable.length; choice++) {
    const setting = new Uint8Array(model.switchCosts.length);
    for (const [bit, index] of movable.entries()) setting[index] = (choice >> bit) & 1;
    least = Math.min(least, model.plan(setting).cost);
  }
  return least;
}

const webs = (count, size) =>
  webHelpers + Array.from({ length: count }, (_, seed) => randomWeb(seed, size(seed))).join('');

test('the cut is the true minimum, and is within the odd swaps of it where a cycle is odd', { timeout: 60_000 }, () => {
  const seen = { even: 0, odd: 0, withSwapsLeft: 0 };
  forEachModel(
    webs(300, (seed) => 2 + (seed % 6)),
    (model) => {
      const movable = model.switchCosts.flatMap((cost, index) => (cost === Infinity ? [] : [index]));
      if (movable.length > MAX_SWITCHES) return;
      const { setting, oddUses } = findCut(model);
      const { cost, swaps } = model.plan(setting);
      const slack = oddUses.reduce((sum, { block }) => sum + model.costs.swapIn(block), 0);
      const least = cheapestByBruteForce(model, movable);
      expect(cost).toBeGreaterThanOrEqual(least);
      expect(cost).toBeLessThanOrEqual(least + slack);
      seen[oddUses.length > 0 ? 'odd' : 'even']++;
      if (swaps.length > 0 && oddUses.length === 0) seen.withSwapsLeft++;
    },
  );
  expect(seen.even).toBeGreaterThan(200);
  expect(seen.withSwapsLeft).toBeGreaterThan(50);
  expect(seen.odd).toBeGreaterThan(5);
});

test('what the pass publishes agrees with the code, and with the other mode', { timeout: 60_000 }, () => {
  const session = sessionFor(webs(40, (seed) => 3 + (seed % 10)));
  for (const { name } of session.module.definitions().slice(1)) {
    const published = ['classic', 'placement'].map((mode) => {
      const { result, stages } = session.trace(name, { ...swapSettings[mode], passes: ['swap-removal'] });
      const stage = stages.find((candidate) => candidate.name === 'swap-removal');
      const [{ data }] = stage.insights;
      expect(swapsIn(result.assembly).total, name).toBe(data.after[mode].total);
      const idsInCode = new Set(stage.lines.map(({ id }) => id));

      for (const { nodes, edges, outcomes } of data.webs) {
        const before = new Set(nodes.map(({ id }) => id));
        expect(edges.filter(({ from, to }) => !before.has(from) || !before.has(to))).toEqual([]);
        for (const [which, outcome] of Object.entries(outcomes)) {
          const removed = new Set(outcome.changes.filter(({ fate }) => fate === 'removed').map(({ id }) => id));
          const after = nodes.filter(({ id }) => !removed.has(id)).concat(outcome.inserted);
          const ids = new Set(after.map(({ id }) => id));
          expect(after.filter(({ kind }) => kind === 'swap')).toHaveLength(outcome.after.total);
          expect(outcome.edges.filter(({ from, to }) => !ids.has(from) || !ids.has(to))).toEqual([]);
          expect(outcome.blame.length > 0).toBe(outcome.after.total > 0);
          if (which === mode)
            expect(
              after.filter(({ id }) => !idsInCode.has(id)),
              name,
            ).toEqual([]);
        }
      }
      return data.after;
    });
    expect(published[0]).toEqual(published[1]);
  }
});

test('one web of thousands of loads, stores and extracts is cut within the budget', { timeout: 60_000 }, () => {
  const links = Array.from({ length: 1500 }, (_, index) => {
    const last =
      index % 7 < 3
        ? `store volatile <2 x i64> %s${index + 1}, ptr %p, align 8`
        : `%e${index} = extractelement <2 x i64> %s${index + 1}, i32 1\n store volatile i64 %e${index}, ptr %p`;
    return `%v${index} = load volatile <2 x i64>, ptr %p, align 8\n %s${index + 1} = sub <2 x i64> %v${index}, %s${index}\n ${last}`;
  });
  const source = `define void @chain(ptr %p, <2 x i64> %s0) {\n${links.join('\n')}\n ret void\n}`;
  const { remarks, counters } = sessionFor(source).compile('chain', { target, passes: ['swap-removal'] });
  expect(remarks.map(({ code }) => code)).toEqual(['swaps-reduced']);
  expect(counters['swap-removal'].swapsLeft).toBeLessThan(counters['swap-removal'].swapsBefore / 2);
});
