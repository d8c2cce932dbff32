/** Whether a new order keeps every dependence of a nest, and what must be tested at run time for that. */
import { isParallelIn } from '../../analysis/loop-hints';
import {
  dependencesBetween,
  isZero,
  type Nest,
  type NestAccess,
  type NestDependence,
  type Span,
  separationOf,
} from '../../analysis/nest';
import { suggestNoalias } from '../loops/suggest-noalias';
import type { PassContext } from '../pass';
import { describeAccessInWords } from '../vectorize/analyse/dependences';
import { RunTimeTests } from './run-time-tests';

export interface Legality {
  readonly tests: RunTimeTests;
  /** Those that are left once the tests have passed. */
  readonly dependences: readonly NestDependence[];
  /** One that the new order would reverse, and that no test can rule out. */
  readonly forbidding: NestDependence | undefined;
}

export const legalityRemarkCodes = {
  dependence: 'The new order would reverse two accesses that may touch the same bytes. Gives their distance.',
  'run-time-test': 'Two arrays may overlap, so a test before the nest chooses between the new order and the old.',
};

/** With `trustsPromise`, a pragma that calls the outer loop's iterations independent is believed. */
export function checkOrder(
  nest: Nest,
  reverses: (dependence: NestDependence) => boolean,
  trustsPromise = false,
): Legality {
  const tests = new RunTimeTests(nest);
  const dependences: NestDependence[] = [];
  for (const second of nest.accesses) {
    for (const first of nest.accesses.slice(0, second.position + 1)) {
      if (!first.isWrite && !second.isWrite) continue;
      const { value: found, assumes } = dependencesBetween(first, second, nest);
      const reversed = found.find(reverses);
      const isPromised =
        trustsPromise && [first, second].every((access) => isParallelIn(nest.roots[0], access.instruction));
      const separation = reversed && !isPromised ? separationOf(first, second, nest) : undefined;
      if (separation && tests.separate(first, second, separation)) continue;
      tests.assume(assumes);
      dependences.push(...found.filter((dependence) => !(isPromised && reverses(dependence))));
      if (reversed && !isPromised) return { tests, dependences, forbidding: reversed };
    }
  }
  return { tests, dependences, forbidding: undefined };
}

/** Whether the first distance that is not zero may be negative. If all may be zero, `ifEqual` decides. */
export function mayRunBackwards(distances: readonly Span[], ifEqual: boolean): boolean {
  const leading = distances.find((span) => !isZero(span));
  return leading ? leading.min < 0 : ifEqual;
}

/** `(1, -)`: a distance where it is constant, and else a direction. */
export function formatDistances(distances: readonly Span[]): string {
  const format = ({ min, max }: Span) => (min === max ? `${min}` : min > 0 ? '+' : max < 0 ? '-' : '*');
  return `(${distances.map(format).join(', ')})`;
}

/** A sentence. `action` is the subject of "would reverse". */
export function describeForbidding({ source, sink, distances, isInOneArray }: NestDependence, action: string): string {
  const [first, second] = [source, sink].map(describeAccessInWords);
  if (!isInOneArray) return `${action} would reorder ${first} and ${second}, and no test can show that they are apart.`;
  const later = source === sink ? 'itself' : second;
  return `${action} would reverse a dependence from ${first} to ${later}, at distance ${formatDistances(distances)}.`;
}

export function remarkOnForbidding({ remarks }: PassContext, dependence: NestDependence, message: string): void {
  const { source, sink, isInOneArray } = dependence;
  const [written, other] = source.isWrite ? [source, sink] : [sink, source];
  const suggestion = isInOneArray ? undefined : suggestNoalias(written.instruction, other.instruction);
  remarks.missed(written.instruction, 'dependence', message, suggestion);
}

/** One for each pair of arrays. */
export function remarkOnTests({ remarks }: PassContext, { separated }: RunTimeTests): void {
  const said: NestAccess[][] = [];
  for (const [written, other] of separated) {
    if (said.some(([a, b]) => a.base === written.base && b.base === other.base)) continue;
    said.push([written, other]);
    const [first, second] = [written, other].map(describeAccessInWords);
    const message = `The new order runs only if ${first === second ? `the rows of ${first}` : `${first} and ${second}`} are apart.`;
    const suggestion = suggestNoalias(written.instruction, other.instruction);
    if (suggestion) remarks.missed(written.instruction, 'run-time-test', message, suggestion);
    else remarks.note(written.instruction, 'run-time-test', message);
  }
}
