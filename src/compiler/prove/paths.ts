/** Joins the paths that reach one place. */
import { chooseContents } from './contents';
import { chooseLane, type SymbolicValue } from './lanes';
import type { Path } from './side';
import { all, and, any, not, partsOf, type Term } from './terms';

export interface Arrival extends Path {
  /** What it brings, such as the values of phis. One that was never set on its way is empty. */
  readonly values: readonly SymbolicValue[];
}

/** What all guards have in common, and the rest of each, which is enough to tell them apart. */
function factor(guards: readonly Term[]): { common: Term; rests: Term[] } {
  const lists = guards.map((guard) => new Set(partsOf('and', guard)));
  const common = new Set([...(lists[0] ?? [])].filter((part) => lists.every((list) => list.has(part))));
  return { common: all([...common]), rests: lists.map((list) => all([...list].filter((part) => !common.has(part)))) };
}

/** The two ways of one branch give back the guard from before it, so what follows an `if` is as sure as what led to it. */
function joinGuards(guards: readonly Term[]): Term {
  const ways: Term[] = [];
  for (const waiting = guards.flatMap((guard) => partsOf('or', guard)); waiting.length > 0; ) {
    const way = waiting.pop() as Term;
    const twin = ways.findLastIndex((other) => {
      const { rests } = factor([way, other]);
      return rests[0] === not(rests[1]);
    });
    if (twin < 0) ways.push(way);
    else waiting.push(factor([way, ...ways.splice(twin, 1)]).common);
  }
  const { common, rests } = factor(ways);
  return and(common, any(rests));
}

export function joinValues(
  arrivals: readonly Arrival[],
  conditions = factor(arrivals.map(({ guard }) => guard)).rests,
): SymbolicValue[] {
  return (arrivals[0]?.values ?? []).map((_, index) =>
    arrivals
      .map(({ values }) => values[index])
      .reduceRight((rest, value, way) =>
        value.length === 0 ? rest : value.map((lane, at) => chooseLane(conditions[way], lane, rest[at] ?? lane)),
      ),
  );
}

export function joinPaths(arrivals: readonly Arrival[]): Path & { values: SymbolicValue[] } {
  if (arrivals.length === 1) return { ...arrivals[0], values: [...arrivals[0].values] };
  const guards = arrivals.map(({ guard }) => guard);
  const { rests } = factor(guards);
  const memory: Path['memory'] = new Map();
  for (const space of new Set(arrivals.flatMap((arrival) => [...arrival.memory.keys()]))) {
    const histories = arrivals.map((arrival) => arrival.memory.get(space));
    memory.set(
      space,
      histories.reduceRight((rest, contents, way) => chooseContents(rests[way], contents, rest)),
    );
  }
  return { guard: joinGuards(guards), memory, values: joinValues(arrivals, rests) };
}
