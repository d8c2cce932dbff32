/**
 * Plans any shuffle. Where one instruction will not do, it tries a few ways to split the work in two, such as merging
 * the sources and then permuting the result, and takes the cheapest. `pshufb` with a table always works within a half.
 *
 * x86's shuffles take immediates with hundreds of values, so each step is derived from the mask, not searched for.
 */

import {
  commuteMask,
  isIdentityMask,
  type Mask,
  maskOf,
  narrowMask,
  widenMask,
} from '../../../codegen/select/shuffle-masks';
import { bitAnd, bitOr, psrl } from '../rows/vector-integer';
import { blendv, packus, pshufb, vextract128, vpermd } from '../rows/vector-shuffle';
import {
  cheapest,
  constant,
  groupsRead,
  HALF,
  halfOf,
  inEveryHalf,
  isZeroSource,
  remainder,
  type Setting,
  type ShuffleTree,
  staysInHalves,
  step,
} from './plan';
import { combineInOneStep, interleaves, permuteInOneStep, twin } from './single-step';

const GIVES_ZERO = 0x80;

/** The part of a two-source mask that reads one source, in that source's own terms. */
export function partFrom(mask: Mask, source: 0 | 1): Mask {
  return mask.map((byte) => (byte >= 0 && Math.floor(byte / mask.length) === source ? byte % mask.length : -1));
}

/** Free bytes become zero. */
export function lookUp({ unit }: Setting, mask: Mask, x: ShuffleTree): ShuffleTree {
  return step(unit, pshufb, x, constant(mask.map((source) => (source < 0 ? GIVES_ZERO : source % HALF))));
}

function padded(values: readonly number[], length: number): number[] {
  return maskOf(length, (index) => values[index] ?? -1);
}

