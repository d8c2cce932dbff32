/** Steps of portable forms that change the width or the number of lanes. */
import { maxValue, minValue } from '../arithmetic';
import type { Builder } from '../builder';
import { intOrSplat } from '../constants';
import { elementBits, laneCount, type Type } from '../types';
import type { Value } from '../values';
import { integersLike, pick } from './forms';

/** Each operand in lanes twice as wide. */
export function widened(b: Builder, operands: readonly Value[], signed: boolean): Value[] {
  return operands.map((value) => b.resize(value, integersLike(value.type, 2 * elementBits(value.type)), signed));
}

export const evenAndOdd = (b: Builder, vector: Value): Value[] =>
  [0, 1].map((first) => pick(b, vector, undefined, laneCount(vector.type) / 2, (lane) => 2 * lane + first));

/** Adds each run of neighbouring lanes, to give as many as `type` has. */
export function addNeighbours(b: Builder, vector: Value, type: Type): Value {
  if (laneCount(vector.type) === laneCount(type)) return b.resize(vector, type, false);
  const [even, odd] = evenAndOdd(b, vector);
  return addNeighbours(b, b.add(even, odd), type);
}

/** Truncates to `type`. A lane that does not fit becomes the nearest that does. */
export function saturated(b: Builder, value: Value, type: Type, fromSigned: boolean, toSigned: boolean): Value {
  const limited = (name: string, source: Value, limit: bigint): Value =>
    b.intrinsic(name, value.type, [source, intOrSplat(value.type, limit)]);
  const bits = elementBits(type);
  const capped = limited(fromSigned ? 'smin' : 'umin', value, maxValue(bits, toSigned));
  return b.cast('trunc', fromSigned ? limited('smax', capped, minValue(bits, toSigned)) : capped, type);
}
