/** Bit manipulation, carries and CRC, in the general registers. */
import type { Builder } from '../../../builder';
import { intConstant, intOrSplat, vectorConstant } from '../../../constants';
import { range } from '../../../lists';
import { elementBits, i1, i8, i32, structType } from '../../../types';
import type { Value } from '../../../values';
import { pair } from '../../forms';
import { type Intrinsic, type PortableForm, records } from '../../record';
import { row, x86 } from './family';

/** The low `count` bits. A count has eight bits, and one past the width keeps all. */
function lowBits(b: Builder, value: Value, control: Value): Value {
  const count = b.and(control, 0xff);
  const kept = b.and(value, b.not(b.binary('shl', intOrSplat(value.type, -1), count)));
  return b.select(b.icmp('ult', count, elementBits(value.type)), kept, value);
}

const bitField: PortableForm = (b, { type, args: [value, control] }) => {
  const start = b.and(control, 0xff);
  const shifted = b.select(b.icmp('ult', start, elementBits(type)), b.binary('lshr', value, start), 0);
  return lowBits(b, shifted, b.binary('lshr', control, 8));
};

/**
 * A bit of `mask` has as far to go right as there are zeros below it. This gives, for each power of two in turn, the
 * bits that then move by it. The method is from Warren's Hacker's Delight.
 */
function moves(b: Builder, mask: Value): { moving: Value; distance: number }[] {
  const distances = range(Math.log2(elementBits(mask.type))).map((power) => 2 ** power);
  let [placed, zeros] = [mask, b.binary('shl', b.not(mask), 1)];
  return distances.map((distance) => {
    const isOdd = distances.reduce((parity, step) => b.xor(parity, b.binary('shl', parity, step)), zeros);
    const moving = b.and(isOdd, placed);
    placed = b.or(b.xor(placed, moving), b.binary('lshr', moving, distance));
    zeros = b.and(zeros, b.not(isOdd));
    return { moving, distance };
  });
}

const extractBits: PortableForm = (b, { args: [value, mask] }) =>
  moves(b, mask).reduce(
    (bits, { moving, distance }) => {
      const moved = b.and(bits, moving);
      return b.or(b.xor(bits, moved), b.binary('lshr', moved, distance));
    },
    b.and(value, mask),
  );

const depositBits: PortableForm = (b, { args: [value, mask] }) => {
  const spread = moves(b, mask).reduceRight(
    (bits, { moving, distance }) => b.xor(bits, b.and(b.xor(bits, b.binary('shl', bits, distance)), moving)),
    value,
  );
  return b.and(spread, mask);
};

/** Castagnoli's, with its bits reversed. */
const CRC_POLYNOMIAL = 0x82f63b78;

const crcOfBit = (steps: number): number =>
  range(steps).reduce((crc) => (crc >>> 1) ^ (crc & 1 ? CRC_POLYNOMIAL : 0), 1);

/** A CRC is linear, so each of the low `count` bits adds a constant of its own. `after` more bits follow them. */
function crcTerms(b: Builder, word: Value, count: number, after: number): Value {
  const byBit = (value: (bit: number) => number): Value =>
    vectorConstant(range(count).map((bit) => intConstant(i32, value(bit))));
  const weights = byBit((bit) => 2 ** bit);
  const terms = byBit((bit) => crcOfBit(count - bit + after));
  return b.select(b.icmp('eq', b.and(b.splat(word, count), weights), weights), terms, 0);
}

const crc: PortableForm = (b, { type, args: [start, data] }) => {
  const bits = elementBits(data.type);
  const word = (value: Value): Value => b.resize(value, i32, false);
  const low = crcTerms(b, b.xor(word(start), word(data)), Math.min(bits, 32), Math.max(bits - 32, 0));
  const terms = bits > 32 ? b.xor(low, crcTerms(b, word(b.binary('lshr', data, 32)), 32, 0)) : low;
  const sum = b.intrinsic('vector.reduce.xor', i32, [terms]);
  return b.resize(bits < 32 ? b.xor(sum, b.binary('lshr', word(start), bits)) : sum, type, false);
};

/** Gives the carry out, as a byte, and the result. */
export function withCarry(b: Builder, operation: string, [carry, left, right]: readonly Value[]): [Value, Value] {
  const { type } = left;
  const name = `u${operation.slice(0, 3)}.with.overflow`;
  const step = (x: Value, y: Value): Value[] => {
    const both = b.intrinsic(name, structType([type, i1]), [x, y]);
    return [0, 1].map((field) => b.extractValue(both, [field]));
  };
  const [partial, first] = step(left, right);
  const [result, second] = step(partial, b.cast('zext', b.icmp('ne', carry, 0), type));
  return [b.cast('zext', b.or(first, second), i8), result];
}

const bitForms: Readonly<Record<string, PortableForm>> = {
  bextr: bitField,
  bzhi: (b, { args: [value, count] }) => lowBits(b, value, count),
  pdep: depositBits,
  pext: extractBits,
};

export const scalars = (): Intrinsic[] => [
  ...x86('bextr bzhi pdep pext', { 'bmi.%.32': 'i32', 'bmi.%.64': 'i64' }, 'T T T', (operation, name) => ({
    native: row(operation + (name.endsWith('32') ? 'l' : 'q'), operation[0] === 'b' ? { control: 1 } : {}),
    portable: bitForms[operation],
  })),
  ...['32.8', '32.16', '32.32', '64.64', '64.8'].flatMap((widths) => {
    const [sum, data] = widths.split('.');
    return records(`x86.sse42.crc32.${widths}`, { signature: `i${sum} i${sum} i${data}`, portable: crc });
  }),
  ...x86('addcarry subborrow', { '%.32': 'i32', '%.64': 'i64' }, 'C i8 T T', (operation) => ({
    portable: (b, { type, args }) => pair(b, type, ...withCarry(b, operation, args)),
  })),
];
