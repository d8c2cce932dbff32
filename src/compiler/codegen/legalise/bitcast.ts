/** `bitcast`, by way of an integer where the two types are not held alike. */

import { range } from '../../ir/lists';
import { isScalar, laneCount, type Type, type VectorType } from '../../ir/types';
import type { Node } from '../generic/node';
import { type MachineType, mt, scalarType } from '../machine-types';
import { maskOf } from '../select/shuffle-masks';
import type { GenericBuilder } from './builder';
import { intPartTypes, isMachineFloat, isMask, isPlainVector, type Parts, partsFor } from './forms';
import { resizeInt } from './integers';
import { buildLanes, constantLanes, extractLane, laneParts, splatLanes } from './lanes';
import type { Lowering } from './lowering';
import { convertMask, laneTypeFor } from './masks';
import { resizeLanes } from './resize';

export function totalBits(l: Lowering, type: Type): number {
  return laneCount(type) * l.bitsOf(type);
}

export function bitcastParts(l: Lowering, parts: Parts, from: Type, to: Type): Parts {
  if (from === to) return parts;
  const types = l.partTypes(to);
  if (isPlainVector(from) && isPlainVector(to)) return parts.map((part) => l.g.bitcast(part, types[0]));
  // A lone float need not leave its register.
  if (isMachineFloat(from) && to.kind === 'vector' && to.element === from) return l.fromLanes(to, [parts]);
  if (isMachineFloat(to) && from.kind === 'vector' && from.element === to) return l.lane(from, parts, 0);
  return fromInteger(l, toInteger(l, parts, from), to);
}

/** A `double` that no integer register could hold goes through a vector's low lane. */
const isPastWord = (g: GenericBuilder, type: MachineType): boolean => type.isFloat && type.bits > g.word.bits;

/** A mask's bits are moved through an `i32`, or a predicate's through a word, so through no more lanes than that has. */
const movedAtOnce = (g: GenericBuilder, type: MachineType): MachineType =>
  type.withLanes(Math.min(type.isPredicate && g.rules.knows('mask.bits', type) ? g.word.bits : 32, type.lanes));

export function toInteger(l: Lowering, parts: Parts, type: Type): Parts {
  const { g } = l;
  const held = parts[0].type;
  if (isScalar(type)) {
    if (isPastWord(g, held)) return laneParts(g, g.bitcast(splatLanes(g, mt.v2f64, parts), mt.v2i64), 0);
    return parts.map((part) => g.bitcast(part, part.type.asInt));
  }
  const vector = type as VectorType;
  const bits = totalBits(l, type);
  if (isPlainVector(type)) {
    return intPartTypes(l.target, bits).map((limb, word) => {
      const view = held.viewedAs(limb.bits);
      return extractLane(g, g.bitcast(parts[Math.floor(word / view.lanes)], view), word % view.lanes);
    });
  }
  if (!isMask(type) || bits === 1) return joinFields(g, l.lanes(vector, parts), l.bitsOf(type), bits);
  const piece = movedAtOnce(g, held);
  const pieces = l.padded(resizeLanes(g, parts, bits, piece, true), bits, 0n);
  const fields = pieces.map((part) => [g.op('mask.bits', scalarType(piece.lanes), [part])]);
  return joinFields(g, fields, piece.lanes, bits);
}

export function fromInteger(l: Lowering, limbs: Parts, type: Type): Parts {
  const { g } = l;
  const types = l.partTypes(type);
  const [held] = types;
  if (isScalar(type)) {
    if (isPastWord(g, held)) return [extractLane(g, g.bitcast(buildLanes(g, mt.v2i64, [limbs]), mt.v2f64), 0)];
    return limbs.map((limb, index) => g.bitcast(limb, types[index]));
  }
  const { lanes } = type as VectorType;
  if (isPlainVector(type)) {
    const view = held.viewedAs(limbs[0].type.bits);
    return types.map((_, index) => {
      const words = range(view.lanes).map((word) => limbs[index * view.lanes + word] ?? g.undefined(limbs[0].type));
      return g.bitcast(g.op('build', view, words), held);
    });
  }
  if (!isMask(type)) {
    const width = l.bitsOf(type);
    return range(lanes).flatMap((lane) => extractField(g, limbs, lane * width, width));
  }
  const pieces = partsFor(lanes, movedAtOnce(g, held)).map((piece, index) => {
    const [field] = extractField(g, limbs, index * piece.lanes, Math.max(32, piece.lanes));
    return g.native('mask.from.bits', piece, [field]) ?? testBits(g, laneTypeFor(g, piece), field);
  });
  return convertMask(g, pieces, lanes, held);
}

/** Each lane gets a copy of the byte or word of `field` that holds its bit, and tests that bit. */
function testBits(g: GenericBuilder, type: MachineType, field: Node): Node {
  const { laneBits, lanes } = type;
  let copies = g.bitcast(g.op('splat', type.viewedAs(laneBits === 16 ? 16 : 32), [field]), type);
  if (laneBits === 8)
    copies = g.shuffle(
      copies,
      undefined,
      maskOf(lanes, (lane) => (lane & 16) + (lane >> 3)),
    );
  const weights = constantLanes(g, type, (lane) => 2 ** (lane % laneBits));
  return g.compare('eq', g.binary('and', copies, weights), weights);
}

/** `width` bits from `offset` on, as an integer. */
function extractField(g: GenericBuilder, limbs: Parts, offset: number, width: number): Parts {
  const { bits } = g.word;
  const shift = offset % bits;
  const words = intPartTypes(g.target, width).map((_, word) => {
    const at = Math.floor(offset / bits) + word;
    const low = g.shift('lshr', limbs[at], shift);
    const crosses = shift > 0 && shift + width - bits * word > bits && at + 1 < limbs.length;
    return crosses ? g.binary('or', low, g.shift('shl', limbs[at + 1], bits - shift)) : low;
  });
  return width > 32 ? words : [g.low32(words[0])];
}

/** Lays fields of `width` bits end to end, in an integer of `bits`. */
function joinFields(g: GenericBuilder, fields: readonly Parts[], width: number, bits: number): Parts {
  const limbs: Node[] = intPartTypes(g.target, bits).map((type) => g.constant(type, 0));
  const limbBits = limbs[0].type.bits;
  fields.forEach((field, index) => {
    const words = resizeInt(g, field, width, Math.ceil(width / limbBits) * limbBits, false);
    words.forEach((word, position) => {
      const offset = index * width + position * limbBits;
      const at = Math.floor(offset / limbBits);
      const shift = offset % limbBits;
      limbs[at] = g.binary('or', limbs[at], g.shift('shl', word, shift));
      if (shift > 0 && shift + width - position * limbBits > limbBits && at + 1 < limbs.length) {
        limbs[at + 1] = g.binary('or', limbs[at + 1], g.shift('lshr', word, limbBits - shift));
      }
    });
  });
  return limbs;
}
