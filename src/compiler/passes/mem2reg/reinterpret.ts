/** Reads and writes some bytes of a value in a register, as a load or store would in memory. */

import { allOnes } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { range } from '../../ir/lists';
import { intType, laneCount, type Type, type VectorType, vectorType } from '../../ir/types';
import type { Value } from '../../ir/values';

function sizeOf(type: Type, b: Builder): number {
  return b.fn.module.layout.storeSize(type);
}

/** The same bytes in another type of the same size. */
export function reinterpret(value: Value, type: Type, b: Builder): Value {
  if (value.type === type) return value;
  const integer = intType(sizeOf(type, b) * 8);
  const [from, to] = [value.type, type].map((each) => (each.kind === 'vector' ? each.element : each));
  const integerLike = (each: Type, element: Type) =>
    each.kind === 'vector' ? vectorType(intType(sizeOf(element, b) * 8), each.lanes) : integer;
  const bits = from.kind === 'pointer' ? b.cast('ptrtoint', value, integerLike(value.type, from)) : value;
  if (to.kind !== 'pointer') return b.cast('bitcast', bits, type);
  return b.cast('inttoptr', b.cast('bitcast', bits, integerLike(type, to)), type);
}

/** The vector to see `whole` as, so that the part is a run of lanes. Its own lanes serve best: poison stays in them. */
function laneView(whole: Type, offset: number, size: number, b: Builder): VectorType | undefined {
  if (whole.kind !== 'vector') return undefined;
  let laneSize = sizeOf(whole.element, b);
  if (offset % laneSize === 0 && size % laneSize === 0) return whole;
  const wholeSize = sizeOf(whole, b);
  laneSize = [8, 4, 2].find((bytes) => [offset, size, wholeSize].every((each) => each % bytes === 0)) ?? 1;
  return vectorType(intType(laneSize * 8), wholeSize / laneSize);
}

function shiftOf(whole: Type, offset: number, size: number, b: Builder): number {
  return 8 * (b.fn.module.layout.bigEndian ? sizeOf(whole, b) - offset - size : offset);
}

const lanesUpTo = (count: number, source: (lane: number) => number) => range(count).map((lane) => source(lane));

export function readPart(whole: Value, offset: number, type: Type, b: Builder): Value {
  const size = sizeOf(type, b);
  if (size === sizeOf(whole.type, b)) return reinterpret(whole, type, b);
  const view = laneView(whole.type, offset, size, b);
  if (!view) {
    const shifted = b.binary('lshr', whole, shiftOf(whole.type, offset, size, b));
    return reinterpret(b.cast('trunc', shifted, intType(size * 8)), type, b);
  }
  const vector = reinterpret(whole, view, b);
  const laneSize = sizeOf(view.element, b);
  const first = offset / laneSize;
  if (size === laneSize) return reinterpret(b.extractElement(vector, first), type, b);
  return reinterpret(
    b.shuffle(
      vector,
      undefined,
      lanesUpTo(size / laneSize, (lane) => first + lane),
    ),
    type,
    b,
  );
}

/** `whole` with the bytes from `offset` replaced by those of `part`, which is smaller. */
export function writePart(whole: Value, offset: number, part: Value, b: Builder): Value {
  const size = sizeOf(part.type, b);
  const view = laneView(whole.type, offset, size, b);
  if (!view) {
    const shift = shiftOf(whole.type, offset, size, b);
    // In memory, poison stays in its own bytes. In an integer it would spread to all.
    const widened = b.cast('zext', reinterpret(b.freeze(part), intType(size * 8), b), whole.type);
    return b.or(b.and(b.freeze(whole), ~(allOnes(size * 8) << BigInt(shift))), b.binary('shl', widened, shift));
  }
  // Where the part shares a lane of `whole` with other bytes, poison in either would spread to both.
  const settled = (value: Value): Value => (view === whole.type ? value : b.freeze(value));
  const vector = reinterpret(settled(whole), view, b);
  const laneSize = sizeOf(view.element, b);
  const first = offset / laneSize;
  if (size === laneSize) {
    return reinterpret(b.insertElement(vector, reinterpret(settled(part), view.element, b), first), whole.type, b);
  }
  const run = reinterpret(settled(part), vectorType(view.element, size / laneSize), b);
  const count = laneCount(run.type);
  const padded = b.shuffle(
    run,
    undefined,
    lanesUpTo(view.lanes, (lane) => (lane < count ? lane : -1)),
  );
  const mask = lanesUpTo(view.lanes, (lane) =>
    lane >= first && lane < first + count ? view.lanes + lane - first : lane,
  );
  return reinterpret(b.shuffle(vector, padded, mask), whole.type, b);
}
