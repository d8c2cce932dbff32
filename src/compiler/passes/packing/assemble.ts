/** Shuffles lanes of any number of vectors into one. */
import type { Builder } from '../../ir/builder';
import { laneCount } from '../../ir/types';
import type { Value } from '../../ir/values';

export interface LaneOf {
  readonly vector: Value;
  readonly lane: number;
}

/** A lane without a place may come out as anything, poison included. With no places at all, there is no vector. */
export function assemble(b: Builder, places: readonly (LaneOf | undefined)[]): Value | undefined {
  let result: Value | undefined;
  for (const vector of new Set(places.map((place) => place?.vector))) {
    if (!vector) continue;
    const mask = places.map((place) => (place?.vector === vector ? place.lane : -1));
    result = result ? blend(b, result, vector, mask) : permute(b, vector, mask);
  }
  return result;
}

function permute(b: Builder, vector: Value, mask: readonly number[]): Value {
  const isInPlace = laneCount(vector.type) === mask.length && mask.every((from, lane) => from < 0 || from === lane);
  return isInPlace ? vector : b.shuffle(vector, undefined, mask);
}

/** `into`, but for the lanes that `mask` takes from `vector`. */
function blend(b: Builder, into: Value, vector: Value, mask: readonly number[]): Value {
  const fits = vector.type === into.type;
  return b.shuffle(
    into,
    fits ? vector : permute(b, vector, mask),
    mask.map((from, lane) => (from < 0 ? lane : mask.length + (fits ? from : lane))),
  );
}
