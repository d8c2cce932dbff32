/** Whether two loads or stores of one loop can touch the same bytes, and how many iterations apart. */

import { i64 } from '../ir/types';
import type { Instruction, Value } from '../ir/values';
import { accessedLocation } from './aliasing';
import { type Evolution, type Expander, Expr, type IntFormat, type Recurrence } from './induction';
import { abs, divideUp, greater, lesser } from './induction/bounds';
import { wrapNumber } from './induction/expression';
import type { Loop } from './loops';
import { findPeriodic, type Periodic } from './periodic';

/** Something to test before the loop, with `Expander.fits`. */
export interface Assumption {
  readonly expr: Expr;
  readonly format: IntFormat;
}

export interface Access {
  readonly instruction: Instruction;
  readonly isWrite: boolean;
  readonly pointer: Value;
  /** In bytes. Undefined for a scalable vector. */
  readonly size: number | undefined;
  /** The address in bytes, if it moves by an invariant step. */
  readonly address: Recurrence | undefined;
  /** Otherwise, how it moves if it follows the counter in groups. */
  readonly periodic: Periodic | undefined;
  /** The pointer that `address` is an offset from. */
  readonly base: Value;
  /** `address` is right only if these hold: they say that a narrow index does not wrap around. */
  readonly assumptions: readonly Assumption[];
}

export type Dependence =
  | { readonly kind: 'independent' }
  /** What `first` touches in iteration `i`, `second` touches in iterations `i + least` to `i + most`, and no others. */
  | { readonly kind: 'distance'; readonly least: bigint; readonly most: bigint }
  /** `gap` is the second address less the first, where that is the same in every iteration. */
  | { readonly kind: 'unknown'; readonly gap: Expr | undefined };

/** The bytes from `low` up to, but not including, `high`. */
export interface AddressRange {
  readonly base: Value;
  readonly low: Expr;
  readonly high: Expr;
  /** How many steps lie between its ends, and the most bytes that one takes. */
  readonly steps: Expr;
  readonly longestStep: bigint;
}

export const ONLY_ZERO: IntFormat = { bits: 0, signed: false };

const independent: Dependence = { kind: 'independent' };
/** With more than this, the addresses could wrap around and meet again. */
const MAX_STRIDE = 1n << 30n;
const MAX_RANGE_STEP = MAX_STRIDE << 8n;

/** For a `load` or `store`. An index that might wrap is taken not to until iteration `assumedTo`, behind a run-time test. */
export function describeAccess(instruction: Instruction, loop: Loop, evolution: Evolution, assumedTo?: Expr): Access {
  const { pointer, size } = accessedLocation(instruction);
  const written = evolution.of(pointer, loop.header);
  const assumptions: Assumption[] = [];
  const address = evolution.split(assumedTo ? unwrap(written, assumedTo, loop, evolution, assumptions) : written, loop);
  return {
    instruction,
    isWrite: instruction.opcode === 'store',
    pointer,
    size,
    address,
    periodic: address || !size ? undefined : findPeriodic(written, size, loop, evolution),
    base: evolution.baseOf(pointer, loop.header),
    assumptions: address ? assumptions : [],
  };
}

/**
 * `a[i * stride]`, with a stride known only at run time, is taken to move by one element, behind a test. A stride
 * that is at least the trip count, or that is used in a nest, more likely steps down a column.
 */
export function assumeUnitStride(access: Access, loop: Loop, evolution: Evolution): Access {
  const { address, size } = access;
  const stride = size === undefined ? undefined : address?.step.dividedExactly(BigInt(size));
  if (
    !address ||
    loop.parent ||
    stride?.offset !== 0n ||
    stride.terms.length !== 1 ||
    stride.terms[0].coefficient !== 1n
  )
    return access;
  const { backEdges } = evolution.tripCount(loop);
  if (!backEdges || evolution.boundsAt(loop.header).isAtLeast(stride.minus(backEdges), 0n)) return access;
  return {
    ...access,
    address: { start: address.start, step: Expr.of(BigInt(size as number)) },
    assumptions: access.assumptions.concat({ expr: stride.minus(1n), format: ONLY_ZERO }),
  };
}

