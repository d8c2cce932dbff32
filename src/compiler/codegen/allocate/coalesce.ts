/** Joins the two ends of each move into one web, the most frequent move first, unless they are ever live together. */
import { appended } from '../../ir/lists';
import type { MachineFunction } from '../machine';
import { isVirtual, type Reg } from '../registers';
import { IntervalSet } from './interval-set';
import { Bundle, type Liveness, type LiveValue, type Mention, type Segment, type Web } from './model';
import { intersect, narrow, widthOf } from './register-sets';

/** More would only slow the search for a register. */
const MAX_PREFERENCES = 4;

/**
 * Gives one bundle for each web. After `setjmp`, a value that looks dead is read again on the second return, and
 * `longjmp` restores only registers. So there each value stays a web of its own, with a slot that no other writes.
 */
export function coalesce({ callsReturnsTwice }: MachineFunction, liveness: Liveness): Bundle[] {
  const affinities = liveness.affinities.sort((a, b) => b.frequency - a.frequency);
  for (const { to, from } of affinities) {
    if (!callsReturnsTwice && isVirtual(to) && isVirtual(from))
      tryJoin(liveness.value(to).web, liveness.value(from).web);
  }
  for (const { to, from } of affinities) {
    addPreference(liveness, to, from);
    addPreference(liveness, from, to);
  }

  const bundles: Bundle[] = [];
  for (const value of liveness.values) {
    const { web } = value;
    if (web.values[0] !== value) continue;
    const mentions = web.values.length === 1 ? value.mentions : web.values.flatMap(mentionsOf).sort(byPosition);
    bundles.push(new Bundle(web, segmentsOf(web), mentions));
  }
  return bundles;
}

const mentionsOf = ({ mentions }: LiveValue): Mention[] => mentions;
const byPosition = (a: Mention, b: Mention): number => a.position - b.position;

function addPreference(liveness: Liveness, own: Reg, other: Reg): void {
  if (!isVirtual(own)) return;
  const { web } = liveness.value(own);
  if (!isVirtual(other)) web.hints = withPreference(web.hints, other);
  else if (liveness.value(other).web !== web) web.partners = withPreference(web.partners, liveness.value(other).web);
}

function withPreference<T>(list: T[] | undefined, item: T): T[] {
  return list && (list.length === MAX_PREFERENCES || list.includes(item)) ? list : appended(list, item);
}

function segmentsOf(web: Web): readonly Segment[] {
  return web.occupied?.toArray() ?? web.values[0].segments;
}

const sizeOf = (web: Web): number => web.occupied?.size ?? web.values[0].segments.length;

function tryJoin(a: Web, b: Web): void {
  if (
    a === b ||
    a.registers.span !== b.registers.span ||
    !narrow(a.allowed, b.allowed) ||
    !narrow(b.allowed, a.allowed)
  )
    return;
  // The smaller moves into the larger, which keeps a long chain near-linear.
  const small = sizeOf(a) < sizeOf(b) ? a : b;
  const large = small === a ? b : a;
  const occupied = large.occupied ?? new IntervalSet<Segment>();
  if (!large.occupied) for (const segment of segmentsOf(large)) occupied.add(segment);
  large.occupied = occupied;

  const segments = segmentsOf(small);
  for (const { from, to } of segments) if (occupied.firstIn(from, to)) return;
  for (const segment of segments) occupied.add(segment);
  for (const value of small.values) {
    value.web = large;
    large.values.push(value);
  }
  large.allowed = intersect(large.allowed, small.allowed);
  if (widthOf(small.registers) > widthOf(large.registers)) large.registers = small.registers;
}
