/** Places a SCoP's statements in rows, and its scalar dependences in lanes beside them. */
import type { Insights } from '../../../worker/protocol';

export type ScopView = Insights['scops']['scops'][number];
export type Forwarding = ScopView['forwardings'][number];
export type Statement = ScopView['before']['statements'][number];
export type Dependence = ScopView['before']['dependences'][number];
export type Side = 'before' | 'after';

export interface Arc extends Dependence {
  /** The pass removes it. */
  readonly isRemoved: boolean;
  /** The first and last rows that it spans. */
  readonly top: number;
  readonly bottom: number;
  /** 0 is next to the statements. */
  readonly lane: number;
}

export interface Arrangement {
  readonly statements: readonly Statement[];
  readonly arcs: readonly Arc[];
  readonly laneCount: number;
}

const keyOf = ({ kind, value, from, to }: Dependence) => `${kind} ${from} ${to} ${value}`;

/** Both sides get the same rows, and the dependences that went are kept, so that the two can be compared. */
export function arrange(scop: ScopView, side: Side): Arrangement {
  const isShown = ({ index }: Statement) =>
    [scop.before, scop.after].some(({ statements }) => {
      const { instructions, accesses } = statements[index];
      return instructions.length + accesses.length > 0;
    });
  const statements = scop[side].statements.filter(isShown);
  const rows = new Map(statements.map(({ index }, row) => [index, row]));
  const remaining = new Set(scop.after.dependences.map(keyOf));
  const earlier = new Set(scop.before.dependences.map(keyOf));
  const added = side === 'after' ? scop.after.dependences.filter((one) => !earlier.has(keyOf(one))) : [];

  const spans = scop.before.dependences.concat(added).map((dependence) => {
    const [from, to] = [dependence.from, dependence.to].map((index) => rows.get(index) ?? 0);
    const isRemoved = !remaining.has(keyOf(dependence));
    return { ...dependence, isRemoved, top: Math.min(from, to), bottom: Math.max(from, to) };
  });
  const lanes: Arc[][] = [];
  for (const span of spans.sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
    const free = lanes.findIndex((arcs) => arcs.every(({ top, bottom }) => bottom < span.top || top > span.bottom));
    const lane = free < 0 ? lanes.push([]) - 1 : free;
    lanes[lane].push({ ...span, lane });
  }
  return { statements, arcs: lanes.flat(), laneCount: lanes.length };
}

export function domainText({ counters, constraints, isDomainExact }: Statement): string {
  const unbroken = constraints.map((text) => (text.length < 24 ? text.replaceAll(' ', '\u00a0') : text));
  const conditions = isDomainExact ? unbroken : [...unbroken, 'further conditions'];
  if (counters.length === 0) return conditions.length > 0 ? `once, if ${conditions.join(' and ')}` : 'once';
  return `[${counters.join(', ')}] : ${conditions.join(' and ')}`;
}
