/** Which iterations of a nest touch the same bytes: a distance, or at least a direction, at each level. */
import { range } from '../../ir/lists';
import type { Atom, Expr } from '../induction';
import { abs } from '../induction/bounds';
import type { Loop } from '../loops';
import { ANY, type Row, type Span, spanOf } from './constraints';
import type { Assumed, Nest, NestAccess } from './nest';
import { type Dimension, isPlausible, type Pair, recoverSubscripts } from './subscripts';

/** `source` runs first. One of the two writes. */
export interface NestDependence {
  readonly source: NestAccess;
  readonly sink: NestAccess;
  /** For each loop around both, how many iterations later the sink is. A span is zero, or has one sign, or is `ANY`. */
  readonly distances: readonly Span[];
  /** False if it is only for want of knowing where the two arrays lie. */
  readonly isInOneArray: boolean;
}

/** Holds if any of these is not negative. They are invariant in the nest. */
export type Condition = readonly Expr[];

export const isZero = ({ min, max }: Span): boolean => min === 0 && max === 0;

const ZERO: Span = { min: 0, max: 0 };
const SIGNS: readonly Span[] = [{ min: -Infinity, max: -1 }, ZERO, { min: 1, max: Infinity }];
const MAX_COEFFICIENT = 1n << 32n;

/** `first` is not after `second` in the program. */
export function dependencesBetween(first: NestAccess, second: NestAccess, nest: Nest): Assumed<NestDependence[]> {
  const { aliasing } = nest.evolution;
  const within = nest.roots.length === 1 ? nest.roots[0] : nest.roots[0].parent;
  const isInOneArray = first.base === second.base;
  const areApart =
    aliasing.areDistinctObjects(first.pointer, second.pointer) ||
    (!isInOneArray && aliasing.arePromisedApart(first.instruction, second.instruction, within));
  if (areApart) return { value: [], assumes: [] };

  // Roots that would be fused count as one loop.
  const depth = first.loops.filter((loop, level) => level === 0 || loop === second.loops[level]).length;
  const { value: vectors, assumes } = isInOneArray
    ? distanceVectors([first, second], depth, nest)
    : { value: everyDirection(depth), assumes: [] };
  const value = vectors.flatMap((distances) => {
    const leading = distances.find((span) => !isZero(span));
    if (first === second && (!leading || leading.max < 0)) return [];
    if (!leading || leading.min > 0) return [{ source: first, sink: second, distances, isInOneArray }];
    const reversed = distances.map(({ min, max }) => ({ min: 0 - max, max: 0 - min }));
    return [{ source: second, sink: first, distances: reversed, isInOneArray }];
  });
  return { value, assumes };
}

function everyDirection(depth: number): Span[][] {
  const carried = range(depth).flatMap((carrier) =>
    [SIGNS[0], SIGNS[2]].map((sign) =>
      range(depth).map((level) => (level < carrier ? ZERO : level === carrier ? sign : ANY)),
    ),
  );
  return [...carried, range(depth).map(() => ZERO)];
}

/** Splits the solutions by the sign of each distance in turn. The distances are variables 1 to `depth`. */
function distanceVectors(accesses: Pair<NestAccess>, depth: number, nest: Nest): Assumed<Span[][]> {
  const subscripts = recoverSubscripts(nest, accesses);
  const system = new System(accesses, depth, nest);
  for (const dimension of subscripts.value) system.meet(dimension);
  const refine = (rows: readonly Row[], level: number): Span[][] => {
    if (level > depth) return [[]];
    const whole = spanOf(rows, level);
    return SIGNS.flatMap((sign) => {
      if (!whole || whole.min > sign.max || whole.max < sign.min) return [];
      const span = { min: Math.max(whole.min, sign.min), max: Math.min(whole.max, sign.max) };
      const limit = (offset: number, coefficient: number): Row[] =>
        Number.isFinite(offset) ? [rows[0].map((_, at) => (at === 0 ? offset : at === level ? coefficient : 0))] : [];
      const narrowed = [...rows, ...limit(-span.min, 1), ...limit(span.max, -1)];
      const isPossible = level < depth || spanOf(narrowed, level);
      return isPossible ? refine(narrowed, level + 1).map((inner) => [span, ...inner]) : [];
    });
  };
  return { value: refine(system.rows(), 1), assumes: [...subscripts.assumes, ...system.assumes] };
}

