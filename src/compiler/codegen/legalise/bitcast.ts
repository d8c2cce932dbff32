/** `bitcast`, by way of an integer where the two types are not held alike. */
import { range } from '../../ir/lists';
import { isScalar, laneCount, type ScalarType, type Type, type VectorType } from '../../ir/types';
import type { Node } from '../generic/node';
import { joinLanes } from '../lanes';
import { mt, vectorOf } from '../machine-types';
import { maskOf } from '../select/shuffle-masks';
import type { GenericBuilder } from './builder';
import { bitsOf, intPartTypes, isMask, isPacked } from './forms';
import { resizeInt } from './integers';
import type { Lowering, Parts } from './lowering';
import { extractLane } from './rewrites/vectors';

export function totalBits(type: Type): number {
  return laneCount(type) * bitsOf(type.kind === 'vector' ? type.element : (type as ScalarType));
}

/** Whether its registers hold its bits in order, as memory does. */
export function isPlainVector(type: Type): boolean {
  return isPacked(type) && !isMask(type);
}

export function bitcastParts(l: Lowering, parts: Parts, from: Type, to: Type): Parts {
  if (from === to) return parts;
  const types = l.partTypes(to);
  if (isPlainVector(from) && isPlainVector(to)) return parts.map((part) => l.g.bitcast(part, types[0]));
  return fromInteger(l, toInteger(l, parts, from), to);
}

export function toInteger(l: Lowering, parts: Parts, type: Type): Parts {
  const { g } = l;
  if (isScalar(type)) return parts.map((part) => g.bitcast(part, part.type.asInt));
  const vector = type as VectorType;
  const bits = totalBits(type);
  const { bits: size, lanes: perPart } = parts[0].type;
  if (isPlainVector(type)) {
    const wordBits = bits <= 32 ? 32 : 64;
    const perWord = size / wordBits;
    return intPartTypes(bits).map((_, word) =>
      extractLane(g, g.bitcast(parts[Math.floor(word / perWord)], vectorOf(size, wordBits)), word % perWord),
    );
  }
  if (!isMask(type) || bits === 1) return joinFields(g, l.lanes(vector, parts), bitsOf(vector.element), bits);
  const fields = l.padded(parts, vector.lanes, 0n).map((part) => [g.op('mask.bits', mt.i32, [part])]);
  return joinFields(g, fields, perPart, bits);
}

export function fromInteger(l: Lowering, limbs: Parts, type: Type): Parts {
  const { g } = l;
  const types = l.partTypes(type);
  if (isScalar(type)) return limbs.map((limb, index) => g.bitcast(limb, types[index]));
  const vector = type as VectorType;
  const { bits: size, laneBits, lanes: perPart } = types[0];
  if (isPlainVector(type)) {
    const wordType = vectorOf(size, limbs[0].type.bits);
    const perWord = wordType.lanes;
    return types.map((partType, index) => {
      const words = maskOf(perWord, (word) => index * perWord + word).map(
        (word) => limbs[word] ?? g.undefined(limbs[0].type),
      );
      return g.bitcast(g.op('build', wordType, words), partType);
    });
  }
  if (!isMask(type)) {
    const width = bitsOf(vector.element);
    return range(vector.lanes).flatMap((lane) => extractField(g, limbs, lane * width, width));
  }
  // Each lane gets a copy of the byte or word that holds its bit, and tests that bit.
  return types.map((partType, index) => {
    const [field] = extractField(g, limbs, index * perPart, 32);
    let copies = g.bitcast(
      g.op('splat', vectorOf(size, laneBits === 8 ? 32 : Math.min(laneBits, 32)), [field]),
      partType,
    );
    if (laneBits === 8)
      copies = g.shuffle(
        copies,
        undefined,
        maskOf(perPart, (lane) => (lane & 16) + (lane >> 3)),
      );
    const weights = g.bits(
      partType,
      joinLanes(maskOf(perPart, (lane) => 2 ** (lane % laneBits)).map(BigInt), laneBits),
    );
    return g.compare('eq', g.binary('and', copies, weights), weights);
  });
}

/** `width` bits from `offset` on, as an integer. */
function extractField(g: GenericBuilder, limbs: Parts, offset: number, width: number): Parts {
  const shift = offset % 64;
  const words = intPartTypes(width).map((_, word) => {
    const at = Math.floor(offset / 64) + word;
    const low = g.shift('lshr', limbs[at], shift);
    const crosses = shift > 0 && shift + width - 64 * word > 64 && at + 1 < limbs.length;
    return crosses ? g.binary('or', low, g.shift('shl', limbs[at + 1], 64 - shift)) : low;
  });
  return width > 32 ? words : [g.low32(words[0])];
}

/** Lays fields of `width` bits end to end, in an integer of `bits`. */
function joinFields(g: GenericBuilder, fields: readonly Parts[], width: number, bits: number): Parts {
  const limbs: Node[] = intPartTypes(bits).map((type) => g.constant(type, 0));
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
