/** In which order the vector body may do its accesses, and what must be tested before the loop to make that safe. */

import {
  type Access,
  type AddressRange,
  addressRange,
  type Dependence,
  dependenceBetween,
  periodicRange,
} from '../../../analysis/dependence';
import type { Evolution, Expr } from '../../../analysis/induction';
import { isParallelIn } from '../../../analysis/loop-hints';
import type { Loop } from '../../../analysis/loops';
import { mention } from '../../../ir/printer';
import { suggestNoalias } from '../../loops/suggest-noalias';
import type { VectorObstacle } from '../obstacles';
import type { Technique, TechniqueUse } from '../techniques';
import { extentOf, type Stream } from './accesses';
import type { Control } from './control';
import type { Exits } from './exits';
import { beforeMeeting, type Horizon } from './horizons';
import { Schedule } from './schedule';
import { alwaysOverlap } from './trial';

export type OverlapTest = { readonly description: string; readonly first: Access; readonly second: Access } & (
  | {
      /** Both move by `step`. They conflict if the later one is ahead, by less than a vector. */
      readonly kind: 'gap';
      readonly gap: Expr;
      readonly step: bigint;
      /** The vector body exchanges them, so they conflict if the later one is level or behind. */
      readonly isExchanged: boolean;
    }
  | {
      readonly kind: 'ranges';
      readonly ranges: readonly [AddressRange, AddressRange];
      /** They do not conflict unless this is positive. */
      readonly lead: Expr | undefined;
    }
);

/** What `store` writes, `load` reads `distance` iterations later. */
export interface Flow {
  readonly store: Stream;
  readonly load: Stream;
  readonly distance: number;
  /** The load always reads just the element that this store wrote. */
  readonly isExact: boolean;
}

export interface Dependences {
  /** The streams, as the vector body does them. */
  readonly order: readonly Stream[];
  readonly horizons: readonly Horizon[];
  readonly uses: readonly TechniqueUse[];
  /** The shortest backward dependence, in iterations. */
  readonly maxLanes: number;
  readonly flows: readonly Flow[];
  readonly tests: readonly OverlapTest[];
  readonly obstacles: readonly VectorObstacle[];
}

const MAX_TESTS = 16;
const MAX_SPLITS = 4;

export function describeAccessInWords({
  instruction,
  isWrite,
  pointer,
}: Pick<Access, 'instruction' | 'isWrite' | 'pointer'>): string {
  return isWrite
    ? `the store to ${mention(instruction.origin.expression ? instruction : pointer)}`
    : `the load of ${mention(instruction)}`;
}

export interface DependenceSettings {
  readonly control: Control;
  readonly evolution: Evolution;
  readonly exits: Exits;
  readonly techniques: ReadonlySet<Technique>;
  /** The loads that must come before a stream. */
  needs(stream: Stream): Iterable<Stream>;
}

interface Member {
  readonly access: Access;
  readonly stream: Stream;
}

/** `earlier` and `later` in the program touch the same memory, `distance` iterations apart at the least. */
interface Constraint {
  readonly earlier: Member;
  readonly later: Member;
  readonly distance: number;
  /** Whether `later` gets there first. */
  readonly isBackward: boolean;
}

export function withoutDependences(streams: readonly Stream[]): Dependences {
  return {
    order: streams,
    horizons: [],
    uses: [],
    maxLanes: Number.POSITIVE_INFINITY,
    flows: [],
    tests: [],
    obstacles: [],
  };
}

