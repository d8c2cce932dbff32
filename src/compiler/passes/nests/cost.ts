/** What the timing model does not know: how long loops run, and how many cache lines an access brings in. */
import { type Evolution, Expr } from '../../analysis/induction';
import { abs } from '../../analysis/induction/bounds';
import type { Loop } from '../../analysis/loops';
import { isZero, type NestAccess, type NestDependence } from '../../analysis/nest';

export const LINE_BYTES = 64;
/** For a line to come from the second level of cache. */
export const LINE_CYCLES = 2;
/** Taken for a loop whose trip count is not known. */
const USUAL_TRIPS = 64;
/** `early-unroll` and `loop-unroll` make straight code of a loop this short. */
const SHORT_TRIPS = 16n;

export function expectedTrips(loop: Loop, evolution: Evolution): number {
  const { constant, max } = evolution.tripCount(loop);
  return constant === undefined ? Math.min(USUAL_TRIPS, Number(max ?? USUAL_TRIPS)) : Number(constant);
}

export function isShort(loop: Loop, evolution: Evolution): boolean {
  return (evolution.tripCount(loop).constant ?? SHORT_TRIPS + 1n) <= SHORT_TRIPS;
}

/** The bytes by which an access moves in one iteration of `loop`, if the others stand still. Infinite if unknown. */
export function strideIn(loop: Loop, { address, loops }: NestAccess, evolution: Evolution): number {
  const inner = loops.slice(loops.indexOf(loop) + 1);
  const first = address.value.substitute((atom) =>
    atom.kind === 'iteration' && inner.includes(atom.loop) ? Expr.of(0n) : undefined,
  );
  const step = evolution.split(first, loop)?.step.constant;
  return step === undefined ? Infinity : Number(abs(step));
}

/** Accesses a few bytes apart share their lines. */
export function distinctStreams(accesses: readonly NestAccess[]): NestAccess[] {
  return accesses.filter(({ address: { value } }, index) =>
    accesses
      .slice(0, index)
      .every(({ address }) => abs(address.value.minus(value).constant ?? 1n << 32n) >= LINE_BYTES),
  );
}

/** The new lines that `accesses` need for each iteration of `loop`, were it innermost. */
export function linesAlong(loop: Loop, accesses: readonly NestAccess[], evolution: Evolution): number {
  const lines = distinctStreams(accesses).map((access) => Math.min(1, strideIn(loop, access, evolution) / LINE_BYTES));
  return sum(lines);
}

/** A dependence by which a load waits for what `loop` stored in an earlier iteration, a short way back. */
export function findRoundTrip(loop: Loop, dependences: readonly NestDependence[]): NestDependence | undefined {
  return dependences.find(({ source, sink, distances, isInOneArray }) => {
    const level = distances.findIndex((span) => !isZero(span));
    return isInOneArray && source.isWrite && !sink.isWrite && source.loops[level] === loop && distances[level].max <= 2;
  });
}

export const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);
