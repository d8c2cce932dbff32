/** Chooses, by the target's addressing modes, which streams share an index and which step a pointer of their own. */

import { type Evolution, Expr } from '../../analysis/induction';
import type { Target } from '../target';
import type { Counter, Stream, Survey } from './survey';

export interface Index {
  readonly start: Expr;
  readonly stride: bigint;
  /** The counter that it stands for, at the width of an address. */
  readonly counter: Counter | undefined;
}

export interface Choice {
  readonly index: Index | undefined;
  /** For the streams that use the index. */
  readonly scales: ReadonlyMap<Stream, bigint>;
  /** Streams that a pointer follows which the loop keeps anyway. */
  readonly leaders: ReadonlyMap<Stream, Counter>;
}

/** In instructions for each trip. The fractions stand for registers and for code before the loop. */
const Cost = {
  increment: 1,
  /** An existing counter keeps its exit test, so nothing new is computed before the loop. */
  keptCounter: 0.9,
  newIndex: 1.05,
  /** For an offset that does not encode. Streams share such registers. */
  constant: 0.1,
  /** For an offset that cannot join an index. */
  extraBase: 0.48,
};

export function chooseAddressing({ streams: all, counters }: Survey, target: Target, evolution: Evolution): Choice {
  const leaders = new Map<Stream, Counter>();
  for (const stream of all) {
    const follows = ({ value, isNeeded, start, step }: Counter) =>
      isNeeded &&
      value.type.kind === 'pointer' &&
      step.equals(stream.step) &&
      stream.start.minus(start).constant !== undefined;
    const leader = counters.find(follows);
    if (leader) leaders.set(stream, leader);
  }
  const streams = all.filter((stream) => !leaders.has(stream)).map((stream) => price(stream, target));

  const options = counters.flatMap((counter) => {
    const stride = counter.step.constant;
    if (!stride || counter.value.type.kind !== 'int') return [];
    return { stride, counter: counter as Counter | undefined, cost: counter.isNeeded ? 0 : Cost.keptCounter };
  });
  const strides = streams.flatMap(({ stream: { step }, scales }) =>
    scales.flatMap((scale) => step.dividedExactly(scale)?.constant ?? []),
  );
  for (const stride of new Set(strides)) options.push({ stride, counter: undefined, cost: Cost.newIndex });

  let best = { index: undefined as Index | undefined, scales: new Map<Stream, bigint>(), saving: 0 };
  for (const { stride, counter, cost } of options) {
    const scales = new Map<Stream, bigint>();
    let saving = -cost;
    for (const { stream, scales: possible, withIndex, withPointer } of streams) {
      const scale = possible.find((candidate) => stream.step.constant === candidate * stride);
      if (scale === undefined || withIndex >= withPointer) continue;
      scales.set(stream, scale);
      saving += withPointer - withIndex;
    }
    if (saving <= best.saving) continue;
    best = { index: { stride, counter, start: cheapestStart(counter, scales, evolution) }, scales, saving };
  }
  return { index: best.index, scales: best.scales, leaders };
}

function price(stream: Stream, target: Target) {
  const modes = stream.accesses.map(({ type }) => target.addressing(type));
  const offsets = new Map<bigint, boolean>();
  stream.accesses.forEach(({ offset }, index) => {
    if (offset !== 0n) offsets.set(offset, modes[index].fitsOffset(Number(offset)) && offsets.get(offset) !== false);
  });
  const tooLarge = [...offsets.values()].filter((fits) => !fits).length;
  return {
    stream,
    scales: modes[0].scales.filter((scale) => modes.every(({ scales }) => scales.includes(scale))).map(BigInt),
    withIndex: (modes[0].indexAndOffset ? tooLarge : offsets.size) * Cost.extraBase,
    withPointer: Cost.increment + tooLarge * Cost.constant,
  };
}

/** The start that leaves least to add to the streams' bases. Any would be right, if it has the counter's low bits. */
function cheapestStart(counter: Counter | undefined, scales: ReadonlyMap<Stream, bigint>, evolution: Evolution): Expr {
  const [[{ start, base }, scale]] = scales;
  const usual = counter?.start ?? Expr.of(0n);
  const resumed = start.minus(start.offset).minus(evolution.opaque(base, 'modular')).dividedExactly(scale);
  const lag = counter ? resumed && usual.minus(resumed).modulo(evolution.bitsOf(counter.value)).constant : 0n;
  if (!resumed || lag === undefined) return usual;
  const work = (first: Expr) =>
    [...scales].reduce((sum, [stream, own]) => sum + stream.start.minus(first.times(own)).size, first.size);
  return work(resumed) < work(usual) ? resumed.plus(lag) : usual;
}
