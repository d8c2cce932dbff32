/** Integer vector arithmetic. */
import { joinLanes, mapLanes, repeatLane, saturate, signedLanes } from '../../../codegen/lanes';
import { vectorOf } from '../../../codegen/machine-types';
import type { RegisterClass } from '../../../codegen/registers';
import { def, immediate } from '../../../codegen/row';
import { countLeadingZeros, countOnes, countTrailingZeros, funnelShiftLeft } from '../../../ir/arithmetic';
import { lanesOf } from '../../semantics';
import { VR, VSX } from '../registers';
import { Bit, setField } from './conditions';
import { commutes, type Extras, operation, type PowerRow, power9, row, unitLetter, unitNames } from './define';

/** By the name of a vector type. */
export type RowsByType = Readonly<Record<string, PowerRow>>;

export const xxland = operation('xxland', VSX, 2, 'Bitwise and.', (a, b) => a & b, commutes);
export const xxlor = operation('xxlor', VSX, 2, 'Bitwise or. With equal sources, a copy.', (a, b) => a | b, commutes);
export const xxlxor = operation('xxlxor', VSX, 2, 'Bitwise exclusive or.', (a, b) => a ^ b, commutes);
export const xxlandc = operation('xxlandc', VSX, 2, 'Bitwise and, with the last operand inverted.', (a, b) => a & ~b);
export const xxlorc = operation('xxlorc', VSX, 2, 'Bitwise or, with the last operand inverted.', (a, b) => a | ~b);
export const xxlnand = operation('xxlnand', VSX, 2, 'Bitwise and, inverted.', (a, b) => ~(a & b), commutes);
export const xxlnor = operation('xxlnor', VSX, 2, 'Bitwise or, inverted.', (a, b) => ~(a | b), commutes);
export const xxleqv = operation(
  'xxleqv',
  VSX,
  2,
  'Sets the bits in which the operands agree.',
  (a, b) => ~(a ^ b),
  commutes,
);
export const xxsel = operation(
  'xxsel',
  VSX,
  3,
  'Takes each bit from the second source where the mask is set, and otherwise from the first.',
  (a, b, c) => (a & ~c) | (b & c),
);
export const vmr = operation('vmr', VR, 1, 'Copies a vector register.', (a) => a);

export const vectorZero = row({
  asm: 'xxlxor {d}, {d}, {d}',
  operands: { d: def(VSX) },
  doc: 'Makes zero.',
  lanes: 'independent',
  symmetric: true,
  run: () => 0n,
});

const splatImmediate = (name: string, registers: RegisterClass, bits: number, examples: number[], extras?: Extras) =>
  row({
    asm: `${name} {d}, {n}`,
    operands: { d: def(registers), n: immediate(examples) },
    doc: `Puts a small constant in every ${unitNames[bits]}.`,
    lanes: 'independent',
    symmetric: true,
    run: ({ n }) => repeatLane(n, bits, 128 / bits),
    ...extras,
  });

/** By the bits of a lane. They take -16 to 15. */
export const vspltis = Object.fromEntries(
  [8, 16, 32].map((bits) => [bits, splatImmediate(`vspltis${unitLetter(bits)}`, VR, bits, [-16, -1, 0, 1, 15])]),
);
export const xxspltib = splatImmediate('xxspltib', VSX, 8, [0, 17, 128, 255], power9);

const allWidths = [8, 16, 32, 64];
const upToWords = [8, 16, 32];

type LaneCompute = (a: bigint, b: bigint, bits: number) => bigint;

/** One row for each width. `%` stands for its letter in the name, and for its lanes in the description. */
function family(
  name: string,
  widths: number[],
  arity: number,
  signed: boolean,
  doc: string,
  compute: LaneCompute,
  extras?: Extras,
): RowsByType {
  return Object.fromEntries(
    widths.map((bits) => [
      vectorOf(128, bits),
      operation(
        name.replace('%', unitLetter(bits)),
        VR,
        arity,
        doc.replace('%', `${unitNames[bits]}s`),
        (...inputs) => mapLanes({ bits, signed }, 128, inputs, (a, b) => compute(a, b, bits)),
        { laneBits: bits, ...extras },
      ),
    ]),
  );
}

