/** Moving bytes and bits, packing and unpacking. */
import type { Builder } from '../../../builder';
import { zero } from '../../../constants';
import { i8, i16, laneCount, vectorType } from '../../../types';
import type { Value } from '../../../values';
import { integersLike, pick } from '../../forms';
import { lookUpBytes } from '../../lookup';
import type { Intrinsic, PortableForm } from '../../record';
import { saturated } from '../../widths';
import { altivec, constantBytes, immediateOf, lanesOfWidth, narrowLanes, viewAs, vsx } from './family';

/** The control numbers the 32 bytes from the most significant end of the first source. */
const permute: PortableForm = (b, { type, args: [high, low, control] }) => {
  const tables = [low, high].map((source) => viewAs(b, source, 8));
  return b.cast('bitcast', lookUpBytes(b, tables, b.and(b.not(control), 31), true), type);
};

/** The lowest byte of the second operand counts bits, of which only whole bytes are taken. */
const shiftByBytes =
  (operation: string): PortableForm =>
  (b, { type, args: [value, amount] }) => {
    const lowest = pick(b, viewAs(b, amount, 8), undefined, 16, () => 0);
    const count = b.and(b.binary('lshr', lowest, 3), 15);
    const lanes = constantBytes((lane) => lane);
    const indices = operation === 'vslo' ? b.sub(lanes, count) : b.add(lanes, count);
    return b.cast('bitcast', lookUpBytes(b, [viewAs(b, value, 8)], indices), type);
  };

/** One bit for each of 16 numbers, which count from the top of their group of `bytes`. One past the group gives zero. */
function gatherBits(b: Builder, source: Value, numbers: Value, bytes: number): Value {
  const tops = constantBytes((lane) => lane | (bytes - 1));
  const holders = lookUpBytes(b, [viewAs(b, source, 8)], b.sub(tops, b.binary('lshr', numbers, 3)));
  const weights = constantBytes((lane) => 0x80 >> (lane & 7));
  const bits = b.and(holders, lookUpBytes(b, [weights], b.and(numbers, 7), true));
  return b.and(b.icmp('ne', bits, 0), b.icmp('ult', numbers, 8 * bytes));
}

const permuteBitsOfQuadword: PortableForm = (b, { type, args: [source, numbers] }) => {
  const bits = b.cast('bitcast', gatherBits(b, source, numbers, 16), i16);
  return b.cast('bitcast', b.insertElement(zero(lanesOfWidth(16)), bits, 4), type);
};

const permuteBitsOfHalves: PortableForm = (b, { type, args: [source, numbers] }) =>
  b.cast('zext', b.cast('bitcast', gatherBits(b, source, numbers, 8), vectorType(i8, 2)), type);

/** Each step exchanges blocks of bits across the diagonal of a doubleword, seen as a matrix of 8 by 8. */
const transpositionSteps = [
  [7, 0x00aa_00aa_00aa_00aan],
  [14, 0x0000_cccc_0000_ccccn],
  [28, 0x0000_0000_f0f0_f0f0n],
] as const;

const transposeBits: PortableForm = (b, { type, args: [value] }) => {
  const transposed = transpositionSteps.reduce(
    (matrix, [distance, mask]) => {
      const differing = b.and(b.xor(matrix, b.binary('lshr', matrix, distance)), mask);
      return b.xor(b.xor(matrix, differing), b.binary('shl', differing, distance));
    },
    viewAs(b, value, 64),
  );
  return b.cast('bitcast', transposed, type);
};

/** The first operand makes the upper half of a pack. */
const joined = (b: Builder, [high, low]: readonly Value[]): Value =>
  pick(b, low, high, 2 * laneCount(low.type), (lane) => lane);

/** The name has the sign and size of the source, and then the sign of the result. */
const pack =
  (operation: string): PortableForm =>
  (b, { type, args }) =>
    saturated(b, joined(b, args), type, operation[3] === 's', operation[5] === 's');

