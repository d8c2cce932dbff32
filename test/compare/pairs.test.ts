import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { comparePair, Pair, proveStages } from '../../src/compiler/compare';
import { Session } from '../../src/compiler/pipeline/session';
import { prove } from '../../src/compiler/prove';
import { compareIn } from '../../src/library/compare-functions';
import { translate } from '../clang/support';
import { increment, load } from '../exec/support';
import { proving, solver } from './support';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');

function sessionOf(text, target = 'x86_64-avx2') {
  const session = new Session();
  session.loadTranslation(translate(text, { target }), { language: 'c', file: 'source.c', text, flags: '' });
  return session;
}

/** Without the tests that come first. */
const bySolver = (pair) => prove(pair, { verdict: 'tested', runs: 1, reason: '' }, solver, proving.seconds);

test.each(readdirSync(new URL('../rewrites', import.meta.url)).filter((name) => name.endsWith('.c')))(
  '%s',
  async (name) => {
    const wanted = name.startsWith('different')
      ? 'different'
      : name.startsWith('same-up-to-bound')
        ? 'bounded'
        : 'proved';
    expect(await compareIn(sessionOf(read(`../rewrites/${name}`)), ['f', 'g'], {}, proving)).toMatchObject({
      verdict: wanted,
    });
  },
);

describe.each([
  ['x86.c', 'x86_64-avx2'],
  ['neon.c', 'aarch64-neon'],
])('the solver alone, on %s', (file, target) => {
  const text = read(file);
  const session = sessionOf(text, target);
  const pairs = [...text.matchAll(/^\/\/ (\w+): (\w+) (\w+)$/gm)].map((match) => match.slice(1));
  // To find a difference in rounding takes the solver seconds, and testing a moment.
  test.each(pairs)('%s: %s %s', async (verdict, f, g) => {
    const pair = new Pair(session.definition(f), session.definition(g), session.plan({ target }).target);
    expect(/^(total|third)$/.test(f) ? await comparePair(pair) : bySolver(pair)).toMatchObject({ verdict });
  });
});

test('the solver does the same work on a question, whatever it was asked before', () => {
  const steps = () => {
    const question = '(declare-const x (_ BitVec 16))(assert (= (bvmul x x) (bvadd x #x4e06)))(check-sat)';
    solver(`(reset)${question}`);
    return solver('(get-info :rlimit)(get-model)');
  };
  const first = steps();
  solver('(reset)(declare-const y (_ BitVec 16))(assert (bvult (bvmul y y y) #x0007))(check-sat)');
  expect(steps()).toBe(first);
});

function pairOf(signature, original, rewrite, preamble = '') {
  const [before, after] = [original, rewrite].map((body) => load(`${preamble}\ndefine ${signature} {\n${body}\n}`));
  return new Pair(before.fn, after.fn, before.plan.target);
}

test.each([
  [
    'a select hides poison, and an `and` does not',
    'i1 @f(i1 %a, i1 %b)',
    '%r = select i1 %a, i1 %b, i1 false\nret i1 %r',
    '%r = and i1 %a, %b\nret i1 %r',
  ],
  ['freeze', 'i8 @f(i8 %a)', '%r = freeze i8 %a\n%s = and i8 %r, 0\nret i8 %s', '%s = and i8 %a, 0\nret i8 %s'],
  ['nsw', 'i8 @f(i8 %a)', '%r = add i8 %a, 1\nret i8 %r', '%r = add nsw i8 %a, 1\nret i8 %r'],
  [
    'inbounds',
    'ptr @f(ptr %p)',
    '%r = getelementptr i8, ptr %p, i64 9\nret ptr %r',
    '%r = getelementptr inbounds i8, ptr %p, i64 9\nret ptr %r',
  ],
  [
    '!range',
    'i8 @f(ptr %p)',
    '%r = load i8, ptr %p\nret i8 %r',
    '%r = load i8, ptr %p, !range !{i8 0, i8 -1}\nret i8 %r',
  ],
  ['a division that is not needed', 'i8 @f(i8 %a)', 'ret i8 0', '%q = udiv i8 1, %a\nret i8 0'],
  [
    'alignment',
    'i32 @f(ptr %p)',
    '%r = load i32, ptr %p, align 4\nret i32 %r',
    '%r = load i32, ptr %p, align 8\nret i32 %r',
  ],
  ['a store of poison', 'void @f(ptr %p)', 'store i8 1, ptr %p\nret void', 'store i8 poison, ptr %p\nret void'],
])('%s: one way holds, and the other is refuted', async (_, signature, defined, lessDefined) => {
  expect(bySolver(pairOf(signature, defined, lessDefined))).toMatchObject({ verdict: 'different' });
  expect(await comparePair(pairOf(signature, lessDefined, defined), proving)).toMatchObject({ verdict: 'proved' });
});

test('frozen poison is some value, so it is not proved to be poison', async () => {
  const pair = pairOf('i8 @f(i8 %a)', '%r = freeze i8 %a\nret i8 %r', 'ret i8 %a');
  expect(await comparePair(pair, proving)).toMatchObject({ verdict: 'different' });
});

test('an original that is never defined proves nothing', async () => {
  const pair = pairOf('i8 @f()', '%r = load i8, ptr null\nret i8 %r', 'ret i8 1');
  expect(await comparePair(pair, proving)).toMatchObject({ verdict: 'tested', runs: 0 });
});

test('without the solver, testing answers and says so', async () => {
  const offline = { seconds: 1, loadSolver: () => Promise.reject(new Error('no network')) };
  expect(await comparePair(pairOf('i8 @f(i8 %a)', 'ret i8 %a', 'ret i8 %a'), offline)).toMatchObject({
    verdict: 'tested',
    reason: 'the solver could not be loaded: no network',
  });
});

test('a counterexample is small', async () => {
  const { inputs } = await compareIn(sessionOf(read('../rewrites/different-tail-dropped.c')), ['f', 'g'], {}, proving);
  expect([...inputs.args, ...inputs.buffers].map(({ name, lanes }) => `${name} = ${lanes}`)).toEqual([
    'a = &a',
    'n = 1',
    'a = 1',
  ]);
});

async function verdictsOn(fn, plan) {
  const verdicts = {};
  for await (const { key, result } of proveStages(fn, plan, proving)) verdicts[key] = result.verdict;
  return verdicts;
}

test('a loop that is vectorised behind a test for overlap is proved, and without the test refuted', async () => {
  for (const [isForced, vectorize] of [
    [false, 'bounded'],
    [true, 'different'],
  ]) {
    const { fn, plan } = load(increment(), {
      target: 'ppc64le-pwr8',
      passes: ['vectorize'],
      options: { 'vectorize.ignore-overlap': isForced },
    });
    expect(await verdictsOn(fn, plan)).toEqual({ vectorize });
  }
});

test.each(['simplify', 'mask-simplify', 'shuffle-remat'])('%s is proved on its file tests', async (pass) => {
  const unproved = [];
  for (const file of readdirSync(new URL(`../files/${pass}`, import.meta.url))) {
    const { module, plan } = load(read(`../files/${pass}/${file}`), { passes: [pass] });
    for (const fn of module.definitions()) {
      const { [pass]: verdict = 'proved' } = await verdictsOn(fn, plan);
      if (verdict !== 'proved' && verdict !== 'bounded') unproved.push(`${fn.name}: ${verdict}`);
    }
  }
  // The prover has no arithmetic on `ppc_fp128` or `x86_fp80`.
  expect(unproved).toEqual(pass === 'simplify' ? ['pp: tested', 'nan: tested'] : []);
});