export function findDependences(streams: readonly Stream[], settings: DependenceSettings): Dependences {
  const { control, evolution } = settings;
  const members = streams
    .flatMap((stream) => stream.members.map(({ access }) => ({ access, stream })))
    .sort((a, b) => control.positionOf(a.access.instruction) - control.positionOf(b.access.instruction));
  const constraints: Constraint[] = [];
  const unknown: [earlier: Member, later: Member, gap: Expr | undefined][] = [];
  const flows: Omit<Flow, 'isExact'>[] = [];
  /** For each stream, how many accesses it may meet. */
  const meetings = new Map<Stream, number>();

  for (const [index, later] of members.entries()) {
    for (const earlier of members.slice(0, index)) {
      const [first, second] = [earlier.access, later.access];
      if (earlier.stream === later.stream || (!first.isWrite && !second.isWrite)) continue;
      if (earlier.stream.table || later.stream.table) continue;
      const dependence = roundRing(earlier, later) ?? dependenceBetween(first, second, control.loop, evolution);
      if (dependence.kind === 'independent') continue;
      for (const { stream } of [earlier, later]) meetings.set(stream, (meetings.get(stream) ?? 0) + 1);
      if (dependence.kind === 'unknown') {
        // They may still meet within an iteration, so they keep their order.
        if ([first, second].every(({ instruction }) => isParallelIn(control.loop, instruction)))
          constraints.push({ earlier, later, distance: 0, isBackward: false });
        else unknown.push([earlier, later, dependence.gap]);
        continue;
      }
      const { least, most } = dependence;
      const isInOrder = control.follows(second.instruction, first.instruction);
      if (most > 0n || (most === 0n && isInOrder))
        constraints.push({ earlier, later, distance: Math.max(Number(least), isInOrder ? 0 : 1), isBackward: false });
      const period = earlier.stream.kind === 'periodic' ? first.periodic?.period : undefined;
      if (least < 0n || period)
        constraints.push({ earlier, later, distance: period ?? Math.max(1, Number(-most)), isBackward: true });
      if (!first.isWrite && (most < 0n || period))
        flows.push({ store: later.stream, load: earlier.stream, distance: period ?? Number(-most) });
      if (!second.isWrite && least > 0n)
        flows.push({ store: earlier.stream, load: later.stream, distance: Number(least) });
    }
  }

  const resolver = new Resolver(streams, settings);
  for (const constraint of constraints.sort((a, b) => a.distance - b.distance)) resolver.order(constraint);
  for (const [earlier, later, gap] of unknown) resolver.separate(earlier, later, gap);
  const judged = flows.map((flow) => ({ isExact: meetings.get(flow.load) === 1 && isElementwise(flow), ...flow }));
  return { ...resolver.finish(), flows: judged };
}

/** Two accesses to one element of a ring meet in the same iteration, and again after each turn. */
function roundRing(earlier: Member, later: Member): Dependence | undefined {
  const [a, b] = [earlier, later].map(({ access, stream }) =>
    stream.kind === 'periodic' ? access.periodic : undefined,
  );
  const isSame = a?.kind === 'cycles' && b?.kind === 'cycles' && a.period === b.period && a.start.equals(b.start);
  return isSame && earlier.access.size === later.access.size ? { kind: 'distance', least: 0n, most: 0n } : undefined;
}

/** Meets each dependence by the order of the streams, by fewer lanes, by a split or by a test. */
class Resolver {
  private readonly schedule: Schedule;
  private readonly tests = new Map<string, OverlapTest>();
  private readonly horizons = new Map<string, Horizon>();
  private readonly obstacles: VectorObstacle[] = [];
  private readonly uses: TechniqueUse[] = [];
  private maxLanes: number;

  constructor(
    private readonly streams: readonly Stream[],
    private readonly settings: DependenceSettings,
  ) {
    this.schedule = new Schedule(streams, settings.needs);
    this.maxLanes = Math.min(
      ...streams.map(
        ({ kind, isWrite, lowest }) =>
          (kind === 'periodic' && isWrite && lowest.periodic?.period) || Number.POSITIVE_INFINITY,
      ),
    );
  }

  order({ earlier, later, distance, isBackward }: Constraint): void {
    const [before, after] = isBackward ? [later, earlier] : [earlier, later];
    const mayMove = !isBackward || this.settings.techniques.has('reorder');
    if (!mayMove || !this.schedule.require(before.stream, after.stream)) {
      this.maxLanes = Math.min(this.maxLanes, Math.max(distance, 1));
      if (distance <= 1) this.obstacles.push(carriedObstacle(earlier.access, later.access));
    } else if (isBackward) {
      const message = `The vector body does ${describeAccessInWords(later.access)} before ${describeAccessInWords(earlier.access)}, which reaches the same memory ${distance === 1 ? 'one iteration' : `${distance} iterations`} later.`;
      this.uses.push({ technique: 'reorder', at: later.access.instruction, message });
    }
  }

