/** The float arithmetic that AVX has too, here with masks and rounding modes. */

import type { Builder } from '../../../../builder';
import { poison } from '../../../../constants';
import type { BinaryOpcode } from '../../../../opcodes';
import type { Type } from '../../../../types';
import { elementBits, elementOf, vectorType } from '../../../../types';
import type { Value } from '../../../../values';
import { asOpcode } from '../../../../values';
import { laneOf } from '../../../forms';
import type { ValueForm } from '../../../record';
import { immediateOf, inLowestLane, lanesPerHalf } from '../family';
import { alternating, floatPredicates } from '../floats';
import type { CoreForm, Listing } from './core';
import { controlAt, DEFAULT_CONTROL, filling, masked, sizes } from './core';

/** The endings of a precision's packed and scalar mnemonics. */
export const precisions = [
  ['ps', 'ss'],
  ['pd', 'sd'],
] as const;

/** For a scalar instruction, whose first operand gives the other lanes. A `unary` one computes with only its second. */
export const onLowestLane =
  (form: CoreForm, isUnary: boolean, kept = 0): CoreForm =>
  (b, type, args, mode) =>
    inLowestLane(b, args[kept], form(b, type, isUnary ? args.slice(1) : args, mode));

function formOf(operation: string): CoreForm {
  return (b, type, [left, right]) => {
    if (operation === 'sqrt') return b.intrinsic('sqrt', type, [left]);
    if (operation[0] === 'm' && operation !== 'mul')
      return b.select(b.fcmp(operation === 'min' ? 'olt' : 'ogt', left, right), left, right);
    return b.binary(`f${operation}` as BinaryOpcode, left, right);
  };
}

const unnegated = (value: Value): Value | undefined => asOpcode(value, 'fneg')?.operands[0];

/** clang writes every fused multiply-add as one intrinsic, and negates its inputs. */
function fusing(listing: Listing, kind: string, stem: 'add' | 'addsub'): ValueForm {
  const isScalar = kind[0] === 's';
  const names = stem === 'add' ? ['fmadd', 'fmsub', 'fnmadd', 'fnmsub'] : ['fmaddsub', 'fmsubadd'];
  const plain = (b: Builder, type: Type, [x, y, z]: readonly Value[]): Value =>
    b.intrinsic('fma', type, [x, y, stem === 'add' ? z : alternating(b, b.fneg(z), z)]);
  const cores = names.map((name, signs) => {
    const form: CoreForm = (b, type, [x, y, z]) =>
      plain(b, type, [signs & 2 ? b.fneg(x) : x, y, signs & 1 ? b.fneg(z) : z]);
    return listing.core(`${name}213${kind}`, isScalar ? onLowestLane(form, false) : form, { isPlain: stem === 'add' });
  });
  return (b, { type, args }) => {
    if (isScalar && immediateOf(args) === DEFAULT_CONTROL) return plain(b, type, args);
    const bare = args.slice(0, 3).map((input, at) => (at === 2 || stem === 'add' ? unnegated(input) : undefined));
    const core = cores[(Boolean(bare[0]) === Boolean(bare[1]) ? 0 : 2) + Number(Boolean(bare[2]))];
    const inputs = bare.map((input, at) => input ?? args[at]);
    if (!isScalar) return core(b, type, inputs, args[3]);
    const whole = vectorType(elementOf(type), lanesPerHalf(type));
    return laneOf(
      b,
      core(
        b,
        whole,
        inputs.map((input) => b.insertElement(poison(whole), input, 0)),
        args[3],
      ),
      0,
    );
  };
}

function compareLowest(b: Builder, [left, right, predicate]: readonly Value[]): Value {
  return b.fcmp(floatPredicates[immediateOf([predicate]) & 15], laneOf(b, left, 0), laneOf(b, right, 0));
}

export function listArithmetic(listing: Listing): void {
  const scalarFused = precisions.map(([packed, scalar]) => {
    const [wide, narrow] = [filling(512, packed), filling(128, packed)];
    for (const operation of 'add sub mul div min max sqrt'.split(' ')) {
      const isUnary = operation === 'sqrt';
      const whole = listing.core(operation + packed, formOf(operation), { isPlain: true });
      const lowest = listing.core(operation + scalar, onLowestLane(formOf(operation), isUnary));
      listing.add(`${operation}.${packed}.512`, `T T${isUnary ? '' : ' T'} i32: ${wide}`, (b, { type, args }) =>
        whole(b, type, args.slice(0, -1), args.at(-1)),
      );
      listing.add(
        `mask.${operation}.${scalar}${isUnary ? '' : '.round'}`,
        `T T T T i8 i32: ${narrow}`,
        (b, { type, args }) => masked(b, lowest(b, type, args.slice(0, 2), args[4]), args[2], args[3], 1),
      );
    }
    for (const stem of ['add', 'addsub'] as const)
      listing.add(`vfm${stem}.${packed}.512`, `T T T T i32: ${wide}`, fusing(listing, packed, stem));
    for (const size of sizes) {
      listing.add(
        `mask.cmp.${packed}.${size}`,
        `M T T i32 M${controlAt(size)}: ${filling(size, packed)}`,
        (b, { args }) => b.and(b.fcmp(floatPredicates[immediateOf([args[2]]) & 15], args[0], args[1]), args[3]),
      );
    }
    listing.add(`mask.cmp.${scalar}`, `i8 T T i32 i8 i32: ${narrow}`, (b, { type, args }) =>
      b.and(b.cast('zext', compareLowest(b, args), type), args[3]),
    );
    listing.add(`vcomi.${scalar}`, `i32 T T i32 i32: ${narrow}`, (b, { type, args }) =>
      b.cast('zext', compareLowest(b, args), type),
    );
    return fusing(listing, scalar, 'add');
  });
  listing.add('vfmadd', 'T* T T T i32: floats', (b, call) => scalarFused[elementBits(call.type) / 32 - 1](b, call));
}