/** `$` in the name stands for `s` or `u`. */
function bothSigns(
  name: string,
  widths: number[],
  doc: string,
  compute: (a: bigint, b: bigint) => bigint,
  extras?: Extras,
) {
  const make = (signed: boolean) =>
    family(
      name.replace('$', signed ? 's' : 'u'),
      widths,
      2,
      signed,
      doc.replace('%', signed ? 'signed %' : 'unsigned %'),
      (a, b, bits) => saturate({ bits, signed }, compute(a, b)),
      extras,
    );
  return { signed: make(true), unsigned: make(false) };
}

const amount = (b: bigint, bits: number): bigint => b & BigInt(bits - 1);
const count = (name: string, doc: string, compute: (bits: number, a: bigint) => number, extras?: Extras) =>
  family(name, allWidths, 1, false, doc, (a, _, bits) => BigInt(compute(bits, a)), extras);

export const vadd = family('vaddu%m', allWidths, 2, false, 'Adds %, wrapping.', (a, b) => a + b, commutes);
export const vsub = family('vsubu%m', allWidths, 2, false, 'Subtracts %, wrapping.', (a, b) => a - b);
export const vmul = family(
  'vmulu%m',
  [32],
  2,
  false,
  'Multiplies %, keeping the low halves.',
  (a, b) => a * b,
  commutes,
);
export const vaddSaturating = bothSigns('vadd$%s', upToWords, 'Adds %, saturating.', (a, b) => a + b, commutes);
export const vsubSaturating = bothSigns('vsub$%s', upToWords, 'Subtracts %, saturating.', (a, b) => a - b);
export const vavg = bothSigns(
  'vavg$%',
  upToWords,
  'Averages %, rounding halves up.',
  (a, b) => (a + b + 1n) >> 1n,
  commutes,
);
export const vmin = bothSigns('vmin$%', allWidths, 'Takes the smaller of %.', (a, b) => (a - b < 0n ? a : b), commutes);
export const vmax = bothSigns('vmax$%', allWidths, 'Takes the larger of %.', (a, b) => (a - b > 0n ? a : b), commutes);
export const vabsd = family(
  'vabsdu%',
  upToWords,
  2,
  false,
  'The distance between unsigned %.',
  (a, b) => (a > b ? a - b : b - a),
  power9,
);
export const vneg = family('vneg%', [32, 64], 1, false, 'Negates %.', (a) => -a, power9);

export const vsl = family(
  'vsl%',
  allWidths,
  2,
  false,
  'Shifts % left, each by its own amount.',
  (a, b, bits) => a << amount(b, bits),
);
export const vsr = family(
  'vsr%',
  allWidths,
  2,
  false,
  'Shifts % right, bringing in zeros.',
  (a, b, bits) => a >> amount(b, bits),
);
export const vsra = family(
  'vsra%',
  allWidths,
  2,
  true,
  'Shifts % right, keeping their signs.',
  (a, b, bits) => a >> amount(b, bits),
);
export const vrl = family('vrl%', allWidths, 2, false, 'Rotates % left, each by its own amount.', (a, b, bits) =>
  funnelShiftLeft(bits, a, a, amount(b, bits)),
);
export const vpopcnt = count('vpopcnt%', 'Counts the bits that are set in %.', (_, a) => countOnes(a));
export const vclz = count('vclz%', 'Counts the leading zeros of %.', countLeadingZeros);
export const vctz = count('vctz%', 'Counts the trailing zeros of %.', countTrailingZeros, power9);

const maskIf = (holds: boolean): bigint => (holds ? -1n : 0n);