/** Fewer bits are a mask such as `i & 3`, which is meant to wrap. */
const mayOutlastLoop = ({ bits }: IntFormat): boolean => bits >= 8 && bits <= 32;

/** A counter moves one way, so it does not wrap if its last value fits. */
function unwrap(expr: Expr, backEdges: Expr, loop: Loop, evolution: Evolution, assumptions: Assumption[]): Expr {
  return expr.substitute((atom) => {
    if (atom.kind !== 'wrap' || !mayOutlastLoop(atom.format) || !evolution.varies(atom, loop)) return undefined;
    const { max = 0n } = evolution.tripCount(loop);
    const index = evolution.split(atom.operands[0].modulo(atom.format.bits), loop);
    const step = index?.step.constant;
    if (max > 1n << 64n || !index || step === undefined || abs(step) > MAX_STRIDE) return undefined;
    // With more trips than the index has values, the test could never pass.
    const span = 1n << BigInt(atom.format.bits);
    if (evolution.boundsAt(loop.header).isAtLeast(backEdges.times(abs(step)), span)) return undefined;
    const start = evolution.wrap(index.start, atom.format, loop.header);
    const last = start.plus(backEdges.times(step));
    if (last.constant !== undefined && wrapNumber(last.constant, atom.format) !== last.constant) return undefined;
    if (max > 1n << 32n) assumptions.push({ expr: backEdges, format: { bits: 32, signed: false } });
    assumptions.push({ expr: last, format: atom.format });
    return start.plus(evolution.atoms.iteration(loop).times(step));
  });
}

/** Two loads are compared like any other pair, so that their distance can be asked for too. */
export function dependenceBetween(first: Access, second: Access, loop: Loop, evolution: Evolution): Dependence {
  const dependence = dependenceByAddress(first, second, loop, evolution);
  const isOpen = dependence.kind === 'unknown' && dependence.gap?.constant === undefined;
  return isOpen && evolution.aliasing.arePromisedApart(first.instruction, second.instruction, loop)
    ? independent
    : dependence;
}

function dependenceByAddress(first: Access, second: Access, loop: Loop, evolution: Evolution): Dependence {
  if (evolution.aliasing.areDistinctObjects(first.pointer, second.pointer)) return independent;
  const { address: a } = first;
  const { address: b } = second;
  if (!a || !b || first.size === undefined || second.size === undefined) return { kind: 'unknown', gap: undefined };
  const [firstSize, secondSize] = [BigInt(first.size), BigInt(second.size)];
  const apart = b.start.minus(a.start).modulo(evolution.bitsOf(first.pointer));
  const gap = a.step.equals(b.step) ? apart : undefined;
  const step = a.step.constant;

  if (gap?.constant !== undefined && step !== undefined && abs(step) <= MAX_STRIDE) {
    // They overlap when -secondSize < gap + step × distance < firstSize.
    const [low, high] = [1n - secondSize - gap.constant, firstSize - 1n - gap.constant];
    if (step === 0n) return low <= 0n && high >= 0n ? { kind: 'unknown', gap } : independent;
    let least = divideUp(step > 0n ? low : -high, abs(step));
    let most = -divideUp(step > 0n ? -high : low, abs(step));
    const { max } = evolution.tripCount(loop);
    if (max !== undefined) [least, most] = [greater(least, 1n - max), lesser(most, max - 1n)];
    return least > most ? independent : { kind: 'distance', least, most };
  }

  // A first access that starts no further back and moves faster only ever touches what the second will reach later.
  const slower = b.step.constant;
  if (apart.constant !== undefined && step !== undefined && slower !== undefined) {
    const { max } = evolution.tripCount(loop);
    const staysAhead = slower > 0n && step > slower && step <= MAX_STRIDE && apart.constant + secondSize <= step;
    if (staysAhead && max !== undefined && max <= MAX_STRIDE << 2n && apart.constant > -MAX_STRIDE)
      return { kind: 'distance', least: 0n, most: max };
  }

  // Every difference of the two addresses leaves the same remainder by a power of two that divides all its terms.
  const coefficients = apart.terms
    .map((term) => term.coefficient)
    .concat([a.step, b.step].flatMap(({ offset, terms }) => terms.map((term) => term.coefficient).concat(offset)));
  const union = coefficients.reduce((bits, coefficient) => bits | coefficient, 0n);
  const unit = union & -union;
  const remainder = apart.offset & (unit - 1n);
  if (unit > 0n && remainder >= firstSize && unit - remainder >= secondSize) return independent;
  return first.base === second.base && areRangesApart(first, second, loop, evolution)
    ? independent
    : { kind: 'unknown', gap };
}

