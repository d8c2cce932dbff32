/** Moves between lanes: `shufflevector`, `insertelement` and `extractelement`. */

import { isUndefined, isZero, constantLanes as lanesOfConstant, poison } from '../../ir/constants';
import { nextPowerOfTwo } from '../../ir/data-layout';
import { range } from '../../ir/lists';
import { elementBits, intType, laneCount, type VectorType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { joinLanes } from '../lanes';
import type { ConstantSymbol } from '../machine';
import { type MachineType, MIN_VECTOR_BITS, mt, vectorType } from '../machine-types';
import { type Mask, maskOf, splatLane } from '../select/shuffle-masks';
import type { GenericBuilder } from './builder';
import { isMask, isPacked, isPlainVector, laneBitsOf, type Parts, partsFor } from './forms';
import { pickParts, resizeInt } from './integers';
import { constantLanes, insertLane, splatLanes } from './lanes';
import type { Lowering } from './lowering';
import { toMask } from './masks';
import { loadValue } from './memory';
import { extractAtPosition, insertAtPosition } from './positions';
import { narrowParts, reloadLanes } from './resize';

/** The parts of vectors of one type. Masks come as integer lanes, since only those can be moved. */
function inLanes(l: Lowering, ...vectors: Value[]): Parts[] {
  const type = vectors[0].type as VectorType;
  if (!isMask(type)) return vectors.map((vector) => l.parts(vector));
  const held = l.commonMaskType(vectors);
  return vectors.map((vector) =>
    l.mask(vector, held.isPredicate ? l.vectorPart(type, laneBitsOf(l.target, type)) : held),
  );
}

const fromMovedLanes = (l: Lowering, type: VectorType, parts: Parts): Parts =>
  isMask(type) ? parts.map((part) => toMask(l.g, part)) : parts;

export function lowerShuffle(shuffle: Instruction, l: Lowering): Parts {
  const [left, right] = shuffle.operands;
  const source = left.type as VectorType;
  const type = shuffle.type as VectorType;
  const mask = shuffle.indices;
  const sourceLanes = source.lanes;

  const insert = asOpcode(left, 'insertelement');
  const lane = splatLane(mask);
  if (insert && lane !== undefined && constantLane(insert.operands[2], source) === lane)
    return l.splat(type, l.parts(insert.operands[1]));
  // A scalable shuffle can only be poison, or repeat lane 0.
  if (type.scalable && mask[0] < 0) return l.parts(poison(type));
  if (type.scalable) return l.splat(type, l.lane(source, l.parts(left), 0));
  if (!isPacked(source)) {
    const lanes = l.lanes(source, l.parts(left)).concat(l.lanes(source, l.parts(right)));
    return mask.flatMap((index) => lanes[Math.max(index, 0)]);
  }
  const predicates = isMask(source) && l.target.masks === 'predicates' && regroupPredicates(shuffle, l);
  if (predicates) return predicates;
  const [a, b] = inLanes(l, left, right);
  // Every lane of a mask must be 0 or -1, also one that is poison.
  const wanted = isMask(source) ? mask.map((index) => Math.max(index, 0)) : mask;
  return fromMovedLanes(l, type, shuffleParts(l, a, b, sourceLanes, wanted));
}

/** A shuffle that takes a run of lanes from a mask, pads it with zeros, or joins two, can leave them in predicates. */
function regroupPredicates({ operands: [left, right], indices }: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  const [size, count, [first]] = [laneCount(left.type), indices.length, indices];
  const isPiece = (lanes: number): boolean => lanes >= 2 && lanes <= 64 && lanes === nextPowerOfTwo(lanes);
  const inPieces = (mask: Value, lanes: number): Parts => l.mask(mask, vectorType(lanes, 1));
  const isRun = (lanes: Mask): boolean => lanes.every((lane, at) => lane < 0 || lane === first + at);
  if (isPiece(count) && first >= 0 && first % count === 0 && first + count <= size && isRun(indices))
    return [inPieces(left, count)[first / count]];
  if (!isPiece(size) || !isPiece(count) || first !== 0 || count < size) return undefined;
  const isPadded =
    isZero(right) && isRun(indices.slice(0, size)) && indices.slice(size).every((lane) => lane < 0 || lane >= size);
  if (!isPadded && (count !== 2 * size || !isRun(indices))) return undefined;
  let [joined] = inPieces(left, size);
  while (joined.type.lanes < count) {
    const high = isPadded ? g.constant(joined.type, 0) : inPieces(right, size)[0];
    joined = narrowParts(g, [joined, high], vectorType(2 * joined.type.lanes, 1), true);
  }
  return [joined];
}

/** Shuffles two packed vectors of `sourceLanes` each, one result register at a time. */
export function shuffleParts(l: Lowering, left: Parts, right: Parts, sourceLanes: number, mask: Mask): Parts {
  const { g } = l;
  const { laneBits, isFloat, lanes: perSource, bits: sourceBits } = left[0].type;
  const sources = left.concat(right);
  const rightStart = left.length * perSource;
  const positions = mask.map((lane) => (lane < sourceLanes ? lane : lane - sourceLanes + rightStart));

  return partsFor(mask.length, l.vectorPart({ lanes: mask.length, scalable: false }, laneBits, isFloat)).map(
    (type, index) => {
      const { lanes, bits } = type;
      const wanted = maskOf(lanes, (lane) => positions[index * lanes + lane] ?? -1);
      if (bits === sourceBits) {
        const inHalves =
          bits === 2 * MIN_VECTOR_BITS && partsUsed(wanted).length > 2 && gatherInHalves(g, sources, wanted);
        return inHalves || gather(g, type, (part) => sources[part], wanted);
      }
      if (bits > sourceBits) {
        const usesRight = wanted.some((lane) => lane >= perSource);
        let joined = g.concat(sources[0], usesRight ? sources[1] : g.undefined(sources[0].type));
        while (joined.type !== type) joined = g.concat(joined, g.undefined(joined.type));
        return g.shuffle(joined, undefined, wanted);
      }
      const ratio = sourceBits / bits;
      if (partsUsed(wanted).length <= 2)
        return gather(g, type, (piece) => pieceOf(g, sources[Math.floor(piece / ratio)], type, piece % ratio), wanted);
      const padded = maskOf(perSource, (lane) => wanted[lane] ?? -1);
      const gathered = gather(g, left[0].type, (part) => sources[part], padded);
      return pieceOf(g, gathered, type, 0);
    },
  );
}

/** Piece number `index` of a register that is cut into pieces of `type`. */
function pieceOf(g: GenericBuilder, whole: Node, type: MachineType, index: number): Node {
  if (whole.type === type) return whole;
  const perHalf = whole.type.bits / type.bits / 2;
  return pieceOf(g, g.half(whole, Math.floor(index / perHalf)), type, index % perHalf);
}

function partsUsed(wanted: Mask): number[] {
  const parts = wanted.filter((lane) => lane >= 0).map((lane) => Math.floor(lane / wanted.length));
  return [...new Set(parts)].sort((a, b) => a - b);
}

/**
 * Lanes cross between the halves of a 256-bit register only at a price. So the source halves are first paired up as
 * the result's halves need them, and no lane then has to cross.
 */
function gatherInHalves(g: GenericBuilder, sources: Parts, wanted: Mask): Node | undefined {
  const lanes = wanted.length;
  const perHalf = lanes / 2;
  const [low, high] = [0, perHalf].map((first) => partsUsed(wanted.slice(first, first + perHalf)));
  if (low.length !== high.length || low.length > 4) return undefined;
  const halfOf = (half: number): Node => {
    const source = sources[half >> 1];
    return reloadLanes(g, source, (half & 1) * perHalf, perHalf) ?? g.half(source, half & 1);
  };
  const paired = low.map((half, index) => g.concat(halfOf(half), halfOf(high[index])));
  const moved = wanted.map((lane, index) => {
    const isHigh = index >= perHalf;
    const pair = (isHigh ? high : low).indexOf(Math.floor(lane / perHalf));
    return lane < 0 ? -1 : pair * lanes + (isHigh ? perHalf : 0) + (lane % perHalf);
  });

  // If no two lanes come from the same place in different registers, blends can collect them for one permute.
  const places = moved.map((lane) => lane % lanes);
  const sourceAt = maskOf(lanes, (place) => moved[places.indexOf(place)] ?? -1);
  const { type } = paired[0];
  if (!moved.every((lane) => lane < 0 || sourceAt[lane % lanes] === lane))
    return gather(g, type, (pair) => paired[pair], moved);
  return g.shuffle(
    gather(g, type, (pair) => paired[pair], sourceAt),
    undefined,
    places,
  );
}

/** One register from lanes of any number of others. */
function gather(g: GenericBuilder, type: MachineType, source: (part: number) => Node, wanted: Mask): Node {
  const lanes = wanted.length;
  const used = partsUsed(wanted);
  if (used.length === 0) return g.undefined(type);
  const partOf = (lane: number): number => Math.floor(lane / lanes);
  if (used.length <= 2) {
    const mask = wanted.map((lane) => (lane < 0 ? -1 : (lane % lanes) + (partOf(lane) === used[0] ? 0 : lanes)));
    return g.shuffle(source(used[0]), used.length > 1 ? source(used[1]) : undefined, mask);
  }

  // Every fourth lane is the even or odd lanes twice over, and machines have an instruction for those.
  const first = wanted[0];
  if (first >= 0 && first % (2 * lanes) < 4 && wanted.every((lane, index) => lane === first + 4 * index)) {
    const alternate = (start: number): Mask => maskOf(lanes, (lane) => start + 2 * lane);
    const base = first - (first % (2 * lanes));
    const [low, high] = [0, 2 * lanes].map((offset) => gather(g, type, source, alternate(base + offset + (first & 1))));
    return g.shuffle(low, high, alternate((first >> 1) & 1));
  }

  const limit = used[nextPowerOfTwo(used.length) / 2];
  const isLow = (lane: number): boolean => partOf(lane) < limit;
  const low = gather(
    g,
    type,
    source,
    wanted.map((lane) => (isLow(lane) ? lane : -1)),
  );
  const rest = used.filter((part) => part >= limit);
  const high =
    rest.length === 1
      ? source(limit)
      : gather(
          g,
          type,
          source,
          wanted.map((lane) => (isLow(lane) ? -1 : lane)),
        );
  const merge = wanted.map((lane, index) => {
    if (lane < 0) return -1;
    return isLow(lane) ? index : lanes + (rest.length === 1 ? lane % lanes : index);
  });
  return g.shuffle(low, high, merge);
}

/** An index past the end of a fixed vector gives poison, so any lane will do for it. */
function constantLane(index: Value, type: VectorType): number | undefined {
  if (isUndefined(index)) return 0;
  if (index.kind !== 'int' || (type.scalable && index.bits >= type.lanes)) return undefined;
  return Number(index.bits % BigInt(type.lanes));
}

const hasRuleAtOffset = (l: Lowering, op: Operation, type: VectorType, parts: Parts, result: MachineType): boolean =>
  parts.length === 1 && !isMask(type) && l.g.rules.knows(op, result);

export function lowerExtract({ operands: [vector, index] }: Instruction, l: Lowering): Parts {
  const { g } = l;
  const type = vector.type as VectorType;
  if (type.scalable) return extractAtPosition(l, vector, l.index(index, false));
  const lane = constantLane(index, type);
  if (lane !== undefined) return l.lane(type, l.parts(vector), lane);

  const position = l.index(index, false);
  const pooled = isPlainVector(type) ? pooledLanes(vector) : undefined;
  if (pooled) return loadLane(l, type, g.op('symbol', g.pointer, [], { symbol: pooled }), position, pooled.laneBits);
  const [parts] = inLanes(l, vector);
  if (!isPacked(type)) {
    return l.lanes(type, parts).reduce((others, here, at) => pickParts(g, g.compare('eq', position, at), here, others));
  }
  const { bits, laneBits, lane: scalar } = parts[0].type;
  if (hasRuleAtOffset(l, 'extract.at', type, parts, scalar))
    return [g.op('extract.at', scalar, [parts[0], g.binary('mul', position, laneBits / 8)])];
  const slot = l.machine.newSlot((nextPowerOfTwo(parts.length) * bits) / 8, 16);
  parts.forEach((part, at) => {
    const pointer = g.binary('add', l.slotAddress(slot), (at * bits) / 8);
    g.effect('store', mt.void, [part, pointer], { bytes: bits / 8, align: 16 });
  });
  return loadLane(l, type, l.slotAddress(slot), position, laneBits);
}

/** A constant of numbers, as an array in the pool. */
function pooledLanes(vector: Value): ConstantSymbol | undefined {
  const lanes = lanesOfConstant(vector);
  if (!lanes?.every((lane) => lane.kind === 'int' || lane.kind === 'float')) return undefined;
  const laneBits = elementBits(vector.type);
  const bits = joinLanes(
    lanes.map((lane) => lane.bits),
    laneBits,
  );
  return { kind: 'constant', bits, bytes: (nextPowerOfTwo(lanes.length) * laneBits) / 8, laneBits };
}

function loadLane(l: Lowering, type: VectorType, array: Node, position: Node, laneBits: number): Parts {
  const { g } = l;
  // Wrapping keeps an index that is out of range inside the array.
  const offset = g.binary('mul', g.binary('and', position, nextPowerOfTwo(type.lanes) - 1), laneBits / 8);
  const access = { pointer: g.binary('add', array, offset), align: laneBits / 8 };
  if (!isMask(type)) return loadValue(l, type.element, access);
  return resizeInt(g, loadValue(l, intType(laneBits), access), laneBits, 1, false);
}

/** Whether this insert is left for the last of its chain to lower. */
export function isInsideInsertChain(insert: Instruction): boolean {
  const user = insert.hasOneUse ? insert.firstUse?.user : undefined;
  const type = insert.type as VectorType;
  return (
    !type.scalable &&
    user?.opcode === 'insertelement' &&
    user.parent === insert.parent &&
    constantLane(insert.operands[2], type) !== undefined &&
    constantLane(user.operands[2], type) !== undefined
  );
}

export function lowerInsert(last: Instruction, l: Lowering): Parts {
  const type = last.type as VectorType;
  if (type.scalable) return insertAtPosition(last, l);
  if (constantLane(last.operands[2], type) === undefined) return insertAtVariableLane(last, l);

  const written = new Map<number, Parts>();
  let base: Value = last;
  for (let insert: Instruction | undefined = last; insert; ) {
    const lane = constantLane(insert.operands[2], type) ?? 0;
    if (!written.has(lane)) written.set(lane, l.parts(insert.operands[1]));
    base = insert.operands[0];
    const previous = asOpcode(base, 'insertelement');
    insert = previous && isInsideInsertChain(previous) ? previous : undefined;
  }

  const isKnown = base.kind !== 'instruction' && base.kind !== 'argument';
  if (isKnown || written.size === type.lanes || !isPacked(type)) {
    const parts = l.parts(base);
    const kept = (lane: number): Parts =>
      isUndefined(base) && isPacked(type) && !isMask(type)
        ? [l.g.undefined(parts[0].type.lane)]
        : l.lane(type, parts, lane);
    return l.fromLanes(
      type,
      range(type.lanes).map((lane) => written.get(lane) ?? kept(lane)),
    );
  }
  const parts = [...inLanes(l, base)[0]];
  const part = parts[0].type;
  for (const [lane, scalar] of [...written].reverse()) {
    const at = Math.floor(lane / part.lanes);
    parts[at] = insertLane(l.g, parts[at], lane % part.lanes, l.laneValue(type, scalar, part));
  }
  return fromMovedLanes(l, type, parts);
}

/** Compares the index with every lane's number, and blends. */
function insertAtVariableLane({ operands: [vector, element, index] }: Instruction, l: Lowering): Parts {
  const { g } = l;
  const type = vector.type as VectorType;
  const [parts] = inLanes(l, vector);
  const scalar = l.parts(element);
  const position = l.index(index, false);
  if (!isPacked(type)) {
    return l.lanes(type, parts).flatMap((old, lane) => pickParts(g, g.compare('eq', position, lane), scalar, old));
  }
  const held = parts[0].type;
  if (hasRuleAtOffset(l, 'insert.at', type, parts, held))
    return [g.op('insert.at', held, [parts[0], scalar[0], g.binary('mul', position, held.laneBits / 8)])];
  const numbers = constantLanes(g, held.asInt, (lane) => lane);
  const blended = parts.map((part, at) => {
    const relative = g.binary('sub', position, at * held.lanes);
    // Narrow lanes could wrap a far index onto a near one.
    const clamped = parts.length > 1 ? g.binary('umin', relative, held.lanes) : relative;
    const wanted = splatLanes(g, held.asInt, resizeInt(g, [clamped], g.pointer.bits, held.laneBits, false));
    return g.pick(g.compare('eq', wanted, numbers), splatLanes(g, held, l.laneValue(type, scalar, held)), part);
  });
  return fromMovedLanes(l, type, blended);
}
