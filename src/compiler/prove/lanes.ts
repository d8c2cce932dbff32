/**
 * What each lane-wise operation does to one lane, as terms. It mirrors `ir/arithmetic`, which still does all work on
 * constants, and a property test holds the two together. An intrinsic that has a portable form needs no entry here.
 */

import type { Loan } from '../exec/ir/access-promises';
import {
  floatFromNumber,
  floatToInt,
  formatShapes,
  intToFloat,
  type LaneFunction,
  maxValue,
  minValue,
  signBit,
} from '../ir/arithmetic';
import { range } from '../ir/lists';
import { Flag, type FloatPredicate, type IntBinaryOpcode, isIntBinary, type Predicate } from '../ir/opcodes';
import type { ScalarType } from '../ir/types';
import { boundsAs, isWithin, productBounds } from './bounds';
import {
  compareFloats,
  floatTerm,
  formatOf,
  isInfinite,
  isNotANumber,
  negate,
  numberExtremum,
  roundingOperations,
  withSign,
} from './floats';
import {
  add,
  and,
  any,
  binary,
  concat,
  constant,
  differs,
  equal,
  extract,
  extremum,
  isFixed,
  isZero,
  ite,
  less,
  no,
  not,
  or,
  plus,
  resize,
  signOf,
  subtract,
  type Term,
  variable,
  xor,
  yes,
} from './terms';

export interface SymbolicLane {
  readonly bits: Term;
  readonly poison: Term;
  /** For a pointer, the `noalias` arguments that it comes from, if that is known. */
  readonly loans?: readonly Loan[] | undefined;
}

/** The scalars of a value, in order. */
export type SymbolicValue = readonly SymbolicLane[];

export const defined = (bits: Term): SymbolicLane => ({ bits, poison: no });

export function fixedLane(width: number, bits: bigint | undefined): SymbolicLane {
  return { bits: constant(width, bits ?? 0n), poison: bits === undefined ? yes : no };
}

export function chooseLane(condition: Term, a: SymbolicLane, b: SymbolicLane): SymbolicLane {
  if (a === b || isFixed(condition)) return condition === no ? b : a;
  const bits = a.poison === yes ? b.bits : b.poison === yes ? a.bits : ite(condition, a.bits, b.bits);
  return { bits, poison: ite(condition, a.poison, b.poison), loans: a.loans === b.loans ? a.loans : undefined };
}

export const poisonedIf = (lane: SymbolicLane, ...conditions: Term[]): SymbolicLane => ({
  ...lane,
  poison: or(lane.poison, ...conditions),
});

/** The same bits in lanes of another width. A lane that takes any poison bit is poison. */
export function regroup(lanes: SymbolicValue, width: number): SymbolicValue {
  const from = lanes[0].bits.width;
  if (from === width) return lanes;
  const whole = concat(lanes.map(({ bits }) => bits));
  return range(whole.width / width).map((lane) => {
    const sources = lanes.slice(Math.floor((lane * width) / from), Math.ceil(((lane + 1) * width) / from));
    return { bits: extract(whole, lane * width, width), poison: any(sources.map(({ poison }) => poison)) };
  });
}

export interface LaneOperation {
  /** An opcode, or an intrinsic's name after `llvm.`. */
  readonly name: string;
  readonly flags: number;
  readonly predicate?: Predicate | undefined;
  readonly source: ScalarType;
  readonly result: ScalarType;
  /** Of the result. */
  readonly width: number;
}

/** The result's bits, then each condition that makes it poison. */
type Encoding = (args: readonly Term[], operation: LaneOperation) => readonly Term[];

/** Whether the machine fuses `llvm.fmuladd`. */
export const fuses = (): Term => variable('fuses', 1);

function overflows(opcode: 'add' | 'sub' | 'mul', a: Term, b: Term, result: Term, isSigned: boolean): Term {
  const [first, second] = [boundsAs(a, isSigned), boundsAs(b, isSigned)];
  const [low, high] = opcode === 'sub' ? [-second[1], -second[0]] : second;
  if (isWithin(opcode === 'mul' ? productBounds(first, second) : [first[0] + low, first[1] + high], a.width, isSigned))
    return no;
  if (opcode === 'mul') {
    const wide = (term: Term) => resize(term, 2 * a.width, isSigned);
    return differs(binary('mul', wide(a), wide(b)), wide(result));
  }
  if (!isSigned) return opcode === 'add' ? less(result, a, false) : less(a, b, false);
  const [x, y, sign] = [a, b, result].map(signOf);
  return and(xor(x, sign), opcode === 'add' ? xor(y, sign) : xor(x, y));
}

