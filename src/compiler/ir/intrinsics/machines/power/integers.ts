/** Integer arithmetic: on lanes, across them, and on whole quadwords. */
import type { Builder } from '../../../builder';
import { intOrSplat, zero } from '../../../constants';
import type { BinaryOpcode } from '../../../opcodes';
import { elementBits, i1, i32, intType, laneCount, vectorType } from '../../../types';
import type { Value } from '../../../values';
import { calling, integersLike, pick, roundedAverage } from '../../forms';
import { type Intrinsic, type PortableForm, records } from '../../record';
import { addNeighbours, saturated, widened } from '../../widths';
import type { Shapes } from '../family';
import { allLanes, altivec, asNumber, narrowLanes, viewAs } from './family';

const saturatingLanes: Shapes = { 'v%bs': 'v16i8', 'v%hs': 'v8i16', 'v%ws': 'v4i32' };
const wideLanes: Shapes = { 'v%w': 'v4i32', 'v%d': 'v2i64' };

/** `maxs` is LLVM's `smax`. */
const signFirst = (operation: string): string => operation.slice(-1) + operation.slice(0, -1);

const distance: PortableForm = (b, { type, args }) =>
  b.sub(b.intrinsic('umax', type, args), b.intrinsic('umin', type, args));

const shiftOpcodes: Readonly<Record<string, BinaryOpcode>> = { sl: 'shl', sr: 'lshr', sra: 'ashr' };

const shift =
  (operation: string): PortableForm =>
  (b, { type, args: [value, amounts] }) =>
    b.binary(shiftOpcodes[operation], value, b.and(amounts, elementBits(type) - 1));

const rotate: PortableForm = (b, { type, args: [value, amounts] }) =>
  b.intrinsic('fshl', type, [value, value, amounts]);

/** The bytes of each control lane give the amount, and the last and first bits of a mask, which may wrap round. */
const rotateAndMask: PortableForm = (b, call) => {
  const { type, args } = call;
  const [, control, old] = args;
  const [last, first] = [8, 16].map((place) => b.and(b.binary('lshr', control, place), elementBits(type) - 1));
  const from = (bit: Value): Value => b.binary('lshr', intOrSplat(type, -1), bit);
  const between = b.xor(from(first), b.binary('lshr', from(last), 1));
  const mask = b.xor(between, b.cast('sext', b.icmp('sgt', first, last), type));
  const kept = b.and(rotate(b, call) as Value, mask);
  return old ? b.or(kept, b.and(old, b.not(mask))) : kept;
};

/** Subtraction carries when it does not borrow. */
const carryOfWords =
  (operation: string): PortableForm =>
  (b, { type, args: [left, right] }) =>
    b.cast('zext', operation === 'vaddcuw' ? b.icmp('ugt', left, b.not(right)) : b.icmp('uge', left, right), type);

/** `e` takes a carry in from the lowest bit of a third operand, and `c` gives the carry out in place of the sum. */
const quadwordSum =
  (operation: string): PortableForm =>
  (b, { type, args }) => {
    const subtracts = operation.startsWith('vsub');
    const [left, right, carry] = args.map((value) => asNumber(b, value));
    const wide = (value: Value): Value => b.cast('zext', value, intType(operation.endsWith('cuq') ? 129 : 128));
    const both = b.add(wide(left), wide(subtracts ? b.not(right) : right));
    const sum = b.add(both, carry ? wide(b.and(carry, 1)) : Number(subtracts));
    const result = sum.type === left.type ? sum : b.cast('trunc', b.binary('lshr', sum, 128), left.type);
    return b.cast('bitcast', result, type);
  };

const lowBitsOfBytes = (b: Builder, vector: Value): Value => b.cast('trunc', viewAs(b, vector, 8), vectorType(i1, 16));

const parityOfBytes: PortableForm = (b, { type, args: [value] }) => {
  const lowBits = b.cast('bitcast', b.and(viewAs(b, value, 8), 1), type);
  return b.and(b.intrinsic('ctpop', type, [lowBits]), 1);
};

