/** Arithmetic on floats. What works on the lowest lane alone is the packed form with the other lanes put back. */
import type { Builder } from '../../../builder';
import { zero } from '../../../constants';
import type { FloatPredicate } from '../../../opcodes';
import { laneCount } from '../../../types';
import type { Value } from '../../../values';
import { asBits, floatLike, integersLike, laneOf, pick } from '../../forms';
import { type Intrinsic, type PortableForm, records } from '../../record';
import {
  horizontal,
  immediateOf,
  inLowestLane,
  isSet,
  packedFloats,
  row,
  scalarFloats,
  twice,
  wideFloats,
  x86,
} from './family';

export function packedOrLowest(name: string, operation: (b: Builder, args: readonly Value[]) => Value): PortableForm {
  const isLowest = /\.s[sd]$/.test(name);
  return (b, { args }) => (isLowest ? inLowestLane(b, args[0], operation(b, args)) : operation(b, args));
}

export const roundings = ['roundeven', 'floor', 'ceil', 'trunc'];

function round(b: Builder, args: readonly Value[]): Value {
  const [value, mode] = [args[args.length - 2], immediateOf(args)];
  return b.intrinsic(mode & 4 ? 'rint' : roundings[mode & 3], value.type, [value]);
}

/** In the order of their encoding. The next sixteen differ only in which NaNs raise an exception. */
export const floatPredicates = 'oeq olt ole uno une uge ugt ord ueq ult ule false one oge ogt true'.split(
  ' ',
) as FloatPredicate[];

function compare(b: Builder, args: readonly Value[]): Value {
  const [left, right] = args;
  const holds = b.fcmp(floatPredicates[immediateOf(args) & 15], left, right);
  return b.cast('bitcast', b.cast('sext', holds, integersLike(left.type)), left.type);
}

/** What each `comi` intrinsic asks. */
export const comiPredicates: Readonly<Record<string, FloatPredicate>> = {
  eq: 'oeq',
  lt: 'olt',
  le: 'ole',
  gt: 'ogt',
  ge: 'oge',
  neq: 'une',
};

/** A denormal becomes a zero of its sign. */
function flushed(b: Builder, value: Value): Value {
  const bits = asBits(b, value);
  const isTiny = b.icmp('eq', b.and(bits, 0x7f800000), 0);
  return b.cast('bitcast', b.select(isTiny, b.and(bits, 0x80000000), bits), value.type);
}

/** The exact value is within the error that an estimate is allowed. The instructions neither read nor give denormals. */
const estimate =
  (operation: string) =>
  (b: Builder, [value]: readonly Value[]): Value => {
    const inverse = (divisor: Value): Value => b.binary('fdiv', floatLike(value.type, 1), divisor);
    const normal = flushed(b, value);
    return operation.startsWith('rcp')
      ? flushed(b, inverse(normal))
      : inverse(b.intrinsic('sqrt', value.type, [normal]));
  };

/** The even lanes of the first, and the odd lanes of the second. */
export function alternating(b: Builder, even: Value, odd: Value): Value {
  const lanes = laneCount(even.type);
  return pick(b, even, odd, lanes, (lane) => lane + (lane & 1) * lanes);
}

const subtractAndAdd: PortableForm = (b, { args: [left, right] }) =>
  alternating(b, b.binary('fsub', left, right), b.binary('fadd', left, right));

/** The immediate's upper four bits choose the products, and its lower four the lanes that get their sum. */
const dotProduct: PortableForm = (b, { type, args }) => {
  const lanes = laneCount(type);
  const control = immediateOf(args);
  const only = (vector: Value, bits: number): Value =>
    pick(b, vector, zero(type), lanes, (lane) => (isSet(bits, lane) ? lane : lanes + lane));
  let sums = only(b.binary('fmul', args[0], args[1]), control >> 4);
  for (let step = 1; step < lanes; step *= 2) {
    const partners = pick(b, sums, undefined, lanes, (lane) => lane ^ step);
    sums = b.binary('fadd', sums, partners);
  }
  return only(sums, control);
};

function inBothPrecisions(kind: string, type: string): Intrinsic[] {
  return [
    ...twice(`h{add,sub}.${kind}`, 'sse3.% avx.%.256', `T T T: ${type}`, (operation) => ({
      native: row(operation),
      portable: horizontal((b, even, odd) => b.binary(operation.startsWith('hadd') ? 'fadd' : 'fsub', even, odd)),
    })),
    ...twice(`addsub.${kind}`, 'sse3.% avx.%.256', `T T T: ${type}`, (operation) => ({
      native: row(operation),
      portable: subtractAndAdd,
    })),
    ...twice(`vfmaddsub.${kind}`, 'fma.% fma.%.256', `T T T T: ${type}`, () => ({
      portable: (b, { type, args: [x, y, z] }) => b.intrinsic('fma', type, [x, y, alternating(b, b.fneg(z), z)]),
    })),
  ];
}

const allFloats = { ...packedFloats, ...scalarFloats };
const rounding = (_: string, name: string) => ({ portable: packedOrLowest(name, round) });
const estimating = (operation: string) => ({ isLoose: true, portable: packedOrLowest(operation, estimate(operation)) });

export const floats = (): Intrinsic[] => [
  ...inBothPrecisions('ps', 'v4f32'),
  ...inBothPrecisions('pd', 'v2f64'),
  ...x86('min max', allFloats, 'T T T', (operation, name) => ({
    portable: packedOrLowest(name, (b, [left, right]) =>
      b.select(b.fcmp(operation === 'min' ? 'olt' : 'ogt', left, right), left, right),
    ),
  })),
  ...x86('cmp', allFloats, 'T T T i8', (_, name) => ({ movesBits: true, portable: packedOrLowest(name, compare) })),
  ...x86(`{,u}comi{${Object.keys(comiPredicates)}}`, scalarFloats, 'i32 T T', (operation) => ({
    portable(b, { type, args }) {
      const [left, right] = args.map((vector) => laneOf(b, vector, 0));
      return b.cast('zext', b.fcmp(comiPredicates[operation.replace(/u?comi/, '')], left, right), type);
    },
  })),
  ...twice('r{cp,sqrt}.ps', 'sse.% avx.%.256', 'T T: v4f32', (operation) => ({
    ...estimating(operation),
    native: row(operation),
  })),
  ...x86('r{cp,sqrt}.ss', { 'sse.%': 'v4f32' }, 'T T', estimating),
  ...x86('round', { 'sse41.%.ps': 'v4f32', 'sse41.%.pd': 'v2f64', ...wideFloats }, 'T T i32', rounding),
  ...x86('round', { 'sse41.%.ss': 'v4f32', 'sse41.%.sd': 'v2f64' }, 'T T T i32', rounding),
  ...twice('dp', 'sse41.%ps avx.%.ps.256', 'T T T int: v4f32', () => ({ native: row('dpps'), portable: dotProduct })),
  ...records('x86.sse41.dppd', { signature: 'T T T int: v2f64', native: row('dppd'), portable: dotProduct }),
];
