/** Which reorderings of memory accesses are safe, and which can be made so by a test before the loop. */

import {
  type Access,
  type AddressRange,
  addressRange,
  dependenceBetween,
  periodicRange,
} from '../../../analysis/dependence';
import type { Evolution, Expr } from '../../../analysis/induction';
import type { Loop } from '../../../analysis/loops';
import { mention } from '../../../ir/printer';
import type { Instruction } from '../../../ir/values';
import { suggestNoalias } from '../../loops/suggest-noalias';
import type { VectorObstacle } from '../obstacles';
import type { Stream } from './accesses';
import type { Control } from './control';
import { alwaysOverlap } from './trial';

export type OverlapTest = { readonly description: string; readonly first: Access; readonly second: Access } & (
  | {
      /** Both move by `step`. They conflict if the later one is ahead, by less than a vector. */
      readonly kind: 'gap';
      readonly gap: Expr;
      readonly step: bigint;
    }
  | { readonly kind: 'ranges'; readonly ranges: readonly [AddressRange, AddressRange] }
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
  /** The shortest backward dependence, in iterations. */
  readonly maxLanes: number;
  readonly flows: readonly Flow[];
  readonly tests: readonly OverlapTest[];
  readonly obstacles: readonly VectorObstacle[];
}

const MAX_TESTS = 16;

export function describeAccessInWords({ instruction, isWrite, pointer }: Access): string {
  return isWrite
    ? `the store to ${mention(instruction.origin.expression ? instruction : pointer)}`
    : `the load of ${mention(instruction)}`;
}

/** `early` holds the loads that are needed before their place in the body. */
export function findDependences(
  streams: readonly Stream[],
  early: ReadonlySet<Instruction>,
  control: Control,
  evolution: Evolution,
): Dependences {
  const { loop } = control;
  const accesses = streams
    .flatMap((stream) => stream.members.map(({ access }) => ({ access, stream })))
    .sort((a, b) => control.positionOf(a.access.instruction) - control.positionOf(b.access.instruction));
  const tests = new Map<string, OverlapTest>();
  const obstacles: VectorObstacle[] = [];
  const flows: Omit<Flow, 'isExact'>[] = [];
  /** For each stream, how many accesses it may meet. */
  const meetings = new Map<Stream, number>();
  let maxLanes = Number.POSITIVE_INFINITY;

  for (const [index, later] of accesses.entries()) {
    for (const earlier of accesses.slice(0, index)) {
      const [first, second] = [earlier.access, later.access];
      if (earlier.stream === later.stream || (!first.isWrite && !second.isWrite)) continue;
      const dependence = dependenceBetween(first, second, loop, evolution);
      if (dependence.kind === 'independent') continue;
      for (const { stream } of [earlier, later]) meetings.set(stream, (meetings.get(stream) ?? 0) + 1);
      const isEarly = first.isWrite && later.stream.members.some(({ access }) => early.has(access.instruction));

      if (dependence.kind === 'distance') {
        const { least, most } = dependence;
        // Grouping may exchange two accesses, and then a dependence in either direction limits the lanes.
        const isExchanged = isEarly || control.positionOf(earlier.stream.at) > control.positionOf(later.stream.at);
        let limit = least < 0n ? Math.max(1, Number(-most)) : Number.POSITIVE_INFINITY;
        const canMeet = most > 0n || (most === 0n && control.follows(second.instruction, first.instruction));
        if (isExchanged && canMeet) limit = Math.min(limit, Math.max(1, Number(least)));
        maxLanes = Math.min(maxLanes, limit);
        if (limit === 1) obstacles.push(carriedObstacle(first, second));
        if (!first.isWrite && most < 0n)
          flows.push({ store: later.stream, load: earlier.stream, distance: Number(-most) });
        if (!second.isWrite && least > 0n)
          flows.push({ store: earlier.stream, load: later.stream, distance: Number(least) });
        continue;
      }

      const isInPlace = !isEarly && earlier.stream.members.length === 1 && later.stream.members.length === 1;
      const gap = isInPlace ? dependence.gap : undefined;
      const test = overlapTest(extentOf(earlier), extentOf(later), gap, control, evolution);
      if (test) tests.set(keyOf(test), test);
      else obstacles.push(unknownObstacle(first, second, dependence.gap, loop, evolution));
    }
  }
  if (tests.size > MAX_TESTS) {
    const [{ first, second }] = tests.values();
    obstacles.push({
      at: second.instruction,
      code: 'too-many-tests',
      message: `${tests.size} pairs of accesses may overlap, and at most ${MAX_TESTS} are tested at run time.`,
      suggestion: suggestNoalias(second.instruction, first.instruction),
    });
  }
  const judged = flows.map((flow) => ({ isExact: meetings.get(flow.load) === 1 && isElementwise(flow), ...flow }));
  return { maxLanes, flows: judged, tests: [...tests.values()], obstacles };
}

/** The fields of a strided stream as one access, so that one test serves them all. */
function extentOf({ access, stream }: { access: Access; stream: Stream }): Access {
  if (stream.kind !== 'strided') return access;
  const fields = 1 + Math.max(...stream.members.map(({ field }) => field));
  return { ...stream.lowest, size: fields * (access.size ?? 0) };
}

function isElementwise({ store, load, distance }: Omit<Flow, 'isExact'>): boolean {
  const isPlain = ({ kind, members, needsMask }: Stream) => kind === 'forward' && members.length === 1 && !needsMask;
  const [written, read] = [store.lowest, load.lowest];
  const gap = read.address && written.address?.start.minus(read.address.start).constant;
  return (
    isPlain(store) && isPlain(load) && store.element === load.element && Number(gap) === distance * (read.size ?? 0)
  );
}

function overlapTest(
  first: Access,
  second: Access,
  gap: Expr | undefined,
  { loop }: Control,
  evolution: Evolution,
): OverlapTest | undefined {
  if (first.pointer.type !== second.pointer.type || gap?.constant !== undefined) return undefined;
  const step = first.address?.step.constant;
  const [a, b] = [first, second].map(({ base, pointer }) => mention(first.base === second.base ? pointer : base));
  if (gap && step !== undefined && first.size === second.size && Math.abs(Number(step)) === first.size) {
    return { kind: 'gap', gap, step, first, second, description: `${b} does not start within one vector after ${a}` };
  }
  const [low, high] = [first, second].map((access) => rangeOf(access, loop, evolution));
  if (!low || !high || alwaysOverlap(low, high, loop, evolution)) return undefined;
  return { kind: 'ranges', ranges: [low, high], first, second, description: `${a} and ${b} do not overlap` };
}

function rangeOf(access: Access, loop: Loop, evolution: Evolution): AddressRange | undefined {
  return (access.periodic ? periodicRange : addressRange)(access, loop, evolution);
}

function keyOf(test: OverlapTest): string {
  if (test.kind === 'gap') return `${test.step} ${test.gap.key}`;
  return test.ranges
    .map(({ low, high }) => `${low.key}..${high.key}`)
    .sort()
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