export function integerBinary(opcode: IntBinaryOpcode, a: Term, b: Term, flags: number): readonly Term[] {
  const when = (flag: number, isBroken: () => Term) => (flags & flag ? isBroken() : no);
  switch (opcode) {
    case 'add':
    case 'sub':
    case 'mul': {
      const result = opcode === 'add' ? add(a, b) : opcode === 'sub' ? subtract(a, b) : binary(opcode, a, b);
      return [
        result,
        ...[Flag.nuw, Flag.nsw].map((flag) => when(flag, () => overflows(opcode, a, b, result, flag === Flag.nsw))),
      ];
    }
    case 'and':
      return [and(a, b)];
    case 'xor':
      return [xor(a, b)];
    case 'or':
      return [or(a, b), when(Flag.disjoint, () => not(isZero(and(a, b))))];
    case 'shl':
    case 'lshr':
    case 'ashr': {
      const result = binary(opcode, a, b);
      const loses = (flag: number, back: typeof opcode) => when(flag, () => differs(binary(back, result, b), a));
      const isTooFar = less(constant(a.width, a.width - 1), b, false);
      return [result, isTooFar, loses(Flag.nuw, 'lshr'), loses(Flag.nsw, 'ashr'), loses(Flag.exact, 'shl')];
    }
    default:
      return [
        binary(opcode, a, b),
        when(Flag.exact, () => not(isZero(binary(opcode[0] === 's' ? 'srem' : 'urem', a, b)))),
      ];
  }
}

export function divisionTraps(opcode: string, a: SymbolicLane, b: SymbolicLane): Term {
  const { width } = a.bits;
  const isLeast = equal(a.bits, constant(width, signBit(width)));
  const overflow = opcode[0] === 's' ? and(not(a.poison), isLeast, equal(b.bits, constant(width, -1))) : no;
  return or(b.poison, isZero(b.bits), overflow);
}

export function compareIntegers(predicate: string, a: Term, b: Term): Term {
  if (predicate === 'eq' || predicate === 'ne') return predicate === 'eq' ? equal(a, b) : differs(a, b);
  const order = predicate.slice(1);
  const strict = order === 'lt' || order === 'ge' ? less(a, b, predicate[0] === 's') : less(b, a, predicate[0] === 's');
  return order.endsWith('e') ? not(strict) : strict;
}

const breaksNneg = (a: Term, flags: number) => (flags & Flag.nneg ? signOf(a) : no);
const resizing: Encoding = ([a], { width }) => [resize(a, width)];
const converting: Encoding = (args, { source, result }) => [
  floatTerm('(_ to_fp #) RNE', formatOf(source), formatOf(result), args),
];

const toInteger =
  (isSigned: boolean): Encoding =>
  ([a], { source, width }) => {
    const format = formatOf(source);
    // The nearest float to the first integer outside the range may itself be inside it.
    const isWithin = (outside: bigint, side: 'g' | 'l') => {
      const limit = intToFloat(format, outside);
      const whole = floatToInt(format, limit);
      const isInside = whole !== undefined && (side === 'g' ? whole > outside : whole < outside);
      return compareFloats(`o${side}${isInside ? 'e' : 't'}`, format, a, constant(a.width, limit));
    };
    const fits = and(isWithin(minValue(width, isSigned) - 1n, 'g'), isWithin(maxValue(width, isSigned) + 1n, 'l'));
    return [floatTerm(`(_ fp.to_${isSigned ? 's' : 'u'}bv #) RTZ`, format, width, [a]), not(fits)];
  };

const saturating =
  (opcode: 'add' | 'sub', isSigned: boolean): Encoding =>
  ([a, b], { width }) => {
    const [result] = integerBinary(opcode, a, b, 0);
    const isLow = isSigned ? signOf(a) : opcode === 'sub' ? yes : no;
    const limit = ite(isLow, constant(width, minValue(width, isSigned)), constant(width, maxValue(width, isSigned)));
    return [ite(overflows(opcode, a, b, result, isSigned), limit, result)];
  };

const piecesOf = (a: Term, width: number) => range(a.width / width).map((piece) => extract(a, piece * width, width));

const countingZeros =
  (isLeading: boolean): Encoding =>
  ([a, zeroIsPoison], { width }) => {
    const bits = isLeading ? piecesOf(a, 1).reverse() : piecesOf(a, 1);
    const count = bits.reduceRight(
      (rest, bit, index) => ite(bit, constant(width, index), rest),
      constant(width, width),
    );
    return [count, and(zeroIsPoison, isZero(a))];
  };

const funnel =
  (isLeft: boolean): Encoding =>
  ([high, low, amount], { width }) => {
    const distance = resize(binary('urem', amount, constant(width, width)), 2 * width);
    const start =
      width === 1 ? constant(2, Number(isLeft)) : isLeft ? subtract(constant(2 * width, width), distance) : distance;
    return [extract(binary('lshr', concat([low, high]), start), 0, width)];
  };

function rounding(name: string, args: readonly Term[], source: ScalarType): Term {
  const format = formatOf(source);
  const isIdentity = (arg: Term) =>
    (name === 'fadd' && arg === constant(arg.width, formatShapes[format].signBit)) ||
    (name === 'fmul' && arg === constant(arg.width, floatFromNumber(format, 1)));
  const identity = args.findIndex(isIdentity);
  return identity < 0 ? floatTerm(roundingOperations[name] as string, format, format, args) : args[1 - identity];
}

