/** Cuts vectors up for an operation that takes only so many lanes. */
import type { Builder } from '../builder';
import { poison } from '../constants';
import { laneCount, type ScalarType, vectorType } from '../types';
import type { Value } from '../values';
import { pick } from './forms';

/** `count` lanes from `first` on. Those past the end are poison. */
export function slice(b: Builder, vector: Value, first: number, count: number): Value {
  const lanes = laneCount(vector.type);
  if (first === 0 && count === lanes) return vector;
  return pick(b, vector, undefined, count, (lane) => (first + lane < lanes ? first + lane : -1));
}

/** `convert` is given at most `most` lanes at a time, in order, and may give more than it was given. */
export function inPieces(b: Builder, value: Value, most: number, convert: (piece: Value) => Value): Value {
  const lanes = laneCount(value.type);
  if (value.type.kind !== 'vector')
    return b.extractElement(convert(b.insertElement(poison(vectorType(value.type as ScalarType, 1)), value, 0)), 0);
  if (lanes <= most) return slice(b, convert(value), 0, lanes);
  const half = 2 ** Math.ceil(Math.log2(lanes) - 1);
  const [low, high] = [0, half].map((first) => {
    const piece = slice(b, value, first, Math.min(half, lanes - first));
    return slice(b, inPieces(b, piece, most, convert), 0, half);
  });
  return pick(b, low, high, lanes, (lane) => lane);
}
