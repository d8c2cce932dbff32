/** Shuffles that one instruction does, without a table of indices. */

import {
  commuteMask,
  type Mask,
  maskOf,
  matchesMask,
  narrowMask,
  widenMask,
} from '../../../codegen/select/shuffle-masks';
import type { VectorFamily } from '../rows/vector-family';
import { psll, psrl, type Twins } from '../rows/vector-integer';
import * as rows from '../rows/vector-shuffle';
import { broadcastFor } from '../rules/lanes';
import { HALF, isZeroSource, repeatedHalf, type Setting, type ShuffleTree, step } from './plan';

export const twin = ({ isFloat }: Setting, twins: Twins): VectorFamily => (isFloat ? twins.float : twins.int);

/** Packs one field for each lane. A free lane keeps its place. */
export function packedFields(lanes: Mask, fieldBits: number): number {
  const limit = 1 << fieldBits;
  return lanes.reduce(
    (packed, source, lane) => packed | (((source < 0 ? lane : source) % limit) << (lane * fieldBits)),
    0,
  );
}

export interface Interleave {
  readonly twins: Twins;
  readonly pattern: Mask;
}

export const interleaves: readonly Interleave[] = [8, 4, 2, 1].flatMap((bytes) =>
  [rows.unpackLow, rows.unpackHigh].map((unpack, isHigh) => {
    const count = HALF / bytes;
    const lanes = maskOf(count, (lane) => (lane >> 1) + (lane & 1) * count + (isHigh * count) / 2);
    return { twins: unpack[bytes * 8], pattern: narrowMask(lanes, bytes) };
  }),
);

/** Like `matchesMask`, but where `y` is zero, any of its bytes will do for any other. */
function fits(half: Mask, pattern: Mask, isZero: boolean): boolean {
  return half.every(
    (source, byte) => source < 0 || source === pattern[byte] || (isZero && Math.min(source, pattern[byte]) >= HALF),
  );
}

/** A shift of each group of 2, 4, 8 or 16 bytes. The zeros that it brings in count as bytes of `y`. */
function shift({ unit }: Setting, half: Mask, x: ShuffleTree, isZero: boolean): ShuffleTree | undefined {
  const first = half.findIndex((source) => source >= 0 && source < HALF);
  const distance = half[first] - first;
  for (const bytes of [2, 4, 8, 16]) {
    const staysInGroup = (byte: number): boolean => Math.floor((byte + distance) / bytes) === Math.floor(byte / bytes);
    const pattern = maskOf(HALF, (byte) => (staysInGroup(byte) ? byte + distance : 2 * HALF));
    if (distance === 0 || !fits(half, pattern, isZero)) continue;
    if (bytes === HALF) return step(unit, distance > 0 ? rows.psrldq : rows.pslldq, x, Math.abs(distance));
    return step(unit, (distance > 0 ? psrl : psll).immediate[bytes * 8], x, Math.abs(distance) * 8);
  }
  return undefined;
}

function broadcast({ unit, isFloat }: Setting, mask: Mask, x: ShuffleTree): ShuffleTree | undefined {
  const bytes = [8, 4, 2, 1].find((size) => mask.every((source, byte) => source < 0 || source === byte % size));
  if (!bytes || !unit.isAvx) return undefined;
  return step(unit, broadcastFor(unit, bytes * 8, isFloat), x);
}

function permuteWords({ unit, isFloat }: Setting, words: Mask, x: ShuffleTree): ShuffleTree {
  if (!isFloat) return step(unit, rows.pshufd, x, packedFields(words, 2));
  if (matchesMask(words, [0, 1, 0, 1])) return step(unit, rows.movddup, x);
  if (matchesMask(words, [0, 0, 2, 2])) return step(unit, rows.movsldup, x);
  if (matchesMask(words, [1, 1, 3, 3])) return step(unit, rows.movshdup, x);
  if (unit.isAvx) return step(unit, rows.vpermilps, x, packedFields(words, 2));
  return step(unit, rows.shufps, x, x, packedFields(words, 2));
}

function permuteHalfwords({ unit }: Setting, half: Mask, x: ShuffleTree): ShuffleTree | undefined {
  const lanes = widenMask(half, 2);
  if (!lanes) return undefined;
  const [low, high] = [lanes.slice(0, 4), lanes.slice(4)];
  if (matchesMask(high, [4, 5, 6, 7]) && low.every((source) => source < 4)) {
    return step(unit, rows.pshuflw, x, packedFields(low, 2));
  }
  const isHighOnly = matchesMask(low, [0, 1, 2, 3]) && high.every((source) => source < 0 || source >= 4);
  return isHighOnly ? step(unit, rows.pshufhw, x, packedFields(high, 2)) : undefined;
}

