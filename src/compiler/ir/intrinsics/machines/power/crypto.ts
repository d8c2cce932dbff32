/** AES, SHA-2 and carry-less products. */
import type { Builder } from '../../../builder';
import { intConstant, intOrSplat, vectorConstant } from '../../../constants';
import { range } from '../../../lists';
import { elementBits, i1, intType, laneCount } from '../../../types';
import type { Value } from '../../../values';
import { columnFactors, shiftedRowSource, sigmaAmounts, substitutionBox } from '../../ciphers';
import { pick } from '../../forms';
import { lookUpBytes } from '../../lookup';
import { type Intrinsic, type PortableForm, records } from '../../record';
import { evenAndOdd, widened } from '../../widths';
import { constantBytes, crypto, immediateOf, narrowLanes, viewAs } from './family';

const xorAll = (b: Builder, terms: readonly Value[]): Value => terms.reduce((sum, term) => b.xor(sum, term));

/** In registers, so that the time does not depend on the data. */
function substitute(b: Builder, state: Value, isInverse: boolean): Value {
  const box = substitutionBox(isInverse);
  const tables = range(16).map((table) => constantBytes((lane) => box[16 * table + lane]));
  return lookUpBytes(b, tables, state);
}

/** The first byte of the state is the last lane. */
const moveState = (b: Builder, state: Value, source: (byte: number) => number): Value =>
  pick(b, state, undefined, 16, (lane) => 15 - source(15 - lane));

function mixColumns(b: Builder, state: Value, isInverse: boolean): Value {
  const doubled = (value: Value): Value =>
    b.xor(b.add(value, value), b.select(b.icmp('slt', value, 0), intOrSplat(value.type, 0x1b), 0));
  const multiples = [state];
  while (multiples.length < (isInverse ? 4 : 2)) multiples.push(doubled(multiples[multiples.length - 1]));
  const terms = columnFactors(isInverse).map((factor, step) => {
    const product = xorAll(
      b,
      multiples.filter((_, bit) => (factor >> bit) & 1),
    );
    return moveState(b, product, (byte) => (byte & 12) + ((byte + step) & 3));
  });
  return xorAll(b, terms);
}

/** Decryption adds the key before it mixes the columns. */
const cipherRound =
  (operation: string): PortableForm =>
  (b, { type, args }) => {
    const isInverse = operation.startsWith('vn');
    const [state, key] = args.map((value) => viewAs(b, value, 8));
    const shifted = moveState(b, state, (byte) => shiftedRowSource(byte, isInverse));
    const substituted = substitute(b, shifted, isInverse);
    const mixed = (value: Value): Value => (operation.endsWith('last') ? value : mixColumns(b, value, isInverse));
    return b.cast('bitcast', isInverse ? mixed(b.xor(substituted, key)) : b.xor(mixed(substituted), key), type);
  };

const substituteBytes: PortableForm = (b, { type, args: [state] }) =>
  b.cast('bitcast', substitute(b, viewAs(b, state, 8), false), type);

/**
 * In lanes twice as wide. With only every fourth bit of each factor, no column of an ordinary product adds up to 16,
 * so its carries stay in the gaps.
 */
function carrylessProducts(b: Builder, factors: readonly Value[]): Value {
  const everyFourth = (value: Value, first: number): Value => b.and(value, 0x1111_1111_1111_1111n << BigInt(first));
  const [left, right] = factors.map((factor) =>
    widened(
      b,
      range(4).map((first) => everyFourth(factor, first)),
      false,
    ),
  );
  const columns = range(4).map((column) => {
    const products = left.map((part, first) => b.mul(part, right[(column - first) & 3]));
    return everyFourth(xorAll(b, products), column);
  });
  return xorAll(b, columns);
}

const xorNeighbours = (b: Builder, vector: Value): Value => xorAll(b, evenAndOdd(b, vector));

const polynomialSum: PortableForm = (b, { type, args }) =>
  b.cast('bitcast', xorNeighbours(b, carrylessProducts(b, args)), type);

/** From the four products of each pair's words. */
const polynomialSumOfDoublewords: PortableForm = (b, { type, args }) => {
  const words = [
    [0, 2, 0, 2, 1, 3, 1, 3],
    [0, 2, 1, 3, 0, 2, 1, 3],
  ].map((mask, index) => b.shuffle(viewAs(b, args[index], 32), undefined, mask));
  const sums = xorNeighbours(b, carrylessProducts(b, words));
  const placed = [0, 32, 32, 64].map((place, lane) =>
    b.binary('shl', b.cast('zext', b.extractElement(sums, lane), intType(128)), place),
  );
  return b.cast('bitcast', xorAll(b, placed), type);
};

/** The last argument has a bit for each word, and a doubleword goes by its upper one. */
const sigma: PortableForm = (b, { type, args: [value, size, choices] }) => {
  const bits = elementBits(type);
  const isLarge = immediateOf(size);
  const numbered = (number: number): Value => {
    const terms = sigmaAmounts[bits][2 * isLarge + number].map((amount, index) =>
      index === 2 && !isLarge
        ? b.binary('lshr', value, amount)
        : b.intrinsic('fshr', type, [value, value, intOrSplat(type, amount)]),
    );
    return xorAll(b, terms);
  };
  const numbers = range(laneCount(type)).map((lane) => (immediateOf(choices) >> (((lane + 1) * bits) / 32 - 1)) & 1);
  if (numbers.every((number) => number === numbers[0])) return numbered(numbers[0]);
  return b.select(vectorConstant(numbers.map((number) => intConstant(i1, number))), numbered(1), numbered(0));
};

/** Each half of a control byte numbers a byte from the most significant end. */
const permuteAndXor: PortableForm = (b, { args: [left, right, control] }) => {
  const lanes = b.not(control);
  return b.xor(
    lookUpBytes(b, [left], b.binary('lshr', lanes, 4), true),
    lookUpBytes(b, [right], b.and(lanes, 15), true),
  );
};

export const cryptography = (): Intrinsic[] => [
  ...crypto('v{,n}cipher{,last}', 'v2i64', 'T T T', cipherRound),
  ...crypto('vsbox', 'v2i64', 'T T', () => substituteBytes),
  ...crypto('pmsum', narrowLanes, 'T T T', () => polynomialSum),
  ...crypto('vpmsumd', 'v2i64', 'T T T', () => polynomialSumOfDoublewords),
  ...crypto('shasigma', { 'v%w': 'v4i32', 'v%d': 'v2i64' }, 'T T i32 i32', () => sigma, { limits: [1, 15] }),
  ...records('ppc.altivec.crypto.vpermxor.be', {
    signature: 'T T T T: v16i8',
    native: { architecture: 'ppc64le', starts: () => ['vpermxor '] },
    portable: permuteAndXor,
  }),
  // This one numbers bytes as lanes.
  ...records('ppc.altivec.crypto.vpermxor', {
    signature: 'T T T T: v16i8',
    portable: (b, { type, args: [left, right, control] }) =>
      b.intrinsic('ppc.altivec.crypto.vpermxor.be', type, [left, right, b.not(control)]),
  }),
];