const countEvenBytes =
  (operation: string): PortableForm =>
  (b, { args: [value] }) => {
    const bits = b.cast('bitcast', lowBitsOfBytes(b, value), intType(16));
    const count = b.intrinsic(operation === 'vclzlsbb' ? 'ctlz' : 'cttz', bits.type, [bits, zero(i1)]);
    return b.cast('zext', count, i32);
  };

const extendInPlace: PortableForm = (b, { type, args: [value] }) => {
  const spare = elementBits(type) - elementBits(value.type);
  return b.binary('ashr', b.binary('shl', b.cast('bitcast', value, type), spare), spare);
};

/** The manual's "even" elements are the odd lanes. */
const alternateProducts =
  (operation: string): PortableForm =>
  (b, { type, args }) => {
    const first = operation[3] === 'e' ? 1 : 0;
    const picked = args.map((value) => pick(b, value, undefined, laneCount(type), (lane) => 2 * lane + first));
    const [left, right] = widened(b, picked, operation[4] === 's');
    return b.mul(left, right);
  };

const highProductSum =
  (operation: string): PortableForm =>
  (b, { type, args }) => {
    const [left, right, addend] = widened(b, args, true);
    const product = b.add(b.mul(left, right), operation === 'vmhraddshs' ? 0x4000 : 0);
    return saturated(b, b.add(b.binary('ashr', product, 15), addend), type, true, true);
  };

/** After `vmsum` come the signs (`m` is signed by unsigned), the size, and whether it wraps or saturates. */
const sumOfProducts =
  (operation: string): PortableForm =>
  (b, { type, args: [left, right, addend] }) => {
    const [sign, , ending] = operation.slice('vmsum'.length);
    const bits = ending === 's' ? 64 : elementBits(type);
    const signed = sign !== 'u';
    const wide = (value: Value, isSigned: boolean): Value => b.resize(value, integersLike(value.type, bits), isSigned);
    const products = b.mul(wide(left, signed), wide(right, sign === 's'));
    const sums = b.add(addNeighbours(b, products, integersLike(type, bits)), wide(addend, signed));
    return ending === 's' ? saturated(b, sums, type, signed, signed) : sums;
  };

const sumWithinWords =
  (operation: string): PortableForm =>
  (b, { type, args: [terms, addend] }) => {
    const sign = operation['vsum4'.length];
    const sums = addNeighbours(b, b.resize(terms, integersLike(terms.type, 32), sign === 's'), type);
    return b.intrinsic(`${sign}add.sat`, type, [sums, addend]);
  };

/** The lowest word of each group takes its sum, and the others are cleared. */
const sumAcrossWords =
  (operation: string): PortableForm =>
  (b, { type, args }) => {
    const groups = operation === 'vsum2sws' ? 2 : 1;
    const size = 4 / groups;
    const [terms, addend] = widened(b, [args[0], pick(b, args[1], undefined, groups, (lane) => size * lane)], true);
    const sums = saturated(b, b.add(addNeighbours(b, terms, addend.type), addend), vectorType(i32, groups), true, true);
    return pick(b, sums, zero(sums.type), laneCount(type), (lane) => (lane % size === 0 ? lane / size : groups));
  };

/** Each byte is shifted by its own amount, and takes bits from its neighbour. */
const shiftBytes =
  (operation: string): PortableForm =>
  (b, { type, args: [value, amounts] }) => {
    const neighbours = (step: number): Value => pick(b, value, zero(type), 16, (lane) => (lane + step) & 31);
    return operation === 'vslv'
      ? b.intrinsic('fshl', type, [value, neighbours(-1), amounts])
      : b.intrinsic('fshr', type, [neighbours(1), value, amounts]);
  };

