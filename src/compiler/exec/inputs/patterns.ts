/** Made-up numbers. Each depends only on its place, so any part of a large object can be made without the rest. */
import { allOnes, floatFromNumber, formatShapes, isIeeeFormat, signBit, wrap } from '../../ir/arithmetic';
import type { ScalarType } from '../../ir/types';
import type { Invent } from '../image';

/**
 * `ordered` counts upwards from a different start in each object, so that lanes are easy to tell apart. `small` stays
 * near zero, where little overflows. `random` is anything, and `extreme` is mostly the ends of each type's range.
 */
export type DataStyle = 'ordered' | 'small' | 'random' | 'extreme';

/** 32 well-mixed bits. */
export function hash(...numbers: readonly number[]): number {
  let mixed = 0x9e3779b9;
  for (const number of numbers) {
    mixed = Math.imul(mixed ^ number, 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
    mixed ^= mixed >>> 13;
  }
  return mixed >>> 0;
}

function randomBits(width: number, noise: number): bigint {
  let bits = 0n;
  for (let word = 0; word < width; word += 32) bits = (bits << 32n) | BigInt(hash(noise, word));
  return wrap(width, bits);
}

function inventFloat(type: ScalarType, style: DataStyle, ordinal: number, noise: number): bigint {
  if (!isIeeeFormat(type.text)) return 0n;
  const { infinity, defaultNaN, exponentShift, quietBit, signBit: negative } = formatShapes[type.text];
  if (style === 'extreme' && noise % 4 === 0) {
    const greatest = infinity - (1n << BigInt(exponentShift)) + 2n * quietBit - 1n;
    const specials = [0n, negative, infinity, infinity | negative, defaultNaN, 1n, greatest];
    return specials[(noise >>> 4) % specials.length];
  }
  const rough = ((noise >>> 8) / 2 ** 23 - 1) * 3 ** (noise % 9);
  return floatFromNumber(
    type.text,
    style === 'ordered' ? ordinal : style === 'small' ? ((noise % 41) - 16) / 2 : rough,
  );
}

/** The scalar at place `index` of object number `object`. */
export function inventLane(type: ScalarType, style: DataStyle, seed: number, object: number, index: number): bigint {
  if (type.kind === 'pointer') return 0n;
  const noise = hash(seed, object, index);
  const width = type.bits;
  const ordinal = (object % 10) * (width <= 8 ? 20 : 100) + index + 1;
  if (type.kind === 'float') return inventFloat(type, style, ordinal, noise);
  if (style === 'ordered') return wrap(width, BigInt(ordinal));
  if (style === 'small') return wrap(width, BigInt((noise % 24) - (seed % 2 === 0 ? 8 : 0)));
  if (style === 'random' || noise % 4 === 0) return randomBits(width, noise);
  const edges = [0n, 1n, allOnes(width), signBit(width), signBit(width) - 1n, signBit(width) + 1n, allOnes(width) - 1n];
  return wrap(width, edges[(noise >>> 4) % edges.length]);
}

export function inventor(style: DataStyle, seed: number): Invent {
  return (type, offset, variable) =>
    inventLane(
      type,
      style,
      seed,
      variable,
      Math.floor(offset / (type.kind === 'pointer' ? 8 : Math.ceil(type.bits / 8))),
    );
}
