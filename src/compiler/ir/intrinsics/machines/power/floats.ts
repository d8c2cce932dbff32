/** Floating point, in AltiVec's instructions and VSX's. */
import { floatFromNumber, minValue } from '../../../arithmetic';
import type { Builder } from '../../../builder';
import { intOrSplat, zero } from '../../../constants';
import { elementBits, elementOf, floatTypes, i1, i32, type Type, withElement } from '../../../types';
import type { Value } from '../../../values';
import { asBits, calling, floatLike, integersLike, pick, shapeOf } from '../../forms';
import { family, type Intrinsic, type PortableForm, records } from '../../record';
import { crossed } from '../family';
import { altivec, floatLanes, flushed, immediateOf, vsx } from './family';

type Arithmetic = (b: Builder, operands: readonly Value[]) => Value;

const inVsx =
  (compute: Arithmetic): PortableForm =>
  (b, { args }) =>
    compute(b, args);

const inAltivec =
  (compute: Arithmetic): PortableForm =>
  (b, { args }) =>
    compute(
      b,
      args.map((value) => flushed(b, value)),
    );

const flushingResult =
  (compute: Arithmetic): Arithmetic =>
  (b, operands) =>
    flushed(b, compute(b, operands));

/** A sum is flushed if it is denormal before rounding. In doubles, the product and the bounds that matter are exact. */
const flushingFma: Arithmetic = (b, operands) => {
  const { type } = operands[0];
  const [left, right, addend] = operands.map((value) => b.cast('fpext', value, withElement(type, floatTypes.double)));
  const product = b.binary('fmul', left, right);
  const bound = (sign: number): Value => b.binary('fsub', floatLike(addend.type, sign * 2 ** -126), addend);
  const isTiny = b.and(b.fcmp('olt', product, bound(1)), b.fcmp('ogt', product, bound(-1)));
  const sum = b.intrinsic('fma', type, operands);
  return b.select(isTiny, b.intrinsic('copysign', type, [zero(type), sum]), sum);
};

const named =
  (name: string): Arithmetic =>
  (b, operands) =>
    b.intrinsic(name, operands[0].type, operands);

const negatedFma =
  (subtracts: boolean, fma = named('fma')): Arithmetic =>
  (b, [left, right, addend]) =>
    b.fneg(fma(b, [left, right, subtracts ? b.fneg(addend) : addend]));

const roundings: Readonly<Record<string, string>> = { m: 'floor', n: 'roundeven', p: 'ceil', z: 'trunc' };

/** The exact value is within the error that an estimate is allowed. */
const reciprocal =
  (operation: string): Arithmetic =>
  (b, [value]) =>
    b.binary('fdiv', floatLike(value.type, 1), operation === 're' ? value : b.intrinsic('sqrt', value.type, [value]));

/** `coefficients` start with the constant term. */
function polynomial(b: Builder, x: Value, coefficients: readonly number[]): Value {
  return coefficients
    .map((coefficient): Value => floatLike(x.type, coefficient))
    .reduceRight((sum, coefficient) => b.binary('fadd', b.binary('fmul', sum, x), coefficient));
}

/** Adding this to a small float leaves the nearest integer in the low bits. */
const ROUNDER = 1.5 * 2 ** 23;

/** A Taylor series for the fraction. The whole part is applied in two steps, so that it can overflow. */
const powerOfTwo: Arithmetic = (b, [value]) => {
  const { type } = value;
  const [lowest, highest, rounder] = [-160, 160, ROUNDER].map((number) => floatLike(type, number));
  const capped = b.select(b.fcmp('ogt', value, highest), highest, value);
  const x = b.select(b.fcmp('olt', value, lowest), lowest, capped);
  const shifted = b.binary('fadd', x, rounder);
  const whole = b.sub(asBits(b, shifted), floatFromNumber('float', ROUNDER));
  const fraction = b.binary('fsub', x, b.binary('fsub', shifted, rounder));
  const series = [1, 1, 2, 6, 24, 120].map((factorial, degree) => Math.LN2 ** degree / factorial);
  const half = b.binary('ashr', whole, 1);
  return [half, b.sub(whole, half)].reduce(
    (product, exponent) =>
      b.binary('fmul', product, b.cast('bitcast', b.binary('shl', b.add(exponent, 127), 23), type)),
    polynomial(b, fraction, series),
  );
};

/** With the significand m within a factor of √2 from 1, its logarithm is a short series in (m - 1) / (m + 1). */
const logarithm: Arithmetic = (b, [value]) => {
  const { type } = value;
  const number = (constant: number): Value => floatLike(type, constant);
  const bits = asBits(b, value);
  const exponent = b.binary('ashr', b.sub(bits, floatFromNumber('float', Math.SQRT1_2)), 23);
  const m = b.cast('bitcast', b.sub(bits, b.binary('shl', exponent, 23)), type);
  const ratio = b.binary('fdiv', b.binary('fsub', m, number(1)), b.binary('fadd', m, number(1)));
  const series = [1, 3, 5].map((degree) => 2 / Math.LN2 / degree);
  const fraction = b.binary('fmul', ratio, polynomial(b, b.binary('fmul', ratio, ratio), series));
  const whole = b.cast('sitofp', exponent, type);
  const finite = b.select(b.fcmp('oeq', value, number(Infinity)), value, b.binary('fadd', whole, fraction));
  const special = b.select(b.fcmp('oeq', value, zero(type)), number(-Infinity), number(Number.NaN));
  return b.select(b.fcmp('ogt', value, zero(type)), finite, special);
};

