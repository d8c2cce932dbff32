/** Arithmetic in which a lane depends on its neighbours, or on its place. */
import { joinLanes, saturate, signedLanes, splitLanes } from '../../../codegen/lanes';
import { floatAdd, floatMul, floatSub } from '../../../ir/arithmetic';
import { range } from '../../../ir/lists';
import { tableOf } from './family';
import { binary, inEachHalf, only128, type VectorFamily, vector } from './vector-family';
import { kinds, packedKinds, withOwnNaN } from './vector-float';

const [add, subtract, multiply] = [floatAdd, floatSub, floatMul].map(withOwnNaN);

function pairwise(name: string, action: string, bits: number, join: (even: bigint, odd: bigint) => bigint) {
  return vector({
    ...binary,
    name,
    doc: `${action} within each 128 bits: those of the second source give the low lanes, and those of the first the high.`,
    lanes: 'sensitive',
    compute: inEachHalf((a, b) => {
      const lanes = splitLanes(a | (b << 128n), bits, 256 / bits);
      return joinLanes(
        range(128 / bits).map((lane) => join(lanes[2 * lane], lanes[2 * lane + 1])),
        bits,
      );
    }),
  });
}

export const pairwiseFamilies: readonly VectorFamily[] = [1n, -1n].flatMap((sign) => {
  const [stem, verb, onFloats] = sign > 0n ? ['add', 'Adds', add] : ['sub', 'Subtracts', subtract];
  const saturating = (x: bigint, y: bigint): bigint =>
    saturate({ bits: 16, signed: true }, BigInt.asIntN(16, x) + sign * BigInt.asIntN(16, y));
  return [
    pairwise(`ph${stem}w`, `${verb} neighbouring 16-bit lanes`, 16, (x, y) => x + sign * y),
    pairwise(`ph${stem}d`, `${verb} neighbouring 32-bit lanes`, 32, (x, y) => x + sign * y),
    pairwise(`ph${stem}sw`, `${verb} neighbouring signed 16-bit lanes, saturating,`, 16, saturating),
    ...packedKinds.map((kind) => {
      const { format, bits } = kinds[kind];
      return pairwise(`h${stem}${kind}`, `${verb} neighbouring ${format}s`, bits, (x, y) => onFloats(format, x, y));
    }),
  ];
});

export const addsub = tableOf(packedKinds, (kind) => {
  const { format, bits } = kinds[kind];
  return vector({
    ...binary,
    name: `addsub${kind}`,
    doc: `Subtracts the even ${format}s, and adds the odd ones.`,
    lanes: 'sensitive',
    compute({ a, b }, total) {
      const right = splitLanes(b, bits, total / bits);
      return joinLanes(
        splitLanes(a, bits, total / bits).map((left, lane) => (lane & 1 ? add : subtract)(format, left, right[lane])),
        bits,
      );
    },
  });
});

export const dotProducts = tableOf(packedKinds, (kind) => {
  const { format, bits } = kinds[kind];
  const sum = (terms: readonly bigint[]): bigint =>
    terms.length === 1
      ? terms[0]
      : add(format, sum(terms.slice(0, terms.length / 2)), sum(terms.slice(terms.length / 2)));
  return vector({
    ...binary,
    ...(kind === 'pd' && { encodings: only128 }),
    name: `dp${kind}`,
    i: [0x31, 0xff, 0x5a, 0x23],
    doc: `Adds products of ${format}s within each 128 bits. The immediate's upper digit picks the products, and its lower the lanes that get the sum.`,
    lanes: 'sensitive',
    compute: inEachHalf((a, b, i) => {
      const right = splitLanes(b, bits, 128 / bits);
      const products = splitLanes(a, bits, 128 / bits).map((left, lane) =>
        (i >> (4 + lane)) & 1 ? multiply(format, left, right[lane]) : 0n,
      );
      const total = sum(products);
      return joinLanes(
        products.map((_, lane) => ((i >> lane) & 1 ? total : 0n)),
        bits,
      );
    }),
  });
});

export const mpsadbw = vector({
  ...binary,
  name: 'mpsadbw',
  i: [0, 5, 0x1a, 0x37],
  doc: 'Sums the absolute differences between four bytes of the first source and four of the second, at eight successive offsets.',
  lanes: 'sensitive',
  compute: inEachHalf((a, b, i, half) => {
    const control = i >> (3 * half);
    const window = splitLanes(a, 8, 16).slice(control & 4);
    const block = splitLanes(b >> BigInt(32 * (control & 3)), 8, 4);
    const distanceAt = (offset: number): bigint =>
      block.map((byte, at) => byte - window[offset + at]).reduce((sum, gap) => sum + (gap < 0n ? -gap : gap), 0n);
    return joinLanes(range(8).map(distanceAt), 16);
  }),
});

export const pmaddubsw = vector({
  ...binary,
  name: 'pmaddubsw',
  evex: { lane: 16 },
  doc: 'Multiplies unsigned bytes of the second source by signed bytes of the first, and adds neighbouring products, saturating.',
  lanes: 'independent',
  compute({ a, b }, total) {
    const right = signedLanes(b, 8, total / 8);
    const products = splitLanes(a, 8, total / 8).map((left, byte) => left * right[byte]);
    const sumAt = (lane: number): bigint =>
      saturate({ bits: 16, signed: true }, products[2 * lane] + products[2 * lane + 1]);
    return joinLanes(range(total / 16).map(sumAt), 16);
  },
});
