// How far from the instruction's own bits an estimate may be on another machine.
import { textOf } from './module.mjs';

/**
 * @typedef {object} Estimate
 * @property {RegExp} calls Matches the IR of a wrapper that is one.
 * @property {number} relative The error that the manual allows.
 * @property {number} [absolute] Where the manual gives that instead, or lets a tiny result be flushed.
 * @property {(lane: number) => number} [exact] What to expect, where qemu's own result is outside the tolerance.
 */

/** @type {Estimate[]} */
const ESTIMATES = [
  { calls: /@llvm\.x86\.\w+\.r(cp|sqrt)\./, relative: 1.5 * 2 ** -12, absolute: 2 ** -126 },
  { calls: /@llvm\.ppc\.altivec\.vr(e|sqrte)fp/, relative: 2 ** -12, absolute: 2 ** -126 },
  { calls: /@llvm\.ppc\.altivec\.vlogefp/, relative: 0, absolute: 1 / 32 },
  { calls: /@llvm\.ppc\.altivec\.vexptefp/, relative: 1 / 16, absolute: 2 ** -126, exact: (lane) => 2 ** lane },
];

/** In these conversions qemu 7.2 lets a NaN and a lane that is out of range spoil each other, so it is no judge of those rounds. */
const SPOILED_BY_NAN = /@llvm\.ppc\.vsx\.xvcvsp[su]xds/;

/** The floats of a round's first argument (side 0) or its result (side 1), as `runtime/driver.c` shows them. */
function floatsOf(/** @type {string} */ round, /** @type {number} */ side, /** @type {number} */ laneSize) {
  const { buffer } = Uint8Array.from(Buffer.from(round.split(' ->')[side]?.split(' ')[1] ?? '', 'hex'));
  return [...(laneSize === 4 ? new Float32Array(buffer) : new Float64Array(buffer))];
}

/**
 * For an estimate on another machine: whether two rounds agree. Infinities, NaNs and signs must be the same.
 * @param {import('./reference.mjs').Test} test
 * @param {import('./reference.mjs').Reference} reference
 */
export function agreement({ symbol, result }, { module, home, target }) {
  const estimate = ESTIMATES.find(({ calls }) => calls.test(textOf(module, symbol)));
  if (home.architecture === target.architecture) return undefined;
  if (SPOILED_BY_NAN.test(textOf(module, symbol)))
    return (/** @type {string} */ round) => !round.endsWith('!') && floatsOf(round, 0, 4).some(Number.isNaN);
  if (!estimate) return undefined;
  const { relative, absolute = 0, exact } = estimate;
  const isNear = (/** @type {number} */ got, /** @type {number} */ wanted) =>
    Object.is(got, wanted) ||
    (Number.isFinite(got - wanted) &&
      !Object.is(got, -wanted) &&
      Math.abs(got - wanted) <= Math.max(absolute, relative * Math.abs(got)));
  return (/** @type {string} */ round, /** @type {string} */ expected) => {
    const [got, native] = [round, expected].map((each) => floatsOf(each, 1, result.laneSize));
    const wanted = exact ? floatsOf(round, 0, result.laneSize).map((lane) => Math.fround(exact(lane))) : native;
    return !round.endsWith('!') && got.length === wanted.length && got.every((lane, at) => isNear(lane, wanted[at]));
  };
}
