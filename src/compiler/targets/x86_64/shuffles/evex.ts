/**
 * Plans a shuffle for AVX-512, whose permutes take lanes of 16 bits or more from anywhere in one or two registers.
 * Only bytes that cross between 128-bit pieces need more than one instruction.
 */

import type { Mask } from '../../../codegen/select/shuffle-masks';
import { isIdentityMask, maskOf, matchesMask, narrowMask, widenMask } from '../../../codegen/select/shuffle-masks';
import { range } from '../../../ir/lists';
import type { Domain } from '../rows/avx512/accesses';
import { blendm } from '../rows/avx512/accesses';
import { shuffleQuarters, valign, vinsert256, vperm, vpermt2 } from '../rows/avx512/lanes';
import { bitOr } from '../rows/vector-integer';
import { vinsert128, vpermq } from '../rows/vector-shuffle';
import type { Setting, ShuffleTree } from './plan';
import { cheapest, constant, groupsRead, HALF, halfOf, staysInHalves, step } from './plan';
import { lookUp, partFrom, planShuffle } from './planner';
import { combineInOneStep, packedFields, permuteInOneStep, staysInPlace, twin } from './single-step';

const GRAINS = [8, 4, 2];

interface Task extends Setting {
  readonly x: ShuffleTree;
  readonly y: ShuffleTree;
  /** The bytes in a lane of the shuffle. An instruction with such lanes can take a mask that comes with it. */
  readonly laneBytes: number;
}

const readsBoth = (mask: Mask): boolean => mask.some((source) => source >= mask.length);
const domainFor = ({ isFloat }: Setting, bytes: number): Domain => (isFloat && bytes >= 4 ? 'float' : 'int');

function byIndices(task: Task, mask: Mask, x = task.x, y = task.y): ShuffleTree | undefined {
  const bytes = [task.laneBytes, ...GRAINS].find((each) => each > 1 && widenMask(mask, each));
  if (!bytes) return undefined;
  const indices = constant(
    (widenMask(mask, bytes) as Mask).map((source) => Math.max(source, 0)),
    8 * bytes,
  );
  const [one, two] = [vperm, vpermt2].map((table) => table[domainFor(task, bytes)][8 * bytes]);
  return readsBoth(mask) || !task.unit.has(one)
    ? step(task.unit, two, x, indices, readsBoth(mask) ? y : x)
    : step(task.unit, one, indices, x);
}

function byMask(task: Task, mask: Mask): ShuffleTree | undefined {
  if (!staysInPlace(mask)) return undefined;
  const bytes = [...GRAINS, 1].find((each) => widenMask(mask, each)) as number;
  const lanes = widenMask(mask, bytes) as Mask;
  const isSecond = constant(
    lanes.map((source) => Number(source >= lanes.length)),
    1,
  );
  return step(task.unit, blendm[domainFor(task, bytes)][8 * bytes], task.x, task.y, isSecond);
}

function byRotation({ unit, x, y, laneBytes }: Task, mask: Mask): ShuffleTree | undefined {
  const size = readsBoth(mask) ? 2 * mask.length : mask.length;
  const first = mask.findIndex((source) => source >= 0);
  const distance = (mask[first] - first + size) % size;
  const bytes = laneBytes === 8 ? 8 : 4;
  if (
    distance % bytes !== 0 ||
    !matchesMask(
      mask,
      maskOf(mask.length, (byte) => (byte + distance) % size),
    )
  )
    return undefined;
  const [low, high] = !readsBoth(mask) ? [x, x] : distance < mask.length ? [x, y] : [y, x];
  return step(unit, valign[8 * bytes], high, low, (distance % mask.length) / bytes);
}

/** Moves whole quarters of a 512-bit register, or 64-bit lanes alike in both its halves. */
function byImmediate(task: Task, mask: Mask): ShuffleTree | undefined {
  const { unit, x, y, laneBytes } = task;
  const [domain, bits] = [domainFor(task, laneBytes), laneBytes === 8 ? 64 : 32];
  const quarters = widenMask(mask, HALF);
  if (!quarters) {
    const lanes = widenMask(mask, 8);
    const low = lanes && maskOf(4, (lane) => Math.max(lanes[lane], lanes[lane + 4] - 4, 0));
    const isRepeated =
      low?.every((source) => source < 4) && matchesMask(lanes as Mask, [...low, ...low.map((source) => source + 4)]);
    return low && isRepeated ? step(unit, twin(task, vpermq), x, packedFields(low, 2)) : undefined;
  }
  for (const place of [0, 1]) {
    const kept = maskOf(4, (quarter) => (quarter >> 1 === place ? 4 + (quarter & 1) : quarter));
    if (matchesMask(quarters, kept)) return step(unit, vinsert256[domain][bits], x, y, place);
  }
  const changed = quarters.findIndex((source) => source >= 4);
  if (changed >= 0 && matchesMask(quarters, [0, 1, 2, 3].with(changed, 4)))
    return step(unit, twin(task, vinsert128), x, y, changed);
  const sides = [quarters.slice(0, 2), quarters.slice(2)].map((half) => groupsRead(half, 4));
  if (sides.some((side) => side.length > 1)) return undefined;
  const [a, b] = sides.map(([side]) => (side === 1 ? y : x));
  return step(unit, shuffleQuarters[domain][bits], a, b, packedFields(quarters, 2));
}

