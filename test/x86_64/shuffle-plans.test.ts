import { expect, it } from 'vitest';
import { joinLanes, splitLanes } from '../../src/compiler/codegen/lanes';
import { maskOf, narrowMask } from '../../src/compiler/codegen/select/shuffle-masks';
import { Unit } from '../../src/compiler/targets/x86_64/rules/unit';
import { planShuffle } from '../../src/compiler/targets/x86_64/shuffles/planner';
import { Random } from '../support/random';

/** Runs a plan by its rows' semantics. What a 128-bit instruction leaves above it is noise. */
function evaluate(plan, sources) {
  if (typeof plan === 'number') return BigInt(plan);
  if (plan.kind === 'source') return sources[plan.index];
  if (plan.kind === 'constant') return joinLanes(plan.lanes.map(BigInt), plan.laneBits);
  const row = plan.family(plan.unit.encoding);
  const inputs = plan.inputs.map((input, index) => [row.names[index + 1], evaluate(input, sources)]);
  const bits = row.specs[0].class.bytes * 8;
  return BigInt.asUintN(bits, row.run(Object.fromEntries(inputs))) | (-1n << BigInt(bits));
}

/** In lanes of any width, often regular, and with some lanes or a whole half free. */
function randomMask(random, bytes) {
  const lanes = bytes / random.pick([1, 2, 4, 8]);
  const [start, stride, reach] = [random.int(0, 2 * lanes), random.pick([-1, 0, 1, 1, 2, 3]), random.pick([1, 2, 2])];
  const source = random.pick([
    () => random.int(0, 2 * lanes),
    (lane) => start + lane * stride,
    (lane) => start + (lane >> 1) + (lane & 1) * lanes,
    (lane) => (lane ^ (start % lanes)) + random.int(0, 1) * lanes,
  ]);
  const isFree = random.pick([
    () => false,
    () => random.chance(0.4),
    () => random.chance(0.9),
    (lane) => lane >= lanes / 2,
  ]);
  const mask = maskOf(lanes, (lane) => (isFree(lane) ? -1 : (source(lane) + 2 * lanes) % (reach * lanes)));
  return narrowMask(mask, bytes / lanes);
}

it.each(['sse', 'vex128', 'vex256'])('plans any mask rightly for %s', (encoding) => {
  const unit = new Unit(encoding);
  const bytes = unit.bits / 8;
  const random = new Random(bytes);
  for (let count = 0; count < Number(process.env.SHUFFLES ?? 600); count++) {
    const [mask, isFloat, isZero] = [randomMask(random, bytes), random.chance(0.5), random.chance(0.2)];
    const pool = maskOf(2 * bytes, (byte) => (isZero && byte >= bytes ? 0 : byte + 1));
    const sources = [pool.slice(0, bytes), pool.slice(bytes)].map((source) => joinLanes(source.map(BigInt), 8));
    const [x, y] = [0, 1].map((index) => ({ kind: 'source', index, isZero: isZero && index === 1 }));
    const result = splitLanes(evaluate(planShuffle({ unit, isFloat }, mask, x, y), sources), 8, bytes);
    const isRight = mask.every((source, byte) => source < 0 || Number(result[byte]) === pool[source]);
    expect(isRight, `mask ${mask}, float ${isFloat}, zero ${isZero}`).toBe(true);
  }
});