  separate(earlier: Member, later: Member, gap: Expr | undefined): void {
    const { control, evolution } = this.settings;
    const [first, second] = [earlier, later].map(({ access, stream }) => extentOf(stream, access));
    // A packed store never catches up with a load that starts level with it, or ahead.
    const trails =
      later.stream.cursor &&
      second.isWrite &&
      earlier.stream.kind === 'forward' &&
      !first.isWrite &&
      first.size === second.size;
    const lead =
      trails && first.address && this.schedule.require(earlier.stream, later.stream)
        ? second.address?.start.minus(first.address.start)
        : undefined;
    if (lead?.constant !== undefined && lead.constant <= 0n) return;

    const isTestable = first.pointer.type === second.pointer.type && gap?.constant === undefined;
    const test = isTestable ? (this.gapTest(earlier, later, gap) ?? this.rangeTest(first, second, lead)) : undefined;
    const standsStill = [earlier, later].some(({ stream }) => stream.kind === 'uniform');
    if (isTestable && (!test || standsStill) && this.split(earlier, later, first, second)) return;
    if (test) this.tests.set(keyOf(test), test);
    else this.obstacles.push(unknownObstacle(earlier.access, later.access, gap, control.loop, evolution));
  }

  finish(): Omit<Dependences, 'flows'> {
    const { obstacles, maxLanes, uses } = this;
    const tests = [...this.tests.values()];
    if (tests.length > MAX_TESTS) {
      const [{ first, second }] = tests;
      obstacles.push({
        at: second.instruction,
        code: 'too-many-tests',
        message: `${tests.length} pairs of accesses may overlap, and at most ${MAX_TESTS} are tested at run time.`,
        suggestion: suggestNoalias(second.instruction, first.instruction),
      });
    }
    return { order: this.schedule.order, horizons: [...this.horizons.values()], uses, maxLanes, tests, obstacles };
  }

  private gapTest(earlier: Member, later: Member, gap: Expr | undefined): OverlapTest | undefined {
    const [first, second] = [earlier.access, later.access];
    const step = first.address?.step.constant;
    const isPlain = earlier.stream.members.length === 1 && later.stream.members.length === 1;
    if (!gap || !isPlain || step === undefined || first.size !== second.size || Math.abs(Number(step)) !== first.size)
      return undefined;
    const isExchanged = !this.schedule.require(earlier.stream, later.stream);
    const [a, b] = namesOf(first, second);
    const description = isExchanged
      ? `${a} does not start at ${b} or within one vector after it`
      : `${b} does not start within one vector after ${a}`;
    return { kind: 'gap', gap, step, isExchanged, first, second, description };
  }

  private rangeTest(first: Access, second: Access, lead: Expr | undefined): OverlapTest | undefined {
    const { control, evolution, exits } = this.settings;
    const [low, high] = [first, second].map((access) => rangeOf(access, control.loop, evolution, exits.lastIteration));
    if (!low || !high || (!lead && alwaysOverlap(low, high, control.loop, evolution))) return undefined;
    const [a, b] = namesOf(first, second);
    const description = lead ? `${b} does not start inside ${a}` : `${a} and ${b} do not overlap`;
    return { kind: 'ranges', ranges: [low, high], lead, first, second, description };
  }

