/** Products of vectors, and sums across their lanes. */
import { joinLanes, mapLanes, saturate } from '../../../codegen/lanes';
import { lanesOf } from '../../semantics';
import { VR } from '../registers';
import {
  commutes,
  type Extras,
  onLanes,
  operation,
  power9,
  sensitive,
  signedBits,
  signWord,
  unitLetter,
  unitNames,
} from './define';
import { upToWords } from './vector';

export const vmladduhm = operation('vmladduhm', VR, 3, 'Multiplies halfwords and adds, wrapping.', (...inputs) =>
  mapLanes({ bits: 16, signed: false }, 128, inputs, (a, b, c) => a * b + c),
);

/** The manual's "even" elements are the odd lanes. */
function wideningMultiplies(bits: number, signed: boolean) {
  const make = (letter: string, parity: number) =>
    operation(
      `vmul${letter}${signWord(signed)[0]}${unitLetter(bits)}`,
      VR,
      2,
      `Multiplies the ${signWord(signed)} ${unitNames[bits]}s in the ${parity ? 'odd' : 'even'} lanes into ${unitNames[2 * bits]}s.`,
      (a, b) => {
        const factors = lanesOf(b, bits, signed);
        const products = lanesOf(a, bits, signed).map((lane, index) => lane * factors[index]);
        return joinLanes(
          products.filter((_, index) => index % 2 === parity),
          2 * bits,
        );
      },
      commutes,
    );
  return { evenLanes: make('o', 0), oddLanes: make('e', 1) };
}

/** By the bits of a lane of the inputs. */
export const vmulWide = Object.fromEntries(
  upToWords.map((bits) => [
    bits,
    { signed: wideningMultiplies(bits, true), unsigned: wideningMultiplies(bits, false) },
  ]),
);

function fractionMultiplyAdd(name: string, bias: bigint, how: string) {
  const doc = `Multiplies signed halfwords as fractions, ${how} to 15 bits, and adds, saturating.`;
  return onLanes(name, signedBits(16), 3, doc, (a, b, c) => saturate(signedBits(16), ((a * b + bias) >> 15n) + c));
}

fractionMultiplyAdd('vmhaddshs', 0n, 'cut');
export const vmhraddshs = fractionMultiplyAdd('vmhraddshs', 0x4000n, 'rounded');

/** Adds to each of `sums` the terms that lie within it. */
function addWithin(sums: bigint[], terms: bigint[]): bigint[] {
  const share = terms.length / sums.length;
  return sums.map((sum, lane) =>
    terms.slice(lane * share, (lane + 1) * share).reduce((total, term) => total + term, sum),
  );
}

const saturatedWords = (sums: bigint[], signed: boolean): bigint[] =>
  sums.map((sum) => saturate({ bits: 32, signed }, sum));

/** The sign `m` is mixed: signed by unsigned. The ending is `m` to wrap, or `s` to saturate. */
function multiplySum(sign: 's' | 'u' | 'm', bits: number, ending: 'm' | 's', extras?: Extras) {
  const signed = sign !== 'u';
  const sumBits = bits === 64 ? 128 : 32;
  const kind = sign === 'm' ? 'signed by unsigned' : signWord(signed);
  return operation(
    `vmsum${sign}${unitLetter(bits)}${ending}`,
    VR,
    3,
    `Multiplies ${kind} ${unitNames[bits]}s, and adds the products within each ${unitNames[sumBits]} to a sum${ending === 's' ? ', saturating' : ''}.`,
    (a, b, c) => {
      const factors = lanesOf(b, bits, sign === 's');
      const products = lanesOf(a, bits, signed).map((lane, index) => lane * factors[index]);
      const sums = addWithin(lanesOf(c, sumBits, signed), products);
      return joinLanes(ending === 's' ? saturatedWords(sums, signed) : sums, sumBits);
    },
    extras,
  );
}

export const vmsumubm = multiplySum('u', 8, 'm');
export const vmsummbm = multiplySum('m', 8, 'm');
export const vmsumuhm = multiplySum('u', 16, 'm');
export const vmsumshm = multiplySum('s', 16, 'm');
multiplySum('u', 16, 's');
multiplySum('s', 16, 's');
multiplySum('u', 64, 'm', { ...sensitive, ...power9 });

const sumWithinWords = (name: string, bits: number, signed: boolean) =>
  operation(
    name,
    VR,
    2,
    `Adds the ${signWord(signed)} ${unitNames[bits]}s within each word to a sum, saturating.`,
    (a, b) => joinLanes(saturatedWords(addWithin(lanesOf(b, 32, signed), lanesOf(a, bits, signed)), signed), 32),
  );

export const vsum4ubs = sumWithinWords('vsum4ubs', 8, false);
export const vsum4shs = sumWithinWords('vsum4shs', 16, true);
sumWithinWords('vsum4sbs', 8, true);

const sumAcrossWords = (name: string, bits: number, extras?: Extras) =>
  operation(
    name,
    VR,
    2,
    `Adds the signed words of ${bits === 64 ? 'each doubleword' : 'a vector'} to the lowest word of another, saturating, and clears the rest.`,
    (a, b) => {
      const starts = lanesOf(b, bits, false).map((group) => BigInt.asIntN(32, group));
      const sums = saturatedWords(addWithin(starts, lanesOf(a, 32, true)), true);
      return joinLanes(
        sums.map((sum) => BigInt.asUintN(32, sum)),
        bits,
      );
    },
    extras,
  );

sumAcrossWords('vsum2sws', 64);
sumAcrossWords('vsumsws', 128, sensitive);
