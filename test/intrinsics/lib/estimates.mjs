// How far from the instruction's own bits an estimate may be on another machine.
import { textOf } from './module.mjs';

/**
 * @typedef {object} Estimate
 * @property {RegExp} calls Matches the IR of a wrapper that is one.
 * @property {number} relative The error that the manual allows.
 * @property {number} [absolute] Where the manual gives that instead, or lets a tiny result be flushed.
 */

/** @type {Estimate[]} */
const ESTIMATES = [{ calls: /@llvm\.x86\.\w+\.r(cp|sqrt)\./, relative: 1.5 * 2 ** -12, absolute: 2 ** -126 }];

/** The floats of a round's result, as `runtime/driver.c` shows it. */
function resultOf(/** @type {string} */ round, /** @type {number} */ laneSize) {
  const { buffer } = Uint8Array.from(Buffer.from(round.split(' -> ')[1]?.split(' ')[0] ?? '', 'hex'));
  return [...(laneSize === 4 ? new Float32Array(buffer) : new Float64Array(buffer))];
}

/**
 * For an estimate on another machine: whether two rounds agree. Infinities, NaNs and signs must be the same.
 * @param {import('./reference.mjs').Test} test
 * @param {import('./reference.mjs').Reference} reference
 */
export function agreement({ symbol, result }, { module, home, target }) {
  const estimate = ESTIMATES.find(({ calls }) => calls.test(textOf(module, symbol)));
  if (!estimate || home.architecture === target.architecture) return undefined;
  const { relative, absolute = 0 } = estimate;
  const isNear = (/** @type {number} */ got, /** @type {number} */ wanted) =>
    Object.is(got, wanted) ||
    (Number.isFinite(got - wanted) &&
      !Object.is(got, -wanted) &&
      Math.abs(got - wanted) <= Math.max(absolute, relative * Math.abs(got)));
  return (/** @type {string} */ round, /** @type {string} */ expected) => {
    const [got, wanted] = [round, expected].map((each) => resultOf(each, result.laneSize));
    return !round.endsWith('!') && got.length === wanted.length && got.every((lane, at) => isNear(lane, wanted[at]));
  };
}
