/** What SVE's permutes and predicate scans compute. No straight-line IR can say it for a vector of any length. */
import { floatAdd, type Lane } from '../../arithmetic';
import { range } from '../../lists';
import { formatOf } from '../forms';
import type { VectorFunction } from '../record';

type Lanes = readonly Lane[];

const isOn = (lane: Lane): boolean => lane === 1n;
const lastOn = (predicate: Lanes): number => predicate.findLastIndex(isOn);

/** For each lane of the result, its source among `count` lanes of the first argument and then those of the second. */
const permutes: Readonly<Record<string, (lane: number, count: number) => number>> = {
  zip1: (lane, count) => (lane >> 1) + (lane % 2) * count,
  zip2: (lane, count) => ((lane + count) >> 1) + (lane % 2) * count,
  uzp1: (lane) => 2 * lane,
  uzp2: (lane) => 2 * lane + 1,
  trn1: (lane, count) => lane + (lane % 2) * (count - 1),
  trn2: (lane, count) => lane + 1 + (lane % 2) * (count - 1),
  rev: (lane, count) => count - 1 - lane,
};

/** A name such as `zip1.b32` moves a predicate's lanes in groups, one for each byte of such an element. */
export function permute(name: string): VectorFunction {
  const [stem, bits = '8'] = name.split('.b');
  const group = Number(bits) / 8;
  return (args) => {
    const lanes = args.flat();
    const count = args[0].length / group;
    return args[0].map((_, lane) => lanes[group * permutes[stem](Math.floor(lane / group), count) + (lane % group)]);
  };
}

export const table: VectorFunction = ([lanes, indices]) =>
  indices.map((index) => (index === undefined ? undefined : index < lanes.length ? lanes[Number(index)] : 0n));

export const window: VectorFunction = ([first, second, [start = 0n]]) =>
  start < first.length ? [...first.slice(Number(start)), ...second.slice(0, Number(start))] : first;

export const shiftIn: VectorFunction = ([lanes, [scalar]]) => [scalar, ...lanes.slice(0, -1)];

export const compact: VectorFunction = ([predicate, lanes]) =>
  [...lanes.filter((_, lane) => isOn(predicate[lane])), ...lanes.map(() => 0n)].slice(0, lanes.length);

export const splice: VectorFunction = ([predicate, first, second]) =>
  [...first.slice(predicate.findIndex(isOn), lastOn(predicate) + 1), ...second].slice(0, first.length);

export const lastActive: VectorFunction = ([predicate, lanes]) => [lanes.at(lastOn(predicate))];
export const afterLastActive: VectorFunction = ([predicate, lanes]) => [lanes[(lastOn(predicate) + 1) % lanes.length]];

export const breakAt =
  (isIncluded: boolean): VectorFunction =>
  ([governing, lanes]) => {
    const first = lanes.findIndex((lane, at) => isOn(lane) && isOn(governing[at]));
    return governing.map((lane, at) => (first < 0 || at < first + Number(isIncluded) ? lane : 0n));
  };

export const nextActive: VectorFunction = ([governing, lanes]) => {
  const last = lastOn(lanes);
  const next = governing.findIndex((lane, at) => at > last && isOn(lane));
  return lanes.map((_, at) => BigInt(at === next));
};

export const test =
  (end: 'first' | 'last'): VectorFunction =>
  ([governing, lanes]) => {
    const at = end === 'first' ? governing.findIndex(isOn) : lastOn(governing);
    return [at < 0 ? 0n : lanes[at]];
  };

/** Adds the halves' sums, with zeros for the lanes that are off and for those up to a power of two. */
export const sumAsTree: VectorFunction = ([predicate, lanes], type) => {
  const sum = (first: number, count: number): Lane => {
    if (count === 1) return isOn(predicate[first]) ? lanes[first] : 0n;
    const [low, high] = range(2).map((half) => sum(first + (half * count) / 2, count / 2));
    return low === undefined || high === undefined ? undefined : floatAdd(formatOf(type), low, high);
  };
  return [sum(0, 2 ** Math.ceil(Math.log2(lanes.length)))];
};