/** `palignr`. With one source, the bytes wrap around. */
function rotation({ unit }: Setting, half: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree | undefined {
  const size = x === y ? HALF : 2 * HALF;
  const first = half.findIndex((source) => source >= 0);
  const distance = (half[first] - first + size) % size;
  const pattern = maskOf(HALF, (byte) => (byte + distance) % size);
  return distance < HALF && matchesMask(half, pattern) ? step(unit, rows.palignr, y, x, distance) : undefined;
}

/** `shufpd` has a bit for each lane, so the halves of a 256-bit vector may differ. */
function pickDoubles({ unit }: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree | undefined {
  const lanes = widenMask(mask, 8);
  const pairFor = (lane: number): number => (lane >> 1) + (lane & 1 && x !== y ? mask.length / HALF : 0);
  if (!lanes?.every((source, lane) => source < 0 || source >> 1 === pairFor(lane))) return undefined;
  return step(unit, rows.shufpd, x, y, packedFields(lanes, 1));
}

function permuteAcrossHalves(setting: Setting, mask: Mask, x: ShuffleTree): ShuffleTree | undefined {
  const { unit } = setting;
  const lanes = unit.bits === 256 ? widenMask(mask, 8) : undefined;
  if (!lanes) return undefined;
  if (matchesMask(lanes, [0, 1, 0, 1])) return step(unit, twin(setting, rows.vinsert128), x, x, 1);
  return step(unit, twin(setting, rows.vpermq), x, packedFields(lanes, 2));
}

export function permuteInOneStep(setting: Setting, mask: Mask, x: ShuffleTree): ShuffleTree | undefined {
  const half = repeatedHalf(mask);
  if (!half) {
    return broadcast(setting, mask, x) ?? pickDoubles(setting, mask, x, x) ?? permuteAcrossHalves(setting, mask, x);
  }
  const words = widenMask(half, 4);
  const movesDoubles = setting.isFloat && words && !matchesMask(words, [0, 1, 0, 1]);
  if (words) return (movesDoubles && pickDoubles(setting, mask, x, x)) || permuteWords(setting, words, x);
  const withItself = interleaves.find(({ pattern }) =>
    half.every((source, byte) => source < 0 || source === pattern[byte] % HALF),
  );
  return (
    shift(setting, half, x, false) ??
    permuteHalfwords(setting, half, x) ??
    (withItself && step(setting.unit, withItself.twins.int, x, x)) ??
    broadcast(setting, mask, x) ??
    rotation(setting, half, x, x)
  );
}

export const staysInPlace = (mask: Mask): boolean =>
  mask.every((source, lane) => source < 0 || source % mask.length === lane);

/** A blend with an immediate. */
function blend({ unit, isFloat }: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree | undefined {
  if (unit.bits === 512 || !staysInPlace(mask)) return undefined;
  const bitsFor = (lanes: Mask): number =>
    lanes.reduce((bits, source, lane) => bits | (source >= lanes.length ? 1 << lane : 0), 0);
  const words = widenMask(mask, 4);
  if (words && (isFloat || unit.isAvx)) return step(unit, isFloat ? rows.blendps : rows.vpblendd, x, y, bitsFor(words));
  const half = repeatedHalf(mask);
  const halfwords = half && widenMask(half, 2);
  return halfwords && step(unit, rows.pblendw, x, y, bitsFor(halfwords));
}

function pickFloats({ unit }: Setting, words: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree | undefined {
  const isTwoAndTwo = words.every((source, lane) => source < 0 || source < 4 === lane < 2);
  return isTwoAndTwo ? step(unit, rows.shufps, x, y, packedFields(words, 2)) : undefined;
}

function insertFloat({ unit }: Setting, words: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree | undefined {
  const lane = words.findIndex((source) => source >= 4);
  const keepsTheRest = lane >= 0 && matchesMask(words.with(lane, -1), [0, 1, 2, 3]);
  if (unit.isWide || !keepsTheRest) return undefined;
  return step(unit, rows.insertps, x, y, ((words[lane] - 4) << 6) | (lane << 4));
}

function joinHalves(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): ShuffleTree | undefined {
  const halves = setting.unit.bits === 256 ? widenMask(mask, HALF) : undefined;
  if (!halves || halves[0] >= 2) return undefined;
  if (matchesMask(halves, [0, 2])) return step(setting.unit, twin(setting, rows.vinsert128), x, y, 1);
  return step(
    setting.unit,
    twin(setting, rows.vperm2x128),
    x,
    y,
    Math.max(halves[0], 0) | (Math.max(halves[1], 0) << 4),
  );
}

/** Each way to do it with `x` as the first operand, best first. */
function orderedSteps(setting: Setting, mask: Mask, x: ShuffleTree, y: ShuffleTree): (ShuffleTree | undefined)[] {
  const half = repeatedHalf(mask);
  if (!half) return [pickDoubles(setting, mask, x, y), joinHalves(setting, mask, x, y)];
  const isZero = isZeroSource(y);
  const words = widenMask(half, 4);
  const interleave = interleaves.find(({ pattern }) => fits(half, pattern, isZero));
  const rotated = rotation(setting, half, x, y);
  return [
    isZero ? shift(setting, half, x, true) : undefined,
    interleave && step(setting.unit, twin(setting, interleave.twins), x, y),
    setting.isFloat ? undefined : rotated,
    words && pickFloats(setting, words, x, y),
    words && insertFloat(setting, words, x, y),
    rotated,
  ];
}

/** For a mask that reads both sources. */
export function combineInOneStep(
  setting: Setting,
  mask: Mask,
  x: ShuffleTree,
  y: ShuffleTree,
): ShuffleTree | undefined {
  const isPlan = (plan: ShuffleTree | undefined): boolean => plan !== undefined;
  return (
    blend(setting, mask, x, y) ??
    orderedSteps(setting, mask, x, y).find(isPlan) ??
    orderedSteps(setting, commuteMask(mask), y, x).find(isPlan)
  );
}
