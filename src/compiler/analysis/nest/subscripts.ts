/**
 * Recovers subscripts from a pair of addresses: `a[i * n + j]` is row `i` and column `j`.
 *
 * An address is divided by a stride. If the two remainders are always less than a stride apart, then the addresses
 * meet only where the quotients are equal. That is proved, or else left to a test before the nest.
 */
import { type Atom, Expr } from '../induction';
import { abs } from '../induction/bounds';
import type { Assumed, Nest, NestAccess } from './nest';

/** One for each of the two accesses. */
export type Pair<T> = readonly [T, T];

/** The accesses overlap only if, in each dimension, the `sizes` units from each subscript do. */
export interface Dimension {
  readonly subscripts: Pair<Expr>;
  readonly sizes: Pair<bigint>;
}

/** A smaller constant stride steps over the fields of a record, and not over a row. */
const MIN_ROW = 4n;
/** A test that fails for sizes as small as this is not worth making. */
const SMALL_SIZE = 16n;
const MAX_STRIDE = 1n << 40n;

/** Whether `condition` may well be at least zero, for sizes that matter. */
export function isPlausible(condition: Expr): boolean {
  const degree = condition.terms.at(-1)?.factors.length;
  if (condition.terms.some(({ coefficient, factors }) => coefficient > 0n && factors.length === degree)) return true;
  return condition.substitute(() => Expr.of(SMALL_SIZE)).offset >= 0n;
}

export function recoverSubscripts(nest: Nest, accesses: Pair<NestAccess>): Assumed<Dimension[]> {
  const [a, b] = accesses;
  const whole: Dimension = { subscripts: [a.address.value, b.address.value], sizes: [BigInt(a.size), BigInt(b.size)] };
  const { value, assumes } = split(whole, accesses, nest, 3);
  return { value, assumes: [...a.address.assumes, ...b.address.assumes, ...assumes] };
}

function split(whole: Dimension, accesses: Pair<NestAccess>, nest: Nest, depth: number): Assumed<Dimension[]> {
  const bounds = accesses.map(({ block }) => nest.evolution.boundsAt(block));
  const isOpen = (condition: Expr) => !bounds.some((known) => known.isAtLeast(condition, 0n));
  const isHopeless = (condition: Expr) =>
    !isPlausible(condition) || bounds.some((known) => known.isAtMost(condition, -1n));
  const { subscripts, sizes } = whole;
  const ways = (depth === 0 ? [] : stridesOf(whole, accesses, nest)).flatMap((stride) => {
    const rows = [quotient(subscripts[0], stride), quotient(subscripts[1], stride)] as const;
    const columns = [subscripts[0].minus(rows[0].times(stride)), subscripts[1].minus(rows[1].times(stride))] as const;
    const [a, b] = columns.map((column, side) => nest.extremes(column, accesses[side]));
    if (!a || !b) return [];
    const assumes = [
      stride.minus(a.value.high.plus(sizes[0]).minus(b.value.low)),
      stride.minus(b.value.high.plus(sizes[1]).minus(a.value.low)),
      ...a.assumes,
      ...b.assumes,
    ].filter(isOpen);
    return assumes.some(isHopeless) ? [] : [{ stride, rows, columns, assumes }];
  });
  const best = ways.find(({ assumes }) => assumes.length === 0) ?? ways[0];
  if (!best) return { value: [whole], assumes: [] };
  const outer = split({ subscripts: best.rows, sizes: [1n, 1n] }, accesses, nest, depth - 1);
  // Rows that are further apart could wrap round the address space, and meet again.
  const isShort = [Expr.of(MAX_STRIDE).minus(best.stride)].filter(isOpen);
  return {
    value: [...outer.value, { subscripts: best.columns, sizes }],
    assumes: [...best.assumes, ...isShort, ...outer.assumes],
  };
}

/** The steps that could be the length of a row, the shortest first. One along a diagonal is a row and a bit. */
function stridesOf({ subscripts, sizes }: Dimension, accesses: Pair<NestAccess>, nest: Nest): Expr[] {
  const strides = new Map<string, Expr>();
  for (const [side, subscript] of subscripts.entries()) {
    const movers = new Set(subscript.terms.flatMap(({ factors }) => factors.filter(nest.varies)));
    for (const mover of movers) {
      const step = quotient(subscript, Expr.of(mover));
      if (step.some(nest.varies) || accesses[side].base === (mover.kind === 'value' && mover.value)) continue;
      const stride = step.times(leadOf(step).coefficient < 0n ? -1n : 1n);
      for (const each of [stride, stride.minus(stride.offset)])
        if (each.constant === undefined || each.constant >= MIN_ROW * sizes[side]) strides.set(each.key, each);
    }
  }
  return [...strides.values()].sort((a, b) => {
    const [first, second] = [leadOf(a), leadOf(b)];
    return first.factors.length - second.factors.length || Number(first.coefficient - second.coefficient);
  });
}

function leadOf({ terms, offset }: Expr): { coefficient: bigint; factors: readonly Atom[] } {
  return terms.at(-1) ?? { coefficient: offset, factors: [] };
}

/** Divides each term that it can by the leading term of `divisor`, to the nearest whole coefficient. */
function quotient(dividend: Expr, divisor: Expr): Expr {
  const lead = leadOf(divisor);
  let sum = Expr.of(0n);
  for (const { coefficient, factors } of [{ coefficient: dividend.offset, factors: [] }, ...dividend.terms]) {
    const rest: Atom[] = [...factors];
    const divides = lead.factors.every((factor) => rest.includes(factor) && rest.splice(rest.indexOf(factor), 1));
    const times = ((abs(coefficient) + lead.coefficient / 2n) / lead.coefficient) * (coefficient < 0n ? -1n : 1n);
    if (divides) sum = sum.plus(rest.reduce((product, factor) => product.times(Expr.of(factor)), Expr.of(times)));
  }
  return sum;
}
