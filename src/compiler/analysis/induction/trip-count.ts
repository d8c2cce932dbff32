/** How many times a loop runs. */

import { exactLog2 } from '../../ir/arithmetic';
import type { Block } from '../../ir/function';
import { Flag, isSignedPredicate, swapPredicate } from '../../ir/opcodes';
import type { IntType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { mustProgress } from '../loop-hints';
import type { Loop } from '../loops';
import { abs, type Bounds, greater, lesser } from './bounds';
import { type Comparison, comparisonsOnEdge } from './conditions';
import { Expr, limitsOf } from './expression';
import type { EvolutionQueries } from './queries';
import { simulateExit } from './simulate';

export interface UnitCounter {
  readonly phi: Instruction;
  readonly type: IntType;
  readonly start: Expr;
  /** 1 or -1. */
  readonly step: bigint;
  /** It never comes round to its start again. */
  readonly staysInRange: boolean;
}

export interface TripCount {
  /** How often the back edge is taken, exactly and never negative. The header runs once more than this. */
  readonly backEdges: Expr | undefined;
  /** How often the header runs, if that is a constant. */
  readonly constant: bigint | undefined;
  /** The header runs at most this often. Undefined if the loop is not known to end. */
  readonly max: bigint | undefined;
  /** For each exit whose test is understood, the iteration in which it would leave. */
  readonly exits: ReadonlyMap<Block, Expr>;
  /** Expressions that `backEdges` cannot exceed, known or not. */
  readonly limits: readonly Expr[];
  /** What the only exit compares its counter with. It is not poison when the loop is entered. */
  readonly bound: { readonly value: Value; readonly expr: Expr } | undefined;
  /** The header phi that the only exit tests, if it steps by one. It is never poison. */
  readonly counter: UnitCounter | undefined;
  /** Why `backEdges` is unknown. `reason` is a clause, such as "it has 2 exits". */
  readonly obstacle: { readonly at: Instruction; readonly reason: string } | undefined;
}

export function countTrips(loop: Loop, evolution: EvolutionQueries): TripCount {
  const exiting = loop.exitingBlocks();
  const exits = new Map<Block, Expr>();
  const limits: Expr[] = [];
  let obstacle: TripCount['obstacle'];
  let tested: Comparison | undefined;
  for (const block of exiting) {
    const refuse = (reason: string) => {
      const several = `it has ${exiting.length} exits, and when this one is taken is unknown`;
      obstacle ??= { at: block.terminator, reason: exiting.length > 1 ? several : reason };
    };
    const isTestedEachTime =
      evolution.loops.loopOf(block) === loop &&
      loop.latches.every((latch) => evolution.dominators.dominates(block, latch));
    if (!isTestedEachTime) {
      refuse('this exit is not tested once in every iteration');
      continue;
    }
    const stay = block.successors.find((successor) => loop.contains(successor)) as Block;
    const { comparisons, isWhole } = comparisonsOnEdge(block, stay);
    const isSimple = isWhole && comparisons.length === 1;
    const counter = new ExitCounter(loop, evolution, isSimple && exiting.length === 1);
    for (const comparison of comparisons) {
      const closed = counter.count(comparison);
      const simulated = closed === NO_COUNTER && isSimple ? simulateExit(comparison, loop) : undefined;
      const count = simulated === undefined ? closed : Expr.of(simulated);
      if (typeof count === 'string') refuse(count);
      else limits.push(count);
      if (typeof count === 'string' || !isSimple) continue;
      exits.set(block, count);
      if (simulated === undefined) tested = comparison;
    }
    if (comparisons.length === 0) refuse('its exit does not compare a counter with a bound');
    else if (!isSimple) refuse('its exit combines several conditions');
  }

  const constants = limits.flatMap((limit) => limit.constant ?? []);
  let backEdges: Expr | undefined;
  if (exiting.length === 0) obstacle = { at: loop.latches[0].terminator, reason: 'it has no exit' };
  else if (!obstacle && limits.length === 1) backEdges = limits[0];
  else if (!obstacle && constants.length === limits.length) backEdges = Expr.of(constants.reduce(lesser));
  else obstacle ??= { at: exiting[0].terminator, reason: `it has ${exiting.length} exits` };

  const maxima = limits.map((limit) => greater(0n, evolution.boundsAt(loop.header).upper(limit)) + 1n);
  const max = maxima.length > 0 ? maxima.reduce(lesser) : undefined;
  const invariance = evolution.invarianceIn(loop);
  const sides = tested && exiting.length === 1 && !invariance.interruption ? [tested.right, tested.left] : [];
  const bound = sides.find((side) => invariance.isInvariant(side));
  return {
    backEdges,
    constant: backEdges?.plus(1n).constant,
    max,
    exits,
    limits,
    bound: bound && { value: bound, expr: evolution.of(bound, loop.header) },
    counter: unitCounterAmong(sides, max, loop, evolution),
    obstacle,
  };
}

function unitCounterAmong(
  tested: readonly Value[],
  max: bigint | undefined,
  loop: Loop,
  evolution: EvolutionQueries,
): UnitCounter | undefined {
  for (const value of tested) {
    const phi = asOpcode(asOpcode(value, 'add')?.operands[0] ?? value, 'phi');
    if (phi?.block !== loop.header || phi.type.kind !== 'int') continue;
    const recurrence = evolution.recurrenceOf(phi, loop);
    const step = recurrence?.step.constant;
    if (!recurrence || (step !== 1n && step !== -1n)) continue;
    const staysInRange = max !== undefined && max <= 1n << BigInt(phi.type.bits);
    return { phi, type: phi.type, start: recurrence.start, step, staysInRange };
  }
  return undefined;
}

const NO_COUNTER = 'its exit tests a value that is not a counter with a constant step';
export const MAY_WRAP = 'its counter may wrap around without reaching the bound';

/** Finds the first iteration in which a comparison fails, or says why it cannot. */
class ExitCounter {
  private readonly bounds: Bounds;
  /** Nothing but this comparison can end the loop, or stall it. */
  private readonly isOnlyWayOut: boolean;

  constructor(
    private readonly loop: Loop,
    private readonly evolution: EvolutionQueries,
    isOnlyExit: boolean,
  ) {
    this.bounds = evolution.boundsAt(loop.header);
    const { interruption, writes } = evolution.invarianceIn(loop);
    this.isOnlyWayOut =
      isOnlyExit &&
      !interruption &&
      writes.every((write) => !write.atomic) &&
      (loop.children.length === 0 || mustProgress(loop));
  }

  count(comparison: Comparison): Expr | string {
    const { predicate, left, right, isSameSign } = comparison;
    if (predicate === 'ne') return this.countUntilEqual(left, right);
    if (predicate === 'eq') return NO_COUNTER;
    const ordered = this.evolution.invarianceIn(this.loop).isInvariant(left)
      ? { ...comparison, predicate: swapPredicate(predicate), left: right, right: left }
      : comparison;
    const signed = isSignedPredicate(predicate);
    const count = this.countWhileOrdered(ordered, signed);
    return typeof count === 'string' && isSameSign ? this.countWhileOrdered(ordered, !signed) : count;
  }

  /** A counter whose step is a power of two revisits its values if it wraps, so a loop that must end never does. */
  private cannotWrap(step: bigint): boolean {
    return this.isOnlyWayOut && exactLog2(abs(step)) !== undefined && mustProgress(this.loop);
  }

  private linear(expr: Expr): { start: Expr; step: bigint } | undefined {
    const recurrence = this.evolution.split(expr, this.loop);
    const step = recurrence?.step.constant;
    return recurrence && step ? { start: recurrence.start, step } : undefined;
  }

  private countUntilEqual(left: Value, right: Value): Expr | string {
    const { evolution, bounds } = this;
    const { header } = this.loop;
    const bits = evolution.bitsOf(left);
    const gap = this.linear(evolution.of(left, header).minus(evolution.of(right, header)).modulo(bits));
    if (!gap) return NO_COUNTER;
    const stride = abs(gap.step);
    const toGo = (start: Expr) => start.times(gap.step > 0n ? -1n : 1n);

    let inexact: Expr | undefined;
    for (const signed of left.type.kind === 'int' ? [true, false] : [false]) {
      const exact = this.linear(evolution.exact(left, signed, header).minus(evolution.exact(right, signed, header)));
      if (exact?.step !== gap.step) continue;
      // A counter that cannot wrap becomes poison if it misses the bound, and branching on poison is undefined.
      const distance = toGo(exact.start);
      const steps = distance.dividedExactly(stride);
      if (steps && bounds.isAtLeast(steps, 0n)) return steps;
      if (this.isOnlyWayOut && distance.constant === undefined) inexact ??= distance;
    }

    const distance = toGo(gap.start);
    const shift = exactLog2(stride);
    const steps = (inexact ?? distance).dividedExactly(stride);
    if (steps && inexact) return steps;
    if (steps) {
      // Of the solutions of `stride × k ≡ distance`, which repeat with this period, the first one counts.
      const period = { bits: bits - (exactLog2(stride & -stride) ?? 0), signed: false };
      const unsigned = steps.substitute((atom) =>
        shift === 0 && atom.kind === 'value' && atom.format.signed && atom.format.bits === bits
          ? evolution.opaque(atom.value, 'unsigned')
          : undefined,
      );
      if (bounds.fits(steps, period)) return steps;
      return bounds.fits(unsigned, period) ? unsigned : evolution.wrap(steps, period, header);
    }
    if (!inexact && (distance.constant !== undefined || !this.cannotWrap(stride))) {
      return 'its counter may step over the bound';
    }
    const format = { bits, signed: false };
    return evolution.quotient(evolution.wrap(distance, format, header), stride, format);
  }

  /** For `last - first >= 4`, the distance between the two pointers, and the size of an element. */
  private pointerGap(value: Value, bound: bigint): { bytes: Expr; unit: bigint } | undefined {
    const { evolution, loop } = this;
    const quotient = asOpcode(value, 'ashr') ?? asOpcode(value, 'sdiv');
    const by = quotient?.has(Flag.exact) ? quotient.operands[1] : undefined;
    if (quotient && (by?.kind !== 'int' || by.signed <= 0n || (quotient.opcode === 'ashr' && by.signed > 16n)))
      return undefined;
    const unit = by?.kind !== 'int' ? 1n : quotient?.opcode === 'ashr' ? 1n << by.signed : by.signed;
    const format = { bits: evolution.bitsOf(value), signed: true };
    const ends = asOpcode(quotient?.operands[0] ?? value, 'sub')?.operands ?? [];
    const [last, first] = ends.map((end) => asOpcode(end, 'ptrtoint')?.operands[0]);
    if (!last || !first || [last, first].some((end) => evolution.bitsOf(end) !== format.bits)) return undefined;
    if (!this.bounds.fits(Expr.of(bound * unit), format)) return undefined;
    const bytes = evolution.of(last, loop.header).minus(evolution.of(first, loop.header));
    return { bytes: evolution.wrap(bytes, format, loop.header), unit };
  }

  private countWhileOrdered({ predicate, left, right }: Comparison, signed: boolean): Expr | string {
    const { evolution, bounds, loop } = this;
    const gap = signed && right.kind === 'int' ? this.pointerGap(left, right.signed) : undefined;
    const limit = evolution.split(evolution.exact(right, signed, loop.header).times(gap?.unit ?? 1n), loop);
    if (!limit) return 'its bound changes, or is read from memory that the loop may write';
    const format = { bits: evolution.bitsOf(left), signed };
    const exact = gap?.bytes ?? evolution.exact(left, signed, loop.header);
    // In `n - (i << 2)` only a part may wrap, which is no counter until the whole is taken to.
    const wrapsInPart = !gap && !exact.atom && exact.hasWrap(format.bits) && !evolution.split(exact, loop);
    const moving = wrapsInPart ? evolution.wrap(evolution.of(left, loop.header), format, loop.header) : exact;
    const isRising = predicate[1] === 'l';
    const direction = isRising ? 1n : -1n;
    const isInclusive = predicate[2] === 'e';
    // The first value that fails the test.
    const end = limit.start.plus(isInclusive ? direction : 0n);

    const { atom } = moving;
    const wrapping = atom?.kind === 'wrap' ? atom : undefined;
    if (wrapping && limit.step.constant !== 0n) return NO_COUNTER;
    const closing = limit.step.times(evolution.atoms.iteration(loop));
    const counter = this.linear((wrapping?.operands[0] ?? moving).minus(closing));
    if (!counter) return NO_COUNTER;
    const stride = counter.step * direction;
    if (stride < 0n) return 'its counter moves away from the bound';

    let { start } = counter;
    if (wrapping) {
      const { min, max } = limitsOf(wrapping.format);
      const isSafe = isRising ? bounds.isAtMost(end, max - stride + 1n) : bounds.isAtLeast(end, min + stride - 1n);
      if (!isSafe && !this.cannotWrap(stride)) return MAY_WRAP;
      start = evolution.wrap(start, wrapping.format, loop.header);
    }

    const doubled = { bits: 2 * format.bits, signed: true };
    let distance = end.minus(start).times(direction);
    const canPad =
      stride === 1n || bounds.isAtMost(distance.plus(stride - 1n), limitsOf({ ...format, signed: false }).max);
    if (!bounds.isAtLeast(distance, 1n - stride)) {
      // A start that has overflowed is poison, which does no harm if another exit is taken first.
      const fits = (!isInclusive || bounds.fits(end, format)) && (this.isOnlyWayOut || bounds.fits(start, format));
      const reached = evolution.atoms.operation(isRising ? 'max' : 'min', [end, start], fits ? format : doubled);
      distance = reached.minus(start).times(direction);
    }
    return evolution.quotient(distance.plus(stride - 1n), stride, {
      bits: canPad ? format.bits : doubled.bits,
      signed: false,
    });
  }
}