/** All bytes of the second operand must hold the same amount. */
const shiftQuadword =
  (operation: string): PortableForm =>
  (b, { type, args: [value, amounts] }) => {
    const amount = b.and(b.shuffle(viewAs(b, amounts, 64), undefined, [0, 0]), 7);
    const halves = viewAs(b, value, 64);
    const beside = (mask: number[]): Value => b.shuffle(halves, zero(halves.type), mask);
    const shifted =
      operation === 'vsl'
        ? b.intrinsic('fshl', halves.type, [halves, beside([2, 0]), amount])
        : b.intrinsic('fshr', halves.type, [beside([1, 2]), halves, amount]);
    return b.cast('bitcast', shifted, type);
  };

export const integers = (): Intrinsic[] => [
  ...altivec('{min,max}{s,u}', allLanes, 'T T T', (operation) => calling(signFirst(operation))),
  ...altivec('{add,sub}{s,u}', saturatingLanes, 'T T T', (operation) => calling(`${signFirst(operation)}.sat`)),
  ...altivec('avg{s,u}', narrowLanes, 'T T T', (operation) => roundedAverage(operation === 'avgs')),
  ...altivec('absdu', narrowLanes, 'T T T', () => distance),
  ...altivec('v{add,sub}cuw', 'v4i32', 'T T T', carryOfWords),
  ...altivec('v{add,sub}cuq', 'v1i128', 'T T T', quadwordSum),
  ...altivec('v{add,sub}e{uqm,cuq}', 'v1i128', 'T T T T', quadwordSum),

  ...altivec('sl sr sra', narrowLanes, 'T T T', shift),
  ...altivec('rl', allLanes, 'T T T', () => rotate),
  ...altivec('rl', { 'v%wnm': 'v4i32', 'v%dnm': 'v2i64' }, 'T T T', () => rotateAndMask),
  ...altivec('rl', { 'v%wmi': 'v4i32', 'v%dmi': 'v2i64' }, 'T T T T', () => rotateAndMask),
  ...altivec('vs{l,r}v', 'v16i8', 'T T T', shiftBytes),
  ...altivec('vs{l,r}', 'v4i32', 'T T T', shiftQuadword),
  ...records('ppc.vsx.xxleqv', {
    signature: 'T T T: v4i32',
    portable: (b, { args: [left, right] }) => b.not(b.xor(left, right)),
  }),
  ...records('ppc.altivec.vsel', {
    signature: 'T T T T: v4i32',
    portable: (b, { args: [off, on, mask] }) => b.or(b.and(off, b.not(mask)), b.and(on, mask)),
  }),
  ...altivec('prtyb', { ...wideLanes, 'v%q': 'v1i128' }, 'T T', () => parityOfBytes),
  ...altivec('vc{l,t}zlsbb', 'v16i8', 'i32 T', countEvenBytes),
  ...altivec('exts', { 'v%b2w': 'v16i8', 'v%h2w': 'v8i16' }, 'v4i32 T', () => extendInPlace),
  ...altivec('exts', { 'v%b2d': 'v16i8', 'v%h2d': 'v8i16', 'v%w2d': 'v4i32' }, 'v2i64 T', () => extendInPlace),

  ...altivec('mul{e,o}{s,u}', narrowLanes, 'W T T', alternateProducts),
  ...altivec(
    'vmladduhm',
    'v8i16',
    'T T T T',
    () =>
      (b, { args }) =>
        b.add(b.mul(args[0], args[1]), args[2]),
  ),
  ...altivec('vmh{,r}addshs', 'v8i16', 'T T T T', highProductSum),
  ...altivec('vmsum{u,m}bm', 'v16i8', 'v4i32 T T v4i32', sumOfProducts),
  ...altivec('vmsum{u,s}h{m,s}', 'v8i16', 'W T T W', sumOfProducts),
  ...altivec('vmsumudm', 'v2i64', 'W T T W', sumOfProducts),
  ...altivec('vsum4{u,s}bs', 'v16i8', 'v4i32 T v4i32', sumWithinWords),
  ...altivec('vsum4shs', 'v8i16', 'W T W', sumWithinWords),
  ...altivec('vsum{2,}sws', 'v4i32', 'T T T', sumAcrossWords),
];
