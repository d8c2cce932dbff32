/** Systems of linear inequalities over the integers, solved by Fourier-Motzkin elimination. */
import type { Expr } from '../induction';

/** Says that `row[0] + row[1]·x1 + row[2]·x2 + …` is not negative. The rows of a system have one length. */
export type Row = readonly number[];

/** Either end may be infinite. */
export interface Span {
  readonly min: number;
  readonly max: number;
}

export const ANY: Span = { min: -Infinity, max: Infinity };

const MAX_ROWS = 160;
/** The product of two such numbers, twice over, is exact. */
const MAX_NUMBER = 2 ** 25;

export const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));

/**
 * Holds every value that `variable` has in an integer solution, and perhaps more. Undefined if there is none.
 * A row that grows too large is dropped, which only admits more solutions.
 */
export function spanOf(system: readonly Row[], variable: number): Span | undefined {
  let rows = tightened(system);
  while (rows) {
    const next = easiestVariable(rows, variable);
    if (next === undefined) break;
    rows = tightened(eliminate(rows, next));
  }
  if (!rows) return undefined;
  let { min, max } = ANY;
  for (const row of rows) {
    if (row[variable] > 0) min = Math.max(min, 0 - row[0]);
    else max = Math.min(max, row[0]);
  }
  return min <= max ? { min, max } : undefined;
}

/** The same for a polynomial, given that some others are not negative. Each product of atoms is a variable. */
export function spanGiven(expr: Expr, notNegative: readonly Expr[]): Span | undefined {
  const keyOf = ({ factors }: Expr['terms'][number]) => factors.map(({ id }) => id).join();
  const keys = [...new Set([expr, ...notNegative].flatMap(({ terms }) => terms.map(keyOf)))];
  const rowOf = ({ offset, terms }: Expr, own: number): Row[] => {
    const row = [
      Number(offset),
      own,
      ...keys.map((key) => Number(terms.find((term) => keyOf(term) === key)?.coefficient ?? 0n)),
    ];
    return row.every(Number.isSafeInteger) ? [row] : [];
  };
  return spanOf(
    [...rowOf(expr, -1), ...rowOf(expr.times(-1n), 1), ...notNegative.flatMap((each) => rowOf(each, 0))],
    1,
  );
}

/** Divides each row by its common factor, rounding down, and keeps the strictest of those that are parallel. */
function tightened(system: readonly Row[]): Row[] | undefined {
  const strictest = new Map<string, Row>();
  for (const given of system) {
    const factor = given.slice(1).reduce(gcd, 0);
    if (factor === 0 && given[0] < 0) return undefined;
    if (factor === 0) continue;
    const row = given.map((number) => Math.floor(number / factor));
    if (row.some((number) => Math.abs(number) > MAX_NUMBER)) continue;
    const key = row.slice(1).join();
    if ((strictest.get(key)?.[0] ?? Infinity) > row[0]) strictest.set(key, row);
  }
  return [...strictest.values()].slice(0, MAX_ROWS);
}

/** Elimination is exact for coefficients of one, so those go first. */
function easiestVariable(rows: readonly Row[], kept: number): number | undefined {
  let [best, leastWork]: [number | undefined, number] = [undefined, Infinity];
  for (let variable = 1; variable < (rows[0]?.length ?? 0); variable++) {
    let [lower, upper, largest] = [0, 0, 0];
    for (const row of rows) {
      lower += Number(row[variable] > 0);
      upper += Number(row[variable] < 0);
      largest = Math.max(largest, Math.abs(row[variable]));
    }
    const work = lower * upper * largest;
    if (variable !== kept && largest > 0 && work < leastWork) [best, leastWork] = [variable, work];
  }
  return best;
}

function eliminate(rows: readonly Row[], variable: number): Row[] {
  const uppers = rows.filter((row) => row[variable] < 0);
  return rows.flatMap((row) => {
    if (row[variable] <= 0) return row[variable] === 0 ? [row] : [];
    return uppers.map((upper) => row.map((number, at) => upper[at] * row[variable] - number * upper[variable]));
  });
}
