// Runs what the compiler built and compares it with clang's build.
import { join } from 'node:path';
import { findForeignInstruction } from '../../conformance/lib/machine-code.mjs';
import { mapInParallel } from '../../harness/process.mjs';
import { build, tryCompiler } from './build.mjs';
import { agreement } from './estimates.mjs';
import { runAlone, runTests, showTest } from './program.mjs';

/** @typedef {import('./build.mjs').Build} Build */
/** @typedef {import('./build.mjs').Context} Context */
/** @typedef {import('./module.mjs').Value} Value */
/** @typedef {import('./reference.mjs').Reference} Reference */
/** @typedef {import('./reference.mjs').Test} Test */

export const DIFFERS = "differs from clang's build";

const TESTS_PER_MODULE = 500;
/** Where in its buffer runtime/driver.c counts an address from. */
const ANCHOR = 192;

/** Lanes in hexadecimal, the lowest first. */
function lanes(/** @type {string} */ bytes, /** @type {Value} */ { type, laneSize }) {
  if (type === 'ptr') return `buffer + ${Number.parseInt(bytes.slice(0, 2), 16)}`;
  const values = (bytes.match(new RegExp(`.{${2 * laneSize}}`, 'g')) ?? []).map(
    (lane) => `0x${BigInt(`0x${Buffer.from(lane, 'hex').reverse().toString('hex')}`).toString(16)}`,
  );
  return `${type} ${values.join(' ')}`;
}

/** Lines that show the simplest round in which a test goes wrong. */
export async function explain(/** @type {Build} */ { test, directory }, /** @type {Reference} */ reference) {
  const { program, target, home } = reference;
  const agrees = agreement(test, reference);
  const { rounds, problem } = await showTest(join(directory, 'program'), target, test.number);
  const expected = (await showTest(program, home, test.number)).rounds;
  const examples = rounds.flatMap((round, index) => {
    if (round === expected[index] || agrees?.(round, expected[index])) return [];
    const [given, got] = round.split(' ->').map((half) => half.split(' ').slice(1));
    const wanted = expected[index].split(' ->')[1].split(' ').slice(1);
    const lines = test.parameters.map((value, at) => `argument ${lanes(given[at], value)}`);
    const at = wanted.findIndex((part, position) => part !== got[position]);
    if (problem && index === rounds.length - 1) return [[...lines, `the program ${problem}`]];
    if (at < 0) return [['a callee-saved register was not preserved']];
    if (at === 0)
      return [[...lines, `expected ${lanes(wanted[0], test.result)}`, `but got  ${lanes(got[0], test.result)}`]];
    const [right, wrong] = [wanted[at], got[at]].map((bytes) => Buffer.from(bytes, 'hex'));
    const offset = right.findIndex((byte, position) => byte !== wrong[position]);
    const from = (/** @type {Buffer} */ bytes) => bytes.toString('hex', offset, offset + 16);
    return [[...lines, `expected ${from(right)} at buffer + ${offset - ANCHOR}`, `but got  ${from(wrong)}`]];
  });
  return examples.sort((a, b) => a.join().length - b.join().length)[0] ?? [];
}

/** Gives a `problem` to each of one program's builds that is wrong. */
async function check(/** @type {Build[]} */ builds, /** @type {Reference} */ reference) {
  const { target, hashes } = reference;
  const program = join(builds[0].directory, 'program');
  const outcomes = await runTests(program, target);
  for (const built of builds) {
    const { number } = built.test;
    const foreign = findForeignInstruction(built.code ?? [], target);
    if (foreign) built.problem = `uses an instruction that ${target.name} does not have: ${foreign.mnemonic}`;
    else if (agreement(built.test, reference) && outcomes.has(number))
      built.problem = (await explain(built, reference)).length > 0 ? DIFFERS : undefined;
    // One wrapper can damage the memory that later ones use, so a suspect runs again alone.
    else if (outcomes.get(number) !== hashes[number] && (await runAlone(program, target, number)) !== hashes[number])
      built.problem = outcomes.has(number) ? DIFFERS : 'is not a global function';
  }
}

/**
 * @param {Test[]} tests
 * @param {Context} context
 * @param {number} jobs
 * @returns {Promise<Map<Test, Build>>}
 */
export async function judge(tests, context, jobs) {
  const { compiler, refusal } = await tryCompiler(context);
  if (refusal) return new Map(tests.map((test) => [test, { test, directory: '', refusal }]));
  const count = Math.ceil(tests.length / TESTS_PER_MODULE);
  const size = Math.ceil(tests.length / count);
  const modules = Array.from({ length: count }, (_, index) => tests.slice(index * size, (index + 1) * size));
  const results = await mapInParallel(modules, jobs, async (some) => {
    const builds = await build(some, { ...context, compiler });
    const runnable = builds.filter(({ code }) => code);
    for (const directory of new Set(runnable.map((built) => built.directory)))
      await check(
        runnable.filter((built) => built.directory === directory),
        context.reference,
      );
    return builds;
  });
  return new Map(results.flat().map((built) => [built.test, built]));
}
