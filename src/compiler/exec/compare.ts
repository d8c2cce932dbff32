/** Whether a run after a pass did what the run of the original did. It may be more defined, but not otherwise differ. */
import { floatToNumber, isIeeeFormat, type Lane } from '../ir/arithmetic';
import type { IrFunction } from '../ir/function';
import { f32, f64, floatTypes, i8, type ScalarType } from '../ir/types';
import { flatten } from './data';
import { spellLane } from './lane-text';
import { Mark, PAGE_SIZE, type Region } from './memory';
import { signednessOf } from './signedness';
import { describeStop, type Stop } from './stop';
import type { World } from './world';

export interface Run {
  readonly world: World;
  readonly stop: Stop;
}

export interface Difference {
  /** `the result`, a buffer or global such as `%d`, `the output`, a call, or `the run`. */
  readonly place: string;
  readonly lane?: number;
  readonly expected: string;
  readonly actual: string;
}

/** `inconclusive`: they differ, but the original took a liberty that may account for it. */
export type Comparison = 'same' | 'inconclusive' | Difference;

/** How far apart, relatively, floats that may be rounded differently still count as the same. */
const TOLERANCE = 1e-4;

function lanesAgree(type: ScalarType, expected: Lane, actual: Lane, isLoose: boolean): boolean {
  if (expected === undefined || expected === actual) return true;
  if (actual === undefined || !isIeeeFormat(type.text)) return false;
  const [a, b] = [floatToNumber(type.text, expected), floatToNumber(type.text, actual)];
  return (Number.isNaN(a) && Number.isNaN(b)) || (isLoose && Math.abs(a - b) <= TOLERANCE * Math.abs(a));
}

class Comparer {
  private readonly isLoose: boolean;

  constructor(
    private readonly before: Run,
    private readonly after: Run,
    private readonly fn: IrFunction,
  ) {
    this.isLoose = before.world.liberties.has('fusion') || before.world.liberties.has('other');
  }

  compare(): Difference | undefined {
    const resultType = this.fn.signature.result;
    const [old, now] = [this.before.stop, this.after.stop];
    if (old.kind !== now.kind) return { place: 'the run', expected: describeStop(old), actual: describeStop(now) };
    if (old.kind !== 'returned' || now.kind !== 'returned') return this.calls() ?? this.output();
    const types = resultType.kind === 'void' ? [] : this.before.world.shapes.scalarTypes(resultType);
    return (
      this.lanes('the result', types, flatten(old.value), flatten(now.value)) ??
      this.memory() ??
      this.calls() ??
      this.output()
    );
  }

  private differs(place: string, lane: number | undefined, type: ScalarType, expected: Lane, actual: Lane): Difference {
    const { memory } = this.before.world;
    const spell = (bits: Lane) => spellLane(type, bits, memory, signednessOf(this.fn));
    return { place, lane, expected: spell(expected), actual: spell(actual) };
  }

  private lanes(
    place: string,
    types: readonly ScalarType[],
    expected: readonly Lane[],
    actual: readonly Lane[],
  ): Difference | undefined {
    const lane = types.findIndex((type, index) => !lanesAgree(type, expected[index], actual[index], this.isLoose));
    return lane < 0
      ? undefined
      : this.differs(place, types.length > 1 ? lane : undefined, types[lane], expected[lane], actual[lane]);
  }

  private calls(): Difference | undefined {
    const [old, now] = [this.before.world.externalCalls, this.after.world.externalCalls];
    for (let index = 0; index < Math.max(old.length, now.length); index++) {
      const place = `external call ${index + 1}`;
      const [expected, actual] = [old[index], now[index]].map((call) => (call ? `@${call.name}` : 'no call'));
      if (expected !== actual) return { place, expected, actual };
      const difference = this.lanes(
        `the arguments of ${place}, of ${expected}`,
        old[index].types,
        old[index].lanes,
        now[index].lanes,
      );
      if (difference) return difference;
    }
    return undefined;
  }