const fromFixedPoint =
  (operation: string): PortableForm =>
  (b, { type, args: [value, scale] }) => {
    const whole = b.cast(operation === 'vcfsx' ? 'sitofp' : 'uitofp', value, type);
    return b.binary('fmul', whole, floatLike(type, 2 ** -immediateOf(scale)));
  };

const toFixedPoint =
  (operation: string): PortableForm =>
  (b, { type, args: [value, scale] }) =>
    b.intrinsic(`fpto${operation[3]}i.sat`, type, [
      b.binary('fmul', value, floatLike(value.type, 2 ** immediateOf(scale))),
    ]);

/** VSX saturates, and makes a NaN the least integer. */
function convertLanes(b: Builder, value: Value, type: Type, signed: boolean): Value {
  if (elementOf(value.type).kind === 'int') return b.cast(signed ? 'sitofp' : 'uitofp', value, type);
  if (elementOf(type).kind === 'float') return b.cast(elementBits(type) === 64 ? 'fpext' : 'fptrunc', value, type);
  if (!signed) return b.intrinsic('fptoui.sat', type, [value]);
  const converted = b.intrinsic('fptosi.sat', type, [value]);
  return b.select(b.fcmp('ord', value, value), converted, minValue(elementBits(type), true));
}

/** Words are read from lanes 1 and 3, and written to both lanes of a doubleword. */
const convertWidth =
  (operation: string): PortableForm =>
  (b, { type, args: [value] }) => {
    const signed = !operation.includes('ux');
    if (elementBits(type) === 64) return convertLanes(b, b.shuffle(value, undefined, [1, 3]), type, signed);
    const words = convertLanes(b, value, withElement(value.type, elementOf(type)), signed);
    return b.shuffle(words, undefined, [0, 0, 1, 1]);
  };

/** A half is the low halfword of a word. */
const fromHalves: PortableForm = (b, { type, args: [value] }) => {
  const bits = pick(b, value, undefined, 4, (lane) => 2 * lane);
  return b.cast('fpext', b.cast('bitcast', bits, withElement(type, floatTypes.half)), type);
};

const toHalves: PortableForm = (b, { type, args: [value] }) => {
  const bits = asBits(b, b.cast('fptrunc', value, withElement(type, floatTypes.half)));
  return b.cast('bitcast', b.cast('zext', bits, integersLike(type)), type);
};

function exponentField(b: Builder, value: Value): Value {
  const { infinity, fractionBits } = shapeOf(value.type);
  return b.binary('lshr', b.and(asBits(b, value), infinity), fractionBits);
}

/** Only a normal number has the leading one. */
const significand: PortableForm = (b, { args: [value] }) => {
  const { fractionBits, bias } = shapeOf(value.type);
  const one = 1n << BigInt(fractionBits);
  const fraction = b.and(asBits(b, value), one - 1n);
  return b.select(b.icmp('ult', b.sub(exponentField(b, value), 1), 2 * bias), b.or(fraction, one), fraction);
};

const withExponent: PortableForm = (b, { type, args: [bits, exponent] }) => {
  const { infinity, fractionBits } = shapeOf(type);
  const field = b.and(b.binary('shl', exponent, fractionBits), infinity);
  return b.cast('bitcast', b.or(b.and(bits, ~infinity), field), type);
};

/** For each bit of the immediate, from the lowest, its classes in `llvm.is.fpclass`: denormals, zeros, infinities, NaN. */
const dataClasses = [0x10, 0x80, 0x20, 0x40, 0x04, 0x200, 0x03];

const testDataClass: PortableForm = (b, { type, args: [value, wanted] }) => {
  const mask = dataClasses.reduce((all, classes, bit) => ((immediateOf(wanted) >> bit) & 1 ? all | classes : all), 0);
  return b.cast('sext', b.intrinsic('is.fpclass', withElement(type, i1), [value, intOrSplat(i32, mask)]), type);
};

/** The condition field of a test for Newton-Raphson: 8, with 4 and 2 for the two kinds of lane that need more care. */
function softwareTest(b: Builder, isExtreme: Value, needsCare: Value): Value {
  const bit = (lanes: Value, weight: number): Value =>
    b.select(b.intrinsic('vector.reduce.or', i1, [lanes]), intOrSplat(i32, weight), 0);
  return b.or(b.or(bit(isExtreme, 4), bit(needsCare, 2)), 8);
}

const isInfinite = (b: Builder, value: Value): Value =>
  b.fcmp('oeq', b.intrinsic('fabs', value.type, [value]), floatLike(value.type, Infinity));

