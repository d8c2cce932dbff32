/**
 * Where objects may overlap, each read is a long chain of choices on how far apart they are. The solver is slow on
 * those. For any one distance the chains fold away, so each distance that matters is taken as a case of its own.
 */
import type { Objects } from './objects';
import {
  addendsOf,
  all,
  constant,
  isFixed,
  no,
  not,
  plus,
  resize,
  substitute,
  type Term,
  termsIn,
  variable,
} from './terms';

export interface Overlap {
  /** They single out the case. */
  readonly conditions: readonly Term[];
  /** What each failure comes to in it. */
  readonly failures: readonly Term[];
}

/** For a test of whether `second` starts some fixed number of bytes after `first`. */
function asDistanceTest(test: Term, objects: Objects): { first: Term; second: Term; bytes: bigint } | undefined {
  const [fixed, gap] = [test.args.find(isFixed), test.args.find((arg) => !isFixed(arg))];
  if (test.op !== 'eq' || !fixed || !gap) return undefined;
  const addends = addendsOf(gap);
  if (addends.length !== 2 || !addends.every(([atom]) => objects.isBase(atom))) return undefined;
  const [[first, a], [second, b]] = addends;
  const minusOne = constant(gap.width, -1).value;
  if (a === 1n && b === minusOne) return { first, second, bytes: -fixed.value };
  return b === 1n && a === minusOne ? { first, second, bytes: fixed.value } : undefined;
}

/** The case in which nothing overlaps comes first. */
export function* overlapsOf(
  failures: readonly Term[],
  objects: Objects,
  conditions: readonly Term[] = [...objects.decided],
): Generator<Overlap> {
  if (failures.every((failure) => failure === no)) return;
  const tests = termsIn(failures).flatMap((test) => {
    const distance = asDistanceTest(test, objects);
    return distance ? [{ test, ...distance }] : [];
  });
  if (tests.length === 0) {
    yield { conditions, failures };
    return;
  }
  const [{ first, second }] = tests;
  const own = tests.filter((each) => each.first === first && each.second === second);
  const apart = substitute(failures, new Map(own.map(({ test }) => [test, no])));
  yield* overlapsOf(apart, objects, [...conditions, all(own.map(({ test }) => not(test)))]);
  // An address that is far from both ends of memory, so that its neighbours are in order.
  const somewhere = plus(resize(variable('somewhere', first.width - 3), first.width), 1n << BigInt(first.width - 3));
  for (const [bytes, test] of new Map(own.map((each) => [each.bytes, each.test]))) {
    if (
      substitute(
        conditions,
        new Map([
          [first, somewhere],
          [second, plus(somewhere, bytes)],
        ]),
      ).includes(no)
    )
      continue;
    yield* overlapsOf(substitute(failures, new Map([[second, plus(first, bytes)]])), objects, [...conditions, test]);
  }
}
