import type { Builder } from '../../../builder';
import { intOrSplat } from '../../../constants';
import { elementBits, elementOf, f32, floatTypes, laneCount, type Type, withElement } from '../../../types';
import type { Value } from '../../../values';
import { asBits, floatLike, laneOf } from '../../forms';
import type { ValueForm } from '../../record';
import { type Intrinsic, type PortableForm, records } from '../../record';
import { immediateOf, resized, row, twice, x86 } from './family';

/** What does not fit becomes the least integer, or if that is unsigned the greatest. `whole` is already rounded, unless towards zero. */
export function wholeToIntegers(b: Builder, whole: Value, like: Type, signed = true): Value {
  const limit = 2 ** (elementBits(like) - Number(signed));
  const [type, constant] = [withElement(whole.type, elementOf(like)), (value: number) => floatLike(whole.type, value)];
  if (signed) {
    const fits = b.fcmp('olt', b.intrinsic('fabs', whole.type, [whole]), constant(limit));
    return b.cast('fptosi', b.select(fits, whole, constant(-limit)), type);
  }
  const fits = b.and(b.fcmp('ogt', whole, constant(-1)), b.fcmp('olt', whole, constant(limit)));
  return b.select(fits, b.cast('fptoui', b.select(fits, whole, constant(0)), type), -1);
}

const toIntegers = (b: Builder, value: Value, like: Type, operation: string): Value =>
  wholeToIntegers(b, operation.startsWith('cvtt') ? value : b.intrinsic('rint', value.type, [value]), like);

const packed =
  (operation: string): PortableForm =>
  (b, { type, args }) =>
    resized(b, toIntegers(b, args[0], type, operation), laneCount(type));

const lowest = (operation: string): { portable: PortableForm } => ({
  portable: (b, { type, args }) => toIntegers(b, laneOf(b, args[0], 0), type, operation),
});

const toFloats: PortableForm = (b, { type, args: [value] }) =>
  resized(b, b.cast('fptrunc', value, withElement(value.type, f32)), laneCount(type));

/** Rounds to the nearest, and steps to its neighbour where that went the wrong way. */
export const toHalves: ValueForm = (b, { type, args }) => {
  const [value] = args;
  const control = immediateOf(args);
  const nearest = b.cast('fptrunc', value, withElement(value.type, floatTypes.half));
  const bits = asBits(b, nearest);
  const mode = control & 4 ? 0 : control & 3;
  if (mode === 0) return resized(b, bits, laneCount(type));
  const compared = [b.cast('fpext', nearest, value.type), value];
  const [rounded, exact] = mode === 3 ? compared.map((each) => b.intrinsic('fabs', each.type, [each])) : compared;
  const upwards = mode === 3 ? intOrSplat(bits.type, 1) : b.or(b.binary('ashr', bits, 15), 1);
  const stepped = b.binary(mode === 2 ? 'add' : 'sub', bits, upwards);
  return resized(b, b.select(b.fcmp(mode === 2 ? 'olt' : 'ogt', rounded, exact), stepped, bits), laneCount(type));
};

export const conversions = (): Intrinsic[] => [
  ...twice('cvt cvtt', 'sse2.%ps2dq avx.%.ps2dq.256', 'I T: v4f32', (operation) => ({
    native: row(`${operation}ps2dq`),
    portable: packed(operation),
  })),
  ...x86('cvt cvtt', { 'sse2.%pd2dq': 'v2f64', 'avx.%.pd2dq.256': 'v4f64' }, 'v4i32 T', (operation) => ({
    native: row(`${operation}pd2dq`),
    portable: packed(operation),
  })),
  ...x86('cvt cvtt', { 'sse.%ss2si': 'v4f32', 'sse2.%sd2si': 'v2f64' }, 'i32 T', lowest),
  ...x86('cvt cvtt', { 'sse.%ss2si64': 'v4f32', 'sse2.%sd2si64': 'v2f64' }, 'i64 T', lowest),
  ...x86('cvt', { 'sse2.%pd2ps': 'v2f64', 'avx.%.pd2.ps.256': 'v4f64' }, 'v4f32 T', () => ({
    native: row('cvtpd2ps'),
    portable: toFloats,
  })),
  ...records('x86.sse2.cvtsd2ss', {
    signature: 'T T v2f64: v4f32',
    portable: (b, { args: [rest, value] }) => b.insertElement(rest, b.cast('fptrunc', laneOf(b, value, 0), f32), 0),
  }),
  ...x86('vcvtps2ph', { '%.128': 'v4f32', '%.256': 'v8f32' }, 'v8i16 T i32', () => ({
    native: row('cvtps2ph'),
    portable: toHalves,
  })),
];