function halfOf(b: Builder, vector: Value, operation: string): Value {
  const lanes = laneCount(vector.type) / 2;
  return pick(b, vector, undefined, lanes, (lane) => (operation.includes('upkh') ? lanes : 0) + lane);
}

const unpack =
  (operation: string): PortableForm =>
  (b, { type, args: [value] }) =>
    b.cast('sext', halfOf(b, value, operation), type);

/** Joins fields of each lane. A field is moved left by some bits, or right if that is negative, and then masked. */
function movedFields(b: Builder, value: Value, fields: readonly [distance: number, mask: number][]): Value {
  return fields
    .map(([distance, mask]) => b.and(b.binary(distance < 0 ? 'lshr' : 'shl', value, Math.abs(distance)), mask))
    .reduce((all, field) => b.or(all, field));
}

/** A pixel has one bit and three fields of five. */
const packPixels: PortableForm = (b, { type, args }) => {
  const pixels = movedFields(b, joined(b, args), [
    [-9, 0xfc00],
    [-6, 0x03e0],
    [-3, 0x001f],
  ]);
  return b.cast('trunc', pixels, type);
};

const unpackPixels =
  (operation: string): PortableForm =>
  (b, { args: [value] }) => {
    const half = halfOf(b, value, operation);
    return movedFields(b, b.cast('sext', half, integersLike(half.type, 32)), [
      [0, 0xff00_001f],
      [6, 0x001f_0000],
      [3, 0x0000_1f00],
    ]);
  };

/** A scalar word is bytes 8 to 11, and the immediate counts bytes from the top to the other word. */
const SCALAR_WORD = 8;
const wordAt = (offset: Value): number => 12 - immediateOf(offset);
const isInWord = (lane: number, first: number): boolean => lane >= first && lane < first + 4;

function moveWord(b: Builder, target: Value, to: number, source: Value, from: number): Value {
  const [old, fresh] = [target, source].map((vector) => viewAs(b, vector, 8));
  const bytes = pick(b, old, fresh, 16, (lane) => (isInWord(lane, to) ? 16 + from + lane - to : lane));
  return b.cast('bitcast', bytes, target.type);
}

const insertWord: PortableForm = (b, { args: [old, word, offset] }) =>
  moveWord(b, old, wordAt(offset), word, SCALAR_WORD);

const extractWord: PortableForm = (b, { type, args: [source, offset] }) =>
  moveWord(b, zero(type), SCALAR_WORD, source, wordAt(offset));

export const permutes = (): Intrinsic[] => [
  ...altivec('vperm', 'v4i32', 'T T T v16i8', () => permute, { control: 2 }),
  ...altivec('vs{l,r}o', 'v4i32', 'T T T', shiftByBytes, { control: 1 }),
  ...altivec('vbpermq', 'v16i8', 'v2i64 T T', () => permuteBitsOfQuadword),
  ...altivec('vbpermd', 'v2i64', 'T T v16i8', () => permuteBitsOfHalves),
  ...altivec('vgbbd', 'v16i8', 'T T', () => transposeBits),
  ...altivec('vpk{shs,shu,uhu}s', 'v8i16', 'N T T', pack),
  ...altivec('vpk{sws,swu,uwu}s', 'v4i32', 'N T T', pack),
  ...altivec('vpk{sds,sdu,udu}s', 'v2i64', 'N T T', pack),
  ...altivec('upk{l,h}s', narrowLanes, 'W T', unpack),
  ...altivec('vpkpx', 'v4i32', 'N T T', () => packPixels),
  ...altivec('vupk{l,h}px', 'v8i16', 'W T', unpackPixels),
  ...vsx('xxinsertw', 'v4i32', 'T T v2i64 i32', () => insertWord, { limits: [12] }),
  ...vsx('xxextractuw', 'v2i64', 'T T i32', () => extractWord, { limits: [12] }),
];