  private output(): Difference | undefined {
    const [expected, actual] = [this.before.world.output, this.after.world.output];
    return expected === actual
      ? undefined
      : { place: 'the output', expected: JSON.stringify(expected), actual: JSON.stringify(actual) };
  }

  private memory(): Difference | undefined {
    for (const old of this.before.world.memory.regions) {
      const now = old.spec.isVisible ? this.counterpartOf(old) : undefined;
      if (!now || old.pages.size + now.pages.size === 0) continue;
      const dirty = [old, now].flatMap(({ pages }) =>
        [...pages].filter(([, page]) => page.isDirty).map(([index]) => index),
      );
      for (const index of [...new Set(dirty)].sort((a, b) => a - b)) {
        const difference = this.page(old, now, index * PAGE_SIZE);
        if (difference) return difference;
      }
    }
    return undefined;
  }

  /** In another module, a global may lie elsewhere. A block that was freed has none. */
  private counterpartOf({ spec: { base, name } }: Region): Region | undefined {
    const { memory } = this.after.world;
    const region = memory.regionBelow(base);
    if (region?.spec.base === base && region.spec.name === name) return region;
    return name[0] === '@' ? memory.regions.find(({ spec }) => spec.name === name) : undefined;
  }

  private page(old: Region, now: Region, start: number): Difference | undefined {
    const { memory } = this.before.world;
    for (let offset = start; offset < Math.min(start + PAGE_SIZE, old.spec.size); offset++) {
      if (memory.isPoison(old.markAt(offset))) continue;
      if (old.byteAt(offset) === now.byteAt(offset) && now.markAt(offset) !== Mark.poison) continue;
      const { type, at } = this.laneAround(old, offset);
      const size = this.before.world.shapes.storeSize(type);
      const actual = now.markAt(offset) === Mark.poison ? undefined : now.bitsAt(at, size);
      if (type.kind === 'float' && lanesAgree(type, old.bitsAt(at, size), actual, this.isLoose)) continue;
      return this.differs(old.spec.name, Math.floor(at / size), type, old.bitsAt(at, size), actual);
    }
    return undefined;
  }

  /** The float that was stored over a byte, or else the lane of the object's own type. */
  private laneAround(region: Region, offset: number): { type: ScalarType; at: number } {
    for (let at = offset; at > offset - 8 && at >= 0; at--) {
      const size = region.markAt(at) - Mark.float;
      const type = { 2: floatTypes.half, 4: f32, 8: f64 }[size];
      if (type && at + size > offset) return { type, at };
    }
    const type = region.spec.laneType ?? i8;
    return { type, at: offset - (offset % this.before.world.shapes.allocSize(type)) };
  }
}

/**
 * `before` must be a strict run of `fn` that returned or exited. `contrary` gives the same run with its choices made the
 * other way: a difference that is the same for both does not come from them.
 */
export function compareRuns(before: Run, after: Run, fn: IrFunction, contrary?: () => Run): Comparison {
  if (after.stop.kind === 'unsupported') return 'inconclusive';
  const difference = new Comparer(before, after, fn).compare();
  const { liberties } = before.world;
  if (!difference || liberties.size === 0) return difference ?? 'same';
  const other = liberties.has('other') ? undefined : contrary?.();
  if (other?.stop.kind !== before.stop.kind) return 'inconclusive';
  const again = new Comparer(other, after, fn).compare();
  const isSteady = again?.place === difference.place && again.lane === difference.lane;
  const [one, two] = [difference, again].map((each) => Number(each?.expected));
  const isNear = liberties.has('fusion') && Math.abs(one - two) < TOLERANCE * Math.abs(one);
  return isSteady && (again.expected === difference.expected || isNear) ? difference : 'inconclusive';
}

/** One sentence, without its full stop. */
export function describeDifference({ place, lane, expected, actual }: Difference): string {
  if (place === 'the run') return `before, ${expected}; after, ${actual}`;
  return `${lane === undefined ? place : `lane ${lane} of ${place}`} should be ${expected}, and is ${actual}`;
}