const testDivision: PortableForm = (b, { args: [dividend, divisor] }) => {
  const { bias, fractionBits } = shapeOf(divisor.type);
  const [above, below] = [dividend, divisor].map((value) => exponentField(b, value));
  const isOutside = (value: Value, first: number, last: number): Value =>
    b.icmp('ugt', b.sub(value, first), last - first);
  const mayLoseRange = b.or(
    isOutside(above, fractionBits + 2, 2 * bias),
    isOutside(b.sub(above, below), 3 - bias, bias - 1),
  );
  return softwareTest(
    b,
    b.or(b.or(isInfinite(b, dividend), isInfinite(b, divisor)), b.icmp('eq', below, 0)),
    b.or(isOutside(below, 2, 2 * bias - 3), b.and(b.fcmp('une', dividend, zero(dividend.type)), mayLoseRange)),
  );
};

const testSquareRoot: PortableForm = (b, { args: [value] }) => {
  const { bias, fractionBits } = shapeOf(value.type);
  const infinite = isInfinite(b, value);
  return softwareTest(
    b,
    b.or(infinite, b.icmp('eq', exponentField(b, value), 0)),
    b.or(infinite, b.fcmp('ult', value, floatLike(value.type, 2 ** (fractionBits + 2 - bias)))),
  );
};

const estimate = { isLoose: true };

export const floats = (): Intrinsic[] => [
  ...altivec('vmaddfp', 'v4f32', 'T T T T', () => inAltivec(flushingFma)),
  ...altivec('vnmsubfp', 'v4f32', 'T T T T', () => inAltivec(negatedFma(true, flushingFma))),
  ...altivec('min max', { 'v%fp': 'v4f32' }, 'T T T', (operation) => inAltivec(named(`${operation}imum`))),
  ...altivec('m n p z', { 'vrfi%': 'v4f32' }, 'T T', (mode) => inAltivec(named(roundings[mode]))),
  ...altivec(
    're rsqrte',
    { 'v%fp': 'v4f32' },
    'T T',
    (operation) => inAltivec(flushingResult(reciprocal(operation))),
    estimate,
  ),
  ...altivec('vexptefp', 'v4f32', 'T T', () => inAltivec(flushingResult(powerOfTwo)), estimate),
  ...altivec('vlogefp', 'v4f32', 'T T', () => inAltivec(logarithm), estimate),
  ...altivec('vcf{s,u}x', 'v4f32', 'T I i32', fromFixedPoint, { limits: [31] }),
  ...altivec('vct{s,u}xs', 'v4f32', 'I T i32', toFixedPoint, { limits: [31] }),

  ...vsx('min max', floatLanes, 'T T T', (operation) => calling(`${operation}imumnum`)),
  ...vsx('xs{min,max}dp', 'f64', 'T T T', (operation) => calling(`${operation.slice(2, 5)}imumnum`)),
  ...vsx(
    'div',
    floatLanes,
    'T T T',
    () =>
      (b, { args }) =>
        b.binary('fdiv', args[0], args[1]),
  ),
  ...vsx('ip', { 'xvrsp%': 'v4f32', 'xvrdp%': 'v2f64' }, 'T T', () => calling('ceil')),
  ...vsx('re rsqrte', floatLanes, 'T T', (operation) => inVsx(reciprocal(operation)), estimate),
  ...records('ppc.fnmsub', { signature: 'T* T T T: floats', portable: inVsx(negatedFma(true)) }),
  ...family(
    { signature: 'T T T T: f64', portable: inVsx(negatedFma(false)) },
    { 'ppc.fnmadd': {}, 'ppc.fnmadds': { signature: 'T T T T: f32' } },
  ),

  ...vsx('xvcvspdp', 'v4f32', 'v2f64 T', convertWidth),
  ...vsx('xvcvsp{s,u}xds', 'v4f32', 'v2i64 T', convertWidth),
  ...vsx('xvcv{s,u}xwdp', 'v4i32', 'v2f64 T', convertWidth),
  ...vsx('xvcvdpsp', 'v2f64', 'v4f32 T', convertWidth),
  ...vsx('xvcvdp{s,u}xws', 'v2f64', 'v4i32 T', convertWidth),
  ...vsx('xvcv{s,u}xdsp', 'v2i64', 'v4f32 T', convertWidth),
  ...vsx('xvcvhpsp', 'v8i16', 'v4f32 T', () => fromHalves),
  ...vsx('xvcvsphp', 'v4f32', 'T T', () => toHalves),

  ...vsx(
    'xexp',
    floatLanes,
    'I T',
    () =>
      (b, { args }) =>
        exponentField(b, args[0]),
    { movesBits: true },
  ),
  ...vsx('xsig', floatLanes, 'I T', () => significand, { movesBits: true }),
  ...vsx('iexp', floatLanes, 'T I I', () => withExponent, { movesBits: true }),
  ...vsx('tstdc', floatLanes, 'I T i32', () => testDataClass, { movesBits: true, limits: [127] }),
  // These two set a condition field, so the target has rules for them.
  ...crossed('ppc.vsx', 'tdiv', floatLanes, 'i32 T T', () => ({ portable: testDivision })),
  ...crossed('ppc.vsx', 'tsqrt', floatLanes, 'i32 T', () => ({ portable: testSquareRoot })),
];