const piecesOf = (mask: Mask, bytes: number): Mask[] =>
  range(mask.length / bytes).map((at) => mask.slice(at * bytes, (at + 1) * bytes));

/** Brings the groups of bytes that each 128 bits need there, and sorts them with `pshufb`. */
function permuteThenLookUp(task: Task, mask: Mask, grain: number): ShuffleTree | undefined {
  const needed = piecesOf(mask, HALF).map((piece) => groupsRead(piece, grain));
  if (needed.some((groups) => groups.length > HALF / grain)) return undefined;
  const brought = narrowMask(
    needed.flatMap((groups) => maskOf(HALF / grain, (at) => groups[at] ?? -1)),
    grain,
  );
  const places = mask.map((source, byte) =>
    source < 0 ? -1 : needed[halfOf(byte)].indexOf(Math.floor(source / grain)) * grain + (source % grain),
  );
  return lookUp(task, places, byIndices(task, brought) as ShuffleTree);
}

/** Makes each group of the result in the 128 bits where its bytes already are, and then places the groups. */
function lookUpThenPermute(task: Task, mask: Mask, grain: number): ShuffleTree | undefined {
  const made = maskOf(2 * mask.length, () => -1);
  const taken = maskOf(made.length / HALF, () => 0);
  const places: number[] = [];
  for (const group of piecesOf(mask, grain)) {
    const [home, other] = groupsRead(group, HALF);
    if (other !== undefined || taken[home] === HALF) return undefined;
    const start = home === undefined ? -grain : home * HALF + taken[home];
    places.push(start / grain);
    if (start < 0) continue;
    made.splice(start, grain, ...group);
    taken[home] += grain;
  }
  const [x, y] = piecesOf(made, mask.length).map((own, side) => lookUp(task, own, side === 0 ? task.x : task.y));
  return byIndices(task, narrowMask(places, grain), x, y);
}

/** The even and the odd bytes of the result each get a permute of 16-bit lanes. */
function evenAndOddBytes(task: Task, mask: Mask): ShuffleTree {
  const [even, odd] = [0, 1].map(
    (parity) =>
      permuteThenLookUp(
        task,
        mask.map((source, byte) => (byte % 2 === parity ? source : -1)),
        2,
      ) as ShuffleTree,
  );
  return step(task.unit, bitOr.int, even, odd);
}

export function planWithEvex(
  setting: Setting,
  given: Mask,
  first: ShuffleTree,
  second: ShuffleTree,
  laneBits: number,
): ShuffleTree {
  const isSwapped = given.every((source) => source < 0 || source >= given.length);
  const [mask, x, y] = isSwapped ? [partFrom(given, 1), second, first] : [given, first, second];
  if (isIdentityMask(mask)) return x;
  const task = { ...setting, x, y, laneBytes: laneBits / 8 };
  const isWidest = setting.unit.bits === 512;
  const inPieces = (): ShuffleTree | undefined => {
    if (readsBoth(mask)) return combineInOneStep(setting, mask, x, y);
    return permuteInOneStep(setting, mask, x) ?? (staysInHalves(mask) ? lookUp(setting, mask, x) : undefined);
  };
  const direct = [
    isWidest ? inPieces() : planShuffle(setting, mask, x, y),
    isWidest ? byImmediate(task, mask) : undefined,
    byRotation(task, mask),
    byMask(task, mask),
    byIndices(task, mask),
  ];
  if (isWidest ? direct.some(Boolean) : widenMask(mask, 2)) return cheapest(direct);
  const twoSteps = GRAINS.flatMap((grain) => [
    permuteThenLookUp(task, mask, grain),
    lookUpThenPermute(task, mask, grain),
  ]);
  return cheapest([...direct, ...twoSteps, evenAndOddBytes(task, mask)]);
}