function areRangesApart(first: Access, second: Access, loop: Loop, evolution: Evolution): boolean {
  // Ordering needs the true addresses, and not only their low bits.
  const [a, b] = [first, second].map((access) => {
    const address = evolution.split(evolution.exact(access.pointer, false, loop.header), loop);
    return addressRange({ ...access, address }, loop, evolution);
  });
  const bounds = evolution.boundsAt(loop.header);
  return !!a && !!b && (bounds.isAtLeast(b.low.minus(a.high), 0n) || bounds.isAtLeast(a.low.minus(b.high), 0n));
}

/** All that the access would touch if it ran in every iteration up to `lastIteration`. */
export function addressRange(
  { address, size, base }: Access,
  loop: Loop,
  evolution: Evolution,
  lastIteration = evolution.tripCount(loop).backEdges,
): AddressRange | undefined {
  if (!address || size === undefined) return undefined;
  const { start, step } = address;
  const backEdges = step.constant === 0n ? Expr.of(0n) : lastIteration;
  if (!backEdges) return undefined;
  const last = start.plus(step.times(backEdges));
  const bounds = evolution.boundsAt(loop.header);
  const isRising = bounds.isAtLeast(step, 0n) && bounds.isAtMost(step, MAX_RANGE_STEP);
  if (!isRising && !(bounds.isAtMost(step, 0n) && bounds.isAtLeast(step, -MAX_RANGE_STEP))) return undefined;
  const [low, highest] = isRising ? [start, last] : [last, start];
  const longestStep = abs(step.constant ?? MAX_RANGE_STEP);
  return { base, low, high: highest.plus(BigInt(size)), steps: backEdges, longestStep };
}

/** The same for an access that has no `address`, but is periodic. A cycle counts whole, however short the loop. */
export function periodicRange(
  { periodic, size, base }: Access,
  loop: Loop,
  evolution: Evolution,
): AddressRange | undefined {
  const { backEdges, max } = evolution.tripCount(loop);
  if (!periodic || !size || !backEdges || max === undefined || max > 1n << 64n) return undefined;
  const [period, bytes] = [BigInt(periodic.period), BigInt(size)];
  const steps =
    periodic.kind === 'cycles'
      ? Expr.of(period - 1n)
      : evolution.quotient(backEdges, period, { bits: 64, signed: false });
  return {
    base,
    low: periodic.start,
    high: periodic.start.plus(steps.plus(1n).times(bytes)),
    steps,
    longestStep: bytes,
  };
}

/**
 * An `i1` that is true when the range may run round the end of the address space, which defeats an overlap test. Only
 * that of a conditional access can, since it takes in iterations that do not run it.
 */
export function buildWrapTest({ base, low, high, steps, longestStep }: AddressRange, expander: Expander): Value {
  const { builder, evolution } = expander;
  const mostSteps = (1n << BigInt(evolution.bitsOf(base) - 1)) / (longestStep + 1n);
  const isLong = builder.icmp('ugt', expander.int(steps, i64), mostSteps);
  return builder.or(isLong, builder.icmp('ugt', expander.pointer(low, base), expander.pointer(high, base)));
}

/** An `i1` that is true when the ranges share a byte. They must be in one address space. */
export function buildOverlapTest(a: AddressRange, b: AddressRange, expander: Expander): Value {
  const startsBelow = (one: AddressRange, other: AddressRange) =>
    expander.builder.icmp('ult', expander.pointer(one.low, one.base), expander.pointer(other.high, other.base));
  return expander.builder.and(startsBelow(a, b), startsBelow(b, a));
}