export const vcmpeq = family(
  'vcmpequ%',
  allWidths,
  2,
  false,
  'Gives all ones where % are equal.',
  (a, b) => maskIf(a === b),
  commutes,
);
export const vcmpgts = family('vcmpgts%', allWidths, 2, true, 'Gives all ones where signed % are greater.', (a, b) =>
  maskIf(a > b),
);
export const vcmpgtu = family('vcmpgtu%', allWidths, 2, false, 'Gives all ones where unsigned % are greater.', (a, b) =>
  maskIf(a > b),
);

export const vcmpequbDot = operation(
  'vcmpequb.',
  VR,
  2,
  'Compares bytes, and records whether all or none are equal.',
  () => 0n,
  {
    flags: 'writes',
    run: ({ a, b }, cpu) => {
      const mask = mapLanes({ bits: 8, signed: false }, 128, [a, b], (x, y) => maskIf(x === y));
      setField(cpu, 6, a === b ? Bit.allLanes : mask === 0n ? Bit.noLane : undefined);
      return mask;
    },
  },
);

export const vmladduhm = operation('vmladduhm', VR, 3, 'Multiplies halfwords and adds, wrapping.', (...inputs) =>
  mapLanes({ bits: 16, signed: false }, 128, inputs, (a, b, c) => a * b + c),
);

const signWord = (signed: boolean): string => (signed ? 'signed' : 'unsigned');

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

/** Adds to each word of `sums` the terms that lie within it. */
function addToWords(sums: bigint[], terms: bigint[]): bigint[] {
  const share = terms.length / 4;
  return sums.map((sum, word) =>
    terms.slice(word * share, (word + 1) * share).reduce((total, term) => total + term, sum),
  );
}

const multiplySum = (name: string, bits: number, signed: boolean) =>
  operation(
    name,
    VR,
    3,
    `Multiplies ${signWord(signed)} ${unitNames[bits]}s, and adds the products within each word to a sum.`,
    (a, b, c) => {
      const factors = lanesOf(b, bits, signed);
      const products = lanesOf(a, bits, signed).map((lane, index) => lane * factors[index]);
      return joinLanes(addToWords(lanesOf(c, 32, false), products), 32);
    },
  );

export const vmsumubm = multiplySum('vmsumubm', 8, false);
export const vmsumuhm = multiplySum('vmsumuhm', 16, false);
export const vmsumshm = multiplySum('vmsumshm', 16, true);

const sumAcross = (name: string, bits: number, signed: boolean) =>
  operation(
    name,
    VR,
    2,
    `Adds the ${signWord(signed)} ${unitNames[bits]}s within each word to a sum, saturating.`,
    (a, b) => {
      const sums = addToWords(lanesOf(b, 32, signed), lanesOf(a, bits, signed));
      return joinLanes(
        sums.map((sum) => saturate({ bits: 32, signed }, sum)),
        32,
      );
    },
  );

export const vsum4ubs = sumAcross('vsum4ubs', 8, false);
export const vsum4shs = sumAcross('vsum4shs', 16, true);

function unpacks(bits: number) {
  const make = (letter: string, half: string, shift: bigint, otherHalf: () => PowerRow) =>
    operation(
      `vupk${letter}s${unitLetter(bits)}`,
      VR,
      1,
      `Extends the signs of the ${unitNames[bits]}s in the ${half} half, to fill a vector.`,
      (a) => joinLanes(signedLanes(a >> shift, bits, 64 / bits), 2 * bits),
      { lanes: 'rewritable', otherHalf },
    );
  const low: PowerRow = make('l', 'lower', 0n, () => high);
  const high: PowerRow = make('h', 'upper', 64n, () => low);
  return { low, high };
}

/** By the bits of a lane of the input. */
export const vupk = Object.fromEntries(upToWords.map((bits) => [bits, unpacks(bits)]));
