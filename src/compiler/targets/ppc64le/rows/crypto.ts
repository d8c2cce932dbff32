/** AES, SHA-2, carry-less products, and the instructions that gather bits. Only intrinsics reach them. */
import { joinLanes, mapLanes, splitLanes } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import { funnelShiftRight } from '../../../ir/arithmetic';
import {
  columnFactors,
  fieldProduct,
  shiftedRowSource,
  sigmaAmounts,
  substitutionBox,
} from '../../../ir/intrinsics/ciphers';
import { range } from '../../../ir/lists';
import { VR } from '../registers';
import { commutes, onLanes, operation, power9, row, sensitive, unitLetter, unitNames, unsignedBits } from './define';

/** In the manual's order, from the most significant end. */
const bytesOf = (bits: bigint): number[] => splitLanes(bits, 8, 16).map(Number).reverse();
const fromBytes = (bytes: readonly number[]): bigint => joinLanes(bytes.map(BigInt).reverse(), 8);

function substituteAndShift(state: bigint, isInverse: boolean): bigint {
  const bytes = bytesOf(state);
  return fromBytes(range(16).map((byte) => substitutionBox(isInverse)[bytes[shiftedRowSource(byte, isInverse)]]));
}

function mixColumns(state: bigint, isInverse: boolean): bigint {
  const bytes = bytesOf(state);
  const mixed = (byte: number): number =>
    columnFactors(isInverse).reduce(
      (sum, factor, step) => sum ^ fieldProduct(bytes[byte - (byte % 4) + ((byte + step) % 4)], factor),
      0,
    );
  return fromBytes(range(16).map(mixed));
}

/** A swap moves the state round by two columns, and a round treats all columns alike. */
const round = (name: string, doc: string, compute: (state: bigint, key: bigint) => bigint) =>
  operation(name, VR, 2, `${doc}, on a state and a round key.`, compute);

round('vcipher', 'One round of AES encryption', (a, key) => mixColumns(substituteAndShift(a, false), false) ^ key);
round('vcipherlast', 'The last round of AES encryption', (a, key) => substituteAndShift(a, false) ^ key);
round('vncipher', 'One round of AES decryption', (a, key) => mixColumns(substituteAndShift(a, true) ^ key, true));
round('vncipherlast', 'The last round of AES decryption', (a, key) => substituteAndShift(a, true) ^ key);
onLanes('vsbox', unsignedBits(8), 1, "Looks each byte up in AES's S-box.", (a) =>
  BigInt(substitutionBox(false)[Number(a)]),
);

function carrylessProduct(a: bigint, b: bigint): bigint {
  let product = 0n;
  for (let rest = b; rest > 0n; rest &= rest - 1n) product ^= a * (rest & -rest);
  return product;
}

for (const bits of [8, 16, 32, 64]) {
  const sumOfPair = (...pairs: bigint[]): bigint => {
    const [a, b] = pairs.map((pair) => splitLanes(pair, bits, 2));
    return carrylessProduct(a[0], b[0]) ^ carrylessProduct(a[1], b[1]);
  };
  operation(
    `vpmsum${unitLetter(bits)}`,
    VR,
    2,
    `Multiplies ${unitNames[bits]}s without carries, and joins each pair of products by exclusive or.`,
    (...inputs) => mapLanes(unsignedBits(2 * bits), 128, inputs, sumOfPair),
    bits === 64 ? sensitive : commutes,
  );
}

for (const bits of [32, 64]) {
  const choiceOf = (choices: number, lane: number): number => (choices >> (bits === 32 ? lane : 2 * lane + 1)) & 1;
  const half = 64 / bits;
  row({
    asm: `vshasigma${unitLetter(bits)} {d}, {a}, {size}, {n}`,
    operands: { d: def(VR), a: use(VR), size: immediate([0, 0, 1, 1]), n: immediate([3, 9, 6, 12, 0, 15]) },
    doc: `A sigma function of SHA-${8 * bits} on each ${unitNames[bits]}. The numbers pick small or large, and 0 or 1 for each lane.`,
    lanes: 'sensitive',
    laneBits: bits,
    isIndependentWith: (n) => range(half).every((lane) => choiceOf(n, lane) === choiceOf(n, lane + half)),
    run: ({ a, size, n }) => {
      const sigma = (value: bigint, lane: number): bigint => {
        const [first, second, third] = sigmaAmounts[bits][2 * Number(size) + choiceOf(Number(n), lane)].map(BigInt);
        const rotated = (amount: bigint): bigint => funnelShiftRight(bits, value, value, amount);
        return rotated(first) ^ rotated(second) ^ (size ? rotated(third) : value >> third);
      };
      return joinLanes(splitLanes(a, bits, 128 / bits).map(sigma), bits);
    },
  });
}

operation(
  'vpermxor',
  VR,
  3,
  'Picks a byte from each of two vectors, by the halves of each byte of a third, and joins them by exclusive or.',
  (...inputs) => {
    const [left, right, control] = inputs.map(bytesOf);
    return fromBytes(control.map((byte) => left[byte >> 4] ^ right[byte & 15]));
  },
  { lanes: 'rewritable', followsControl: true },
);

const ofBits = (count: number, bit: (place: bigint) => bigint): bigint =>
  joinLanes(range(count).map(BigInt).map(bit), 1);

onLanes('vgbbd', unsignedBits(64), 1, 'Transposes each doubleword, as a matrix of 8 by 8 bits.', (a) =>
  ofBits(64, (place) => a >> (8n * (place % 8n) + place / 8n)),
);

onLanes(
  'vbpermd',
  unsignedBits(64),
  2,
  'Gathers 8 bits of each doubleword, numbered by the bytes of another, into its low byte.',
  (a, b) => ofBits(8, (place) => (a << BigInt.asUintN(8, b >> (8n * place))) >> 63n),
  power9,
);