  /** A vector of a periodic stream must start at a multiple of its lanes, which a split would upset. */
  private split(earlier: Member, later: Member, first: Access, second: Access): boolean {
    const isAllowed =
      this.settings.techniques.has('split-range') && this.streams.every(({ kind }) => kind !== 'periodic');
    const isAffine = !earlier.stream.cursor && !later.stream.cursor;
    const horizon = isAllowed && isAffine && first.base === second.base ? beforeMeeting(first, second) : undefined;
    if (!horizon) return false;
    const key = [first, second]
      .map(({ address, size }) => `${address?.start.key} ${address?.step.key} ${size}`)
      .sort()
      .join();
    if (this.horizons.has(key)) return true;
    if (this.horizons.size === MAX_SPLITS) return false;
    this.horizons.set(key, horizon);
    const message = `The loop is split where ${describeAccessInWords(earlier.access)} meets ${describeAccessInWords(later.access)}. Vectors do the iterations on either side.`;
    this.uses.push({ technique: 'split-range', at: second.instruction, message });
    return true;
  }
}

function namesOf(first: Access, second: Access): string[] {
  return [first, second].map(({ base, pointer }) => mention(first.base === second.base ? pointer : base));
}

function isElementwise({ store, load, distance }: Omit<Flow, 'isExact'>): boolean {
  if (store.kind === 'periodic') return store.element === load.element;
  const isPlain = ({ kind, members, needsMask }: Stream) => kind === 'forward' && members.length === 1 && !needsMask;
  const [written, read] = [store.lowest, load.lowest];
  const gap = read.address && written.address?.start.minus(read.address.start).constant;
  return (
    isPlain(store) && isPlain(load) && store.element === load.element && Number(gap) === distance * (read.size ?? 0)
  );
}

function rangeOf(access: Access, loop: Loop, evolution: Evolution, lastIteration?: Expr): AddressRange | undefined {
  return access.periodic
    ? periodicRange(access, loop, evolution)
    : addressRange(access, loop, evolution, lastIteration);
}

function keyOf(test: OverlapTest): string {
  if (test.kind === 'gap') return `${test.step} ${test.gap.key} ${test.isExchanged}`;
  return test.ranges
    .map(({ low, high }) => `${low.key}..${high.key}`)
    .sort()
    .concat(test.lead?.key ?? '')
    .join();
}

function carriedObstacle(first: Access, second: Access): VectorObstacle {
  const [a, b] = [describeAccessInWords(first), describeAccessInWords(second)];
  let harm = `${a} would overwrite what ${b} has yet to read`;
  if (second.isWrite)
    harm = first.isWrite ? 'the wrong one would be the last to write' : `${a} would read the old value`;
  return {
    at: first.instruction,
    code: 'dependence',
    message: `In neighbouring iterations, ${a} and ${b} touch the same memory. Done side by side, ${harm}.`,
  };
}

function whyUntestable(accesses: readonly Access[], loop: Loop, evolution: Evolution): string {
  const [first, second] = accesses;
  if (first.pointer.type !== second.pointer.type) return 'they are in different address spaces';
  const dependsOnData = ({ pointer }: Access): boolean =>
    evolution.of(pointer, loop.header).some((atom) => atom.kind === 'value' && evolution.varies(atom, loop));
  if (accesses.some(dependsOnData)) return 'an address depends on the data, or is not linear in the counter';
  const isComputable = accesses.every((access) => rangeOf(access, loop, evolution));
  return isComputable ? 'their ranges run into each other' : 'their ranges cannot be computed before the loop';
}

function unknownObstacle(
  first: Access,
  second: Access,
  gap: Expr | undefined,
  loop: Loop,
  evolution: Evolution,
): VectorObstacle {
  const pair = `${describeAccessInWords(first)} and ${describeAccessInWords(second)}`;
  const at = (second.address && !first.address ? first : second).instruction;
  if (gap?.constant !== undefined && first.address?.step.constant === 0n) {
    const message = `Every iteration passes a value to the next through memory: ${pair} stay at one address.`;
    return { at, code: 'dependence', message };
  }
  const cause = whyUntestable([first, second], loop, evolution);
  return {
    at,
    code: 'unknown-dependence',
    message: `Two lanes could meet at one address in ${pair}, and no test can rule that out, because ${cause}.`,
    suggestion: suggestNoalias(second.instruction, first.instruction),
  };
}