/** The iterations of two accesses. Whatever is not linear in them is a variable of its own, which nothing limits. */
class System {
  readonly assumes: Expr[] = [];
  private readonly variables = new Map<string, number>();
  private readonly sparse: Map<number, bigint>[] = [];

  constructor(
    private readonly accesses: Pair<NestAccess>,
    private readonly depth: number,
    private readonly nest: Nest,
  ) {
    for (const [side, { loops }] of accesses.entries()) {
      for (let loop: Loop | undefined = loops.at(-1); loop; loop = loop.parent) {
        const iteration = nest.evolution.atoms.iteration(loop);
        const limit = nest.limitOf(loop);
        this.require([[iteration, side]]);
        if (limit) this.require([[limit.value.minus(iteration), side]]);
        this.assumes.push(...(limit?.assumes ?? []));
      }
    }
  }

  meet({ subscripts, sizes }: Dimension): void {
    for (const side of [0, 1]) {
      this.require([
        [subscripts[side].plus(sizes[side] - 1n), side],
        [subscripts[1 - side].times(-1n), 1 - side],
      ]);
    }
  }

  rows(): Row[] {
    const columns = range(1 + this.depth + this.variables.size);
    return this.sparse.map((row) => columns.map((column) => Number(row.get(column) ?? 0n)));
  }

  /** That a sum is not negative. Each part is read in the iteration of its side. */
  private require(parts: readonly (readonly [Expr, number])[]): void {
    const row = new Map<number, bigint>();
    const add = (column: number, amount: bigint) => row.set(column, (row.get(column) ?? 0n) + amount);
    for (const [{ offset, terms }, side] of parts) {
      add(0, offset);
      for (const { coefficient, factors } of terms)
        for (const column of this.columnsOf(factors, side)) add(column, coefficient);
    }
    if ([...row.values()].every((number) => abs(number) <= MAX_COEFFICIENT)) this.sparse.push(row);
  }

  private columnsOf(factors: readonly Atom[], side: number): number[] {
    const [atom] = factors;
    const level = factors.length === 1 && atom.kind === 'iteration' ? this.accesses[side].loops.indexOf(atom.loop) : -1;
    if (level >= 0 && level < this.depth) return [this.column(`level ${level}`), ...(side === 1 ? [1 + level] : [])];
    return [this.column(`${factors.some(this.nest.varies) ? side : 'both'} ${factors.map(({ id }) => id)}`)];
  }

  private column(name: string): number {
    if (!this.variables.has(name)) this.variables.set(name, 1 + this.depth + this.variables.size);
    return this.variables.get(name) as number;
  }
}

/** That all that one access touches lies before or after all that the other does, if a test could well find that. */
export function separationOf(a: NestAccess, b: NestAccess, nest: Nest): Assumed<Condition> | undefined {
  const gap = a.address.value.minus(b.address.value);
  if (a.base === b.base && (gap.constant !== undefined || gap.some(nest.varies))) return undefined;
  const [first, second] = [a, b].map((access) => nest.extremes(access.address.value, access));
  if (!first || !second) return undefined;
  const bounds = nest.evolution.boundsAt(a.block);
  const value = [
    second.value.low.minus(first.value.high.plus(BigInt(a.size))),
    first.value.low.minus(second.value.high.plus(BigInt(b.size))),
  ].filter((room) => a.base !== b.base || (isPlausible(room) && !bounds.isAtMost(room, -1n)));
  const assumes = [...a.address.assumes, ...b.address.assumes, ...first.assumes, ...second.assumes];
  return value.length > 0 ? { value, assumes } : undefined;
}
