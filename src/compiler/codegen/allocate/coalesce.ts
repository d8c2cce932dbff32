/** Joins the two ends of each move into one web, the most frequent move first, unless they are ever live together. */
import { flatMap } from '../../ir/lists';
import { isVirtual } from '../registers';
import { IntervalSet } from './interval-set';
import { Bundle, type Liveness, type Segment, type Web } from './model';
import { intersect, narrow, widthOf } from './register-sets';

/** More would only slow the search for a register. */
const MAX_PREFERENCES = 4;

/** Gives one bundle for each web. */
export function coalesce(liveness: Liveness): Bundle[] {
  const affinities = liveness.affinities.sort((a, b) => b.frequency - a.frequency);
  for (const { to, from } of affinities) {
    if (isVirtual(to) && isVirtual(from)) tryJoin(liveness.value(to).web, liveness.value(from).web);
  }
  for (const { to, from } of affinities) {
    for (const [own, other] of [
      [to, from],
      [from, to],
    ]) {
      if (!isVirtual(own)) continue;
      const { web } = liveness.value(own);
      if (!isVirtual(other)) web.hints = withPreference(web.hints, other);
      else if (liveness.value(other).web !== web)
        web.partners = withPreference(web.partners, liveness.value(other).web);
    }
  }

  const bundles: Bundle[] = [];
  for (const value of liveness.values) {
    const { web } = value;
    if (web.values[0] !== value) continue;
    const mentions =
      web.values.length === 1
        ? value.mentions
        : flatMap(web.values, (member) => member.mentions).sort((a, b) => a.position - b.position);
    bundles.push(new Bundle(web, segmentsOf(web), mentions));
  }
  return bundles;
}

function withPreference<T>(list: T[] = [], item: T): T[] {
  if (list.length < MAX_PREFERENCES && !list.includes(item)) list.push(item);
  return list;
}

function segmentsOf(web: Web): Segment[] {
  return web.occupied?.toArray() ?? web.values[0].segments;
}

const sizeOf = (web: Web): number => web.occupied?.size ?? web.values[0].segments.length;

function tryJoin(a: Web, b: Web): void {
  if (a === b || !narrow(a.allowed, b.allowed) || !narrow(b.allowed, a.allowed)) return;
  // The smaller moves into the larger, which keeps a long chain near-linear.
  const [small, large] = sizeOf(a) < sizeOf(b) ? [a, b] : [b, a];
  const occupied = large.occupied ?? new IntervalSet<Segment>();
  if (!large.occupied) for (const segment of segmentsOf(large)) occupied.add(segment);
  large.occupied = occupied;

  const segments = segmentsOf(small);
  if (segments.some(({ from, to }) => occupied.firstIn(from, to))) return;
  for (const segment of segments) occupied.add(segment);
  for (const value of small.values) {
    value.web = large;
    large.values.push(value);
  }
  large.allowed = intersect(large.allowed, small.allowed);
  if (widthOf(small.registers) > widthOf(large.registers)) large.registers = small.registers;
}
