/** AltiVec's own floating point, the estimates, and POWER9's access to the fields of a float. */
import { mapLanes } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import * as float from '../../../ir/arithmetic';
import { VR } from '../registers';
import { commutes, type Extras, onLanes, power9, row, signWord, unsignedBits } from './define';
import { type Compute, exponentField, lanewise, vectors } from './float';

const SIGN = 0x8000_0000n;

/** Linux runs AltiVec in non-Java mode, in which a denormal operand or result counts as a zero. */
export const flushed = (bits: bigint): bigint => (exponentField('float', bits) === 0n ? bits & SIGN : bits);

const altivec = (name: string, arity: number, doc: string, compute: Compute, extras?: Extras) =>
  onLanes(
    name,
    unsignedBits(32),
    arity,
    `${doc}, in each of four floats.`,
    (...lanes) => flushed(compute('float', ...lanes.map(flushed))),
    extras,
  );

/** A sum is flushed if it is denormal before rounding. */
const flushingFma: Compute = (format, a, b, c) => {
  const [left, right, addend] = [a, b, c].map((bits) => float.floatToNumber(format, bits));
  const isTiny = left * right < 2 ** -126 - addend && left * right > -(2 ** -126) - addend;
  return float.floatFma(format, a, b, c) & (isTiny ? SIGN : -1n);
};

altivec('vmaddfp', 3, 'Multiplies and adds, rounding once', flushingFma);
altivec('vnmsubfp', 3, 'Multiplies, subtracts and negates, rounding once', (format, a, b, c) =>
  float.floatNeg(format, flushingFma(format, a, b, float.floatNeg(format, c))),
);
altivec('vminfp', 2, 'Takes the smaller, or a NaN if there is one', float.floatMinimum, commutes);
altivec('vmaxfp', 2, 'Takes the larger, or a NaN if there is one', float.floatMaximum, commutes);

for (const [letter, mode, how] of [
  ['m', 'down', 'down'],
  ['p', 'up', 'up'],
  ['z', 'zero', 'towards zero'],
  ['n', 'even', 'with halves to even'],
] as const) {
  altivec(`vrfi${letter}`, 1, `Rounds to a whole number, ${how}`, (format, a) => float.floatRound(format, a, mode));
}

/** Processors differ in the last bits of an estimate. The simulator gives the exact value, as qemu does. */
const exactly =
  (compute: (value: number) => number): Compute =>
  (format, a) =>
    float.floatFromNumber(format, compute(float.floatToNumber(format, a)));
const reciprocal = exactly((value) => 1 / value);

for (const [name, what, compute] of [
  ['re', 'the reciprocal', reciprocal],
  ['rsqrte', 'the reciprocal of the square root', (format, a) => reciprocal(format, float.floatSqrt(format, a))],
] satisfies [string, string, Compute][]) {
  altivec(`v${name}fp`, 1, `Estimates ${what} to 12 bits`, compute);
  vectors(`xv${name}%`, 1, `Estimates ${what} to 14 bits`, compute);
}
altivec(
  'vexptefp',
  1,
  'Estimates 2 to the power',
  exactly((value) => 2 ** value),
);
altivec('vlogefp', 1, 'Estimates the logarithm to base 2', exactly(Math.log2));

const fixedPoint = (name: string, doc: string, convert: (lane: bigint, scale: number) => bigint) =>
  row({
    asm: `${name} {d}, {a}, {n}`,
    operands: { d: def(VR), a: use(VR), n: immediate([0, 3, 16, 31]) },
    doc,
    lanes: 'independent',
    laneBits: 32,
    run: ({ a, n }) => mapLanes(unsignedBits(32), 128, [a], (lane) => convert(lane, Number(n))),
  });

for (const signed of [true, false]) {
  const kind = signWord(signed);
  fixedPoint(`vcf${kind[0]}x`, `Converts ${kind} words to floats, and divides by a power of two.`, (a, scale) =>
    float.floatScale('float', float.intToFloat('float', float.interpret(32, a, signed)), -scale),
  );
  fixedPoint(
    `vct${kind[0]}xs`,
    `Multiplies floats by a power of two, and truncates them to ${kind} words, saturating.`,
    (a, scale) => float.floatToIntSaturating('float', float.floatScale('float', a, scale), 32, signed),
  );
}

const fractionBits = (format: float.IeeeFormat): bigint => BigInt(float.formatShapes[format].fractionBits);

vectors('xvxexp%', 1, 'Gives the biased exponent as an integer', exponentField, power9);
vectors(
  'xvxsig%',
  1,
  'Gives the significand as an integer',
  (format, a) => {
    const isNormal = ![0n, exponentField(format, -1n)].includes(exponentField(format, a));
    return (BigInt(isNormal) << fractionBits(format)) | BigInt.asUintN(Number(fractionBits(format)), a);
  },
  power9,
);
vectors(
  'xviexp%',
  2,
  'Replaces the biased exponent by an integer',
  (format, a, b) => a ^ ((a ^ (b << fractionBits(format))) & float.formatShapes[format].infinity),
  power9,
);

export const xvcvhpsp = lanewise(
  'xvcvhpsp',
  32,
  1,
  'Widens the half-precision number at the low end of each word to a float.',
  (a) => float.floatConvert('half', 'float', a & 0xffffn),
  power9,
);
export const xvcvsphp = lanewise(
  'xvcvsphp',
  32,
  1,
  'Rounds four floats to half precision, each at the low end of its word.',
  (a) => float.floatConvert('float', 'half', a),
  power9,
);
