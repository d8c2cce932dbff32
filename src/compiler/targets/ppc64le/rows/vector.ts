/** Integer vector arithmetic. */
import { repeatLane, saturate } from '../../../codegen/lanes';
import { vectorOf } from '../../../codegen/machine-types';
import type { RegisterClass } from '../../../codegen/registers';
import { def, immediate, use } from '../../../codegen/row';
import { allOnes, countLeadingZeros, countOnes, countTrailingZeros, funnelShiftLeft } from '../../../ir/arithmetic';
import { VR, VSX } from '../registers';
import {
  commutes,
  type Extras,
  onLanes,
  operation,
  type PowerRow,
  power9,
  row,
  unitLetter,
  unitNames,
  unsignedBits,
} from './define';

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

export const allWidths = [8, 16, 32, 64];
export const upToWords = [8, 16, 32];

type LaneCompute = (a: bigint, b: bigint, bits: number) => bigint;

/** One row for each width. `%` stands for its letter in the name, and for its lanes in the description. */
export function family(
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
      onLanes(
        name.replace('%', unitLetter(bits)),
        { bits, signed },
        arity,
        doc.replace('%', `${unitNames[bits]}s`),
        (a, b) => compute(a, b, bits),
        extras,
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

family('vprtyb%', [32, 64], 1, false, 'The parity of the lowest bits of the bytes of %.', parityOfBytes, power9);

export function parityOfBytes(lane: bigint): bigint {
  return BigInt(countOnes(lane & repeatLane(1n, 8, 16)) & 1);
}

family('vaddcu%', [32], 2, false, 'The carries from adding %.', (a, b) => (a + b) >> 32n, commutes);
family('vsubcu%', [32], 2, false, 'Gives 1 where subtracting % would not borrow.', (a, b) => BigInt(a >= b));

/** By the bits of a lane, and then by those that are kept. */
export const vexts: Readonly<Record<number, Readonly<Record<number, PowerRow>>>> = Object.fromEntries(
  [32, 64].map((bits) => {
    const extending = (from: number) =>
      onLanes(
        `vexts${unitLetter(from)}2${unitLetter(bits)}`,
        unsignedBits(bits),
        1,
        `Extends the sign of the low ${unitNames[from]} of each ${unitNames[bits]}.`,
        (a) => BigInt.asIntN(from, a),
        power9,
      );
    return [bits, Object.fromEntries(upToWords.filter((from) => from < bits).map((from) => [from, extending(from)]))];
  }),
);

for (const bits of [32, 64]) {
  const rotateInto = (a: bigint, control: bigint, old = 0n): bigint => {
    const [first, last] = [16n, 8n].map((place) => amount(control >> place, bits));
    const from = (bit: bigint): bigint => allOnes(bits) >> bit;
    const mask = first <= last ? from(first) & ~from(last + 1n) : from(first) | ~from(last + 1n);
    return (funnelShiftLeft(bits, a, a, amount(control, bits)) & mask) | (old & ~mask);
  };
  const name = `vrl${unitLetter(bits)}`;
  const doc = `Rotates each ${unitNames[bits]} by its own amount, and keeps a run of its bits`;
  onLanes(`${name}nm`, unsignedBits(bits), 2, `${doc}.`, rotateInto, power9);
  onLanes('', unsignedBits(bits), 3, `${doc}. The others stay as they were in the destination.`, rotateInto, {
    ...power9,
    asm: `${name}mi {d}, {a}, {b}`,
    operands: { d: def(VR, { tiedTo: 'c' }), a: use(VR), b: use(VR), c: use(VR) },
  });
}