const encodings: Readonly<Record<string, Encoding | undefined>> = {
  icmp: ([a, b], { predicate, flags }) => [
    compareIntegers(predicate as string, a, b),
    flags & Flag.samesign ? xor(signOf(a), signOf(b)) : no,
  ],
  trunc([a], { width, flags }) {
    const low = resize(a, width);
    return [
      low,
      ...[Flag.nuw, Flag.nsw].map((flag) => (flags & flag ? differs(resize(low, a.width, flag === Flag.nsw), a) : no)),
    ];
  },
  zext: ([a], { width, flags }) => [resize(a, width), breaksNneg(a, flags)],
  sext: ([a], { width }) => [resize(a, width, true)],
  ptrtoint: resizing,
  ptrtoaddr: resizing,
  inttoptr: resizing,
  addrspacecast: resizing,
  fneg: ([a]) => [negate(a)],
  fcmp: ([a, b], { predicate, source }) => [compareFloats(predicate as FloatPredicate, formatOf(source), a, b)],
  fptrunc: converting,
  fpext: converting,
  sitofp: (args, { result }) => [floatTerm('(_ to_fp #) RNE', '', formatOf(result), args)],
  uitofp: ([a], { result, flags }) => [
    floatTerm('(_ to_fp_unsigned #) RNE', '', formatOf(result), [a]),
    breaksNneg(a, flags),
  ],
  fptosi: toInteger(true),
  fptoui: toInteger(false),
  'llvm.smin': ([a, b]) => [extremum('smin', a, b)],
  'llvm.smax': ([a, b]) => [extremum('smax', a, b)],
  'llvm.umin': ([a, b]) => [extremum('umin', a, b)],
  'llvm.umax': ([a, b]) => [extremum('umax', a, b)],
  'llvm.sadd.sat': saturating('add', true),
  'llvm.uadd.sat': saturating('add', false),
  'llvm.ssub.sat': saturating('sub', true),
  'llvm.usub.sat': saturating('sub', false),
  'llvm.abs': ([a, leastIsPoison], { width }) => [
    ite(less(a, constant(width, 0), true), plus(not(a), 1), a),
    and(leastIsPoison, equal(a, constant(width, signBit(width)))),
  ],
  'llvm.ctlz': countingZeros(true),
  'llvm.cttz': countingZeros(false),
  'llvm.ctpop': ([a], { width }) => [add(...piecesOf(a, 1).map((bit) => resize(bit, width)))],
  'llvm.bswap': ([a]) => [concat(piecesOf(a, 8).reverse())],
  'llvm.fshl': funnel(true),
  'llvm.fshr': funnel(false),
  'llvm.fabs': ([a]) => [withSign(a, no)],
  'llvm.copysign': ([a, b]) => [withSign(a, signOf(b))],
  'llvm.minnum': ([a, b], { source }) => [numberExtremum(false, formatOf(source), a, b)],
  'llvm.maxnum': ([a, b], { source }) => [numberExtremum(true, formatOf(source), a, b)],
  'llvm.fmuladd': ([a, b, c], { source }) => [
    ite(fuses(), rounding('fma', [a, b, c], source), rounding('fadd', [rounding('fmul', [a, b], source), c], source)),
  ],
};

export function encodingOf(name: string): Encoding | undefined {
  if (isIntBinary(name)) return ([a, b], { flags }) => integerBinary(name, a, b, flags);
  const plain = name.replace('llvm.', '');
  if (Object.hasOwn(encodings, name)) return encodings[name];
  return Object.hasOwn(roundingOperations, plain) ? (args, { source }) => [rounding(plain, args, source)] : undefined;
}

export function breaksFastMath(flags: number, type: ScalarType, bits: Term): Term {
  if (type.kind !== 'float' || (flags & (Flag.nnan | Flag.ninf)) === 0) return no;
  const format = formatOf(type);
  return or(flags & Flag.nnan ? isNotANumber(format, bits) : no, flags & Flag.ninf ? isInfinite(format, bits) : no);
}

/** `fold` is the interpreter's function for the operation, which serves where all operands are constant. */
export function applyToLane(
  operation: LaneOperation,
  encoding: Encoding,
  fold: LaneFunction | undefined,
  lanes: readonly SymbolicLane[],
): SymbolicLane {
  const { flags, source, result, width } = operation;
  const args = lanes.map(({ bits }) => bits);
  const inherited = lanes.map(({ poison }) => poison);
  if (fold && args.every(isFixed)) {
    const [a, b = 0n, c = 0n] = args.map(({ value }) => value);
    return poisonedIf(fixedLane(width, fold(a, b, c)), ...inherited);
  }
  const [bits, ...faults] = encoding(args, operation);
  const promises = args.map((arg) => (arg.width === args[0].width ? breaksFastMath(flags, source, arg) : no));
  return { bits, poison: or(...inherited, ...faults, ...promises, breaksFastMath(flags, result, bits)) };
}