/** Where only the low half of the result matters and it draws on two halves at most, 128-bit instructions do. */
function lowHalfOnly(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree | undefined {
  const halves = groupsRead(mask, HALF);
  if (!setting.unit.isWide || halves.length > 2 || mask.slice(HALF).some((source) => source >= 0)) return undefined;
  const [first, second = first] = halves.map((half) => {
    const whole = half < 2 ? x : y;
    return half % 2 === 0 ? whole : step(setting.unit, twin(setting, vextract128), whole, 1);
  });
  const local = mask
    .slice(0, HALF)
    .map((source) => (source < 0 ? -1 : halves.indexOf(halfOf(source)) * HALF + (source % HALF)));
  return planShuffle({ ...setting, unit: setting.unit.narrow }, local, first, second);
}

/** Brings the two halves that each half of the result draws on into place, and then shuffles within halves. */
function halvesFirst(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree[] {
  const [low, high] = [mask.slice(0, HALF), mask.slice(HALF)].map((half) => groupsRead(half, HALF));
  if (low.length > 2 || high.length > 2) return [];
  return [padded(high, 2), padded(high, 2).reverse()].map((upper) => {
    const chosen = [padded(low, 2), upper];
    const [first, second] = [0, 1].map((side) =>
      planShuffle(setting, narrowMask([chosen[0][side], chosen[1][side]], HALF), x, y),
    );
    const rest = mask.map((source, byte) => {
      const side = chosen[halfOf(byte)].indexOf(halfOf(source));
      return source < 0 ? -1 : side * mask.length + halfOf(byte) * HALF + (source % HALF);
    });
    return planShuffle(setting, rest, first, second);
  });
}

/** Makes each half of the result in the half where its bytes already are, and then joins the two. */
function halvesLast(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree | undefined {
  const parts = [mask.slice(0, HALF), mask.slice(HALF)];
  const homes = parts.map((part) => [...new Set(groupsRead(part, HALF).map((half) => half % 2))]);
  if (homes.some((home) => home.length !== 1)) return undefined;
  const [first, second] = parts.map((part, half) => {
    const atHome = maskOf(mask.length, (byte) => (halfOf(byte) === homes[half][0] ? part[byte % HALF] : -1));
    return combineWithinHalves(setting, atHome, x, y);
  });
  return planShuffle(setting, narrowMask([homes[0][0], 2 + homes[1][0]], HALF), first, second);
}

/** Brings the two quarters that each half of the result draws on into place with `vpermq`. */
function quartersFirst(setting: Setting, mask: Mask, x: ShuffleTree): ShuffleTree | undefined {
  const quarters = [mask.slice(0, HALF), mask.slice(HALF)].map((half) => groupsRead(half, 8));
  if (quarters.some((half) => half.length > 2)) return undefined;
  const done = narrowMask(
    quarters.flatMap((half) => padded(half, 2)),
    8,
  );
  return permute(setting, remainder(mask, done) as Mask, permute(setting, done, x));
}

/** Makes each quarter of the result in the half where its bytes already are, and then places them with `vpermq`. */
function quartersLast(setting: Setting, mask: Mask, x: ShuffleTree): ShuffleTree | undefined {
  const made = maskOf(mask.length, () => -1);
  const taken = [0, 0];
  const places: number[] = [];
  for (let start = 0; start < mask.length; start += 8) {
    const quarter = mask.slice(start, start + 8);
    const [home, other] = groupsRead(quarter, HALF);
    if (other !== undefined || taken[home] === 2) return undefined;
    const place = home === undefined ? -1 : 2 * home + taken[home]++;
    if (place >= 0) made.splice(8 * place, 8, ...quarter);
    places.push(place);
  }
  return permute(setting, narrowMask(places, 8), permute(setting, made, x));
}

function permute(setting: Setting, mask: Mask, x: ShuffleTree): ShuffleTree {
  if (isIdentityMask(mask)) return x;
  const direct = permuteInOneStep(setting, mask, x);
  if (staysInHalves(mask)) return direct ?? lookUp(setting, mask, x);
  const low = lowHalfOnly(setting, mask, x, x);
  if (direct) return cheapest([low, direct]);
  const words = widenMask(mask, 4)?.map((source) => Math.max(source, 0));
  if (words) return cheapest([low, step(setting.unit, twin(setting, vpermd), constant(words, 32), x)]);
  return cheapest([
    low,
    quartersFirst(setting, mask, x),
    quartersLast(setting, mask, x),
    ...halvesFirst(setting, mask, x, x),
  ]);
}

/** Masks that one instruction may do, each of which might keep all the bytes that `mask` wants of both sources. */
function mergingMasks(mask: Mask): Mask[] {
  const size = mask.length;
  const wanted = new Set(mask);
  const blended = maskOf(size, (byte) => [byte, byte + size].find((source) => wanted.has(source)) ?? -1);
  const [fromX, fromY] = [partFrom(mask, 0), partFrom(mask, 1)].map((part) =>
    part.map((byte) => (byte < 0 ? -1 : byte % HALF)),
  );
  const [wordsOfX, wordsOfY] = [groupsRead(fromX, 4), groupsRead(fromY, 4).map((word) => word + 4)];
  const start = groupsRead(fromX, 1)[0];
  const freeWord = [0, 1, 2, 3].find((word) => !wordsOfX.includes(word)) ?? 0;
  const halves = [
    ...interleaves.map(({ pattern }) => pattern),
    maskOf(HALF, (byte) => start + byte),
    narrowMask(padded(wordsOfX, 2).concat(padded(wordsOfY, 2)), 4),
    narrowMask([0, 1, 2, 3].with(freeWord, wordsOfY[0]), 4),
  ];
  return [blended, ...halves.map((half) => inEveryHalf(half, size))];
}

function mergeThenPermute(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): (ShuffleTree | undefined)[] {
  return mergingMasks(mask).map((done) => {
    const rest = remainder(mask, done);
    const merged = rest && combineInOneStep(setting, done, x, y);
    return merged && permute(setting, rest, merged);
  });
}

/** The even or odd lanes of 8 or 16 bits are brought into range, and packed. */
function packThenPermute(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): (ShuffleTree | undefined)[] {
  const { unit } = setting;
  return [1, 2].flatMap((bytes) =>
    [0, 1].map((parity) => {
      const half = narrowMask(
        maskOf(HALF / bytes, (lane) => 2 * lane + parity),
        bytes,
      );
      const rest = remainder(mask, inEveryHalf(half, mask.length));
      if (!rest) return undefined;
      const lowBits = constant(
        maskOf(mask.length / (2 * bytes), () => 256 ** bytes - 1),
        16 * bytes,
      );
      const inRange = (source: ShuffleTree): ShuffleTree =>
        parity ? step(unit, psrl.immediate[16 * bytes], source, 8 * bytes) : step(unit, bitAnd.int, source, lowBits);
      return permute(setting, rest, step(unit, packus[16 * bytes], inRange(x), inRange(y)));
    }),
  );
}

function permuteThenInterleave(
  setting: Setting,
  mask: Mask,
  x: ShuffleTree,
  y: ShuffleTree,
): (ShuffleTree | undefined)[] {
  return interleaves.map(({ twins, pattern: half }) => {
    const pattern = inEveryHalf(half, mask.length);
    if (!mask.every((source, byte) => source < 0 || source < mask.length === pattern[byte] < mask.length))
      return undefined;
    const [left, right] = [x, y].map((source, side) => {
      const needed = maskOf(mask.length, (byte) => mask[pattern.indexOf(side * mask.length + byte)] ?? -1);
      return permute(
        setting,
        needed.map((byte) => (byte < 0 ? -1 : byte % mask.length)),
        source,
      );
    });
    return step(setting.unit, twin(setting, twins), left, right);
  });
}

function permuteThenBlend(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree {
  const [left, right] = [permute(setting, partFrom(mask, 0), x), permute(setting, partFrom(mask, 1), y)];
  const blended = mask.map((source, byte) => (source < 0 ? -1 : byte + (source < mask.length ? 0 : mask.length)));
  const selector = constant(blended.map((source) => (source < mask.length ? 0 : 0xff)));
  return combineInOneStep(setting, blended, left, right) ?? step(setting.unit, blendv[8], left, right, selector);
}

function twoStepPlans(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): (ShuffleTree | undefined)[] {
  const bothWays = [mergeThenPermute, permuteThenInterleave].flatMap((way) =>
    way(setting, mask, x, y).concat(way(setting, commuteMask(mask), y, x)),
  );
  return [permuteThenBlend(setting, mask, x, y), ...bothWays, ...packThenPermute(setting, mask, x, y)];
}

/** The plan if the mask reads just one source, or one instruction does it. */
function obviousPlan(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree | undefined {
  if (mask.every((source) => source < mask.length)) return permute(setting, mask, x);
  if (mask.every((source) => source < 0 || source >= mask.length)) return permute(setting, partFrom(mask, 1), y);
  if (x === y)
    return permute(
      setting,
      mask.map((source) => (source < 0 ? -1 : source % mask.length)),
      x,
    );
  return combineInOneStep(setting, mask, x, y);
}

function combineWithinHalves(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree {
  const obvious = obviousPlan(setting, mask, x, y);
  if (obvious) return obvious;
  const fromX = lookUp(setting, partFrom(mask, 0), x);
  const byTables = isZeroSource(y)
    ? fromX
    : step(setting.unit, bitOr.int, fromX, lookUp(setting, partFrom(mask, 1), y));
  return cheapest([...twoStepPlans(setting, mask, x, y), byTables]);
}

export function planShuffle(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree {
  if (staysInHalves(mask)) return combineWithinHalves(setting, mask, x, y);
  return (
    obviousPlan(setting, mask, x, y) ??
    cheapest([
      lowHalfOnly(setting, mask, x, y),
      halvesLast(setting, mask, x, y),
      ...halvesFirst(setting, mask, x, y),
      ...twoStepPlans(setting, mask, x, y),
    ])
  );
}
