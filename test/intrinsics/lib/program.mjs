// Inspects objects and runs test programs; see runtime/driver.c.
import { disassemble, instructionsOf } from '../../conformance/lib/machine-code.mjs';
import { HarnessError, run } from '../../harness/process.mjs';

/** @typedef {import('../../conformance/lib/machine-code.mjs').Instruction} Instruction */
/** @typedef {import('./targets.mjs').Target} Target */

/** Generous, because a whole target is one job and the machine may be busy. */
export const SLOW = { timeoutSeconds: 900 };

/** The instructions of each of `symbols` that an object defines. */
export async function machineCode(
  /** @type {string} */ object,
  /** @type {Target} */ target,
  /** @type {Set<string>} */ symbols,
) {
  /** @type {Map<string, Instruction[]>} */
  const listings = new Map();
  /** @type {Instruction[]} */
  let current = [];
  for (const instruction of await disassemble(object, target)) {
    const { symbol } = instruction;
    if (symbols.has(symbol) && !listings.has(symbol)) {
      current = [];
      listings.set(symbol, current);
    }
    current.push(instruction);
  }
  return new Map([...listings].map(([symbol, listing]) => [symbol, instructionsOf(listing, symbol, symbols)]));
}

/** @type {(program: string, target: Target, mode: string, number: number) => ReturnType<typeof run>} */
const launch = (program, target, mode, number) =>
  run([...target.machines[0].launcher, program, mode, `${number}`], SLOW);

/**
 * Runs every test that is linked in, starting again after one that crashes.
 * @returns {Promise<Map<number, string>>} By test number: a hash of its results, or how it ended.
 */
export async function runTests(/** @type {string} */ program, /** @type {Target} */ target) {
  const outcomes = new Map();
  for (let first = 0; ; ) {
    const { problem, stdout } = await launch(program, target, 'run', first);
    const lines = [...stdout.matchAll(/^([0-9a-f]{4})(?: (.*)\n|$)/gm)];
    for (const [, number, hash] of lines) outcomes.set(Number.parseInt(number, 16), hash ?? problem);
    if (!problem) return outcomes;
    if (lines.length === 0) throw new HarnessError(`${program} ${problem} before its first test`);
    first = Math.max(first, Number.parseInt(lines[lines.length - 1][1], 16)) + 1;
  }
}

/** The hash of one test's results when it runs by itself. */
export async function runAlone(
  /** @type {string} */ program,
  /** @type {Target} */ target,
  /** @type {number} */ number,
) {
  return (await launch(program, target, 'one', number)).stdout.slice('0000 '.length).trimEnd();
}

/** Runs one test by itself, and returns a line for each round that it began. */
export async function showTest(
  /** @type {string} */ program,
  /** @type {Target} */ target,
  /** @type {number} */ number,
) {
  const { problem, stdout } = await launch(program, target, 'show', number);
  return { problem, rounds: stdout.split('\n').filter(Boolean) };
}
