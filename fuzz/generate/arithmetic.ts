/**
 * Operations on each lane by itself. None is undefined or poison for any input, and none lets a NaN's sign or payload
 * reach an integer, since machines differ there.
 */
import { floatPredicates, intPredicates } from '../../src/compiler/ir/opcodes';
import {
  constantOf,
  elementOf,
  i1,
  intLike,
  maskFor,
  randomConstant,
  splat,
  type Type,
  typed,
  typeOf,
  type Value,
  withLanes,
} from './types';
import type { Operation, Writer } from './writer';

/** A second operand, which is often a constant. */
export function operand(w: Writer, type: Type): Value {
  return w.random.chance(0.3) ? randomConstant(w.random, type) : w.value(type);
}

/** An operation on `count` values of the result's type, for the types that `suits`. */
function uniform(
  suits: (type: Type) => boolean,
  count: number,
  write: (w: Writer, ...operands: Value[]) => Value,
): Operation {
  return (w, type) => {
    if (!suits(type)) return undefined;
    const operands = Array.from({ length: count }, (_, index) =>
      index === 0 && w.random.chance(0.95) ? w.value(type) : operand(w, type),
    );
    return w.result(operands, () => write(w, ...operands));
  };
}

const isInt = ({ isFloat }: Type): boolean => !isFloat;
const isNumber = ({ isFloat, bits }: Type): boolean => !isFloat && bits > 2;
const isFloat = (type: Type): boolean => type.isFloat;
const isNarrow = (type: Type): boolean => isNumber(type) && type.bits <= 64;
/** LLVM has no funnel shift beyond that. */
const isAtMost128 = (type: Type): boolean => isNumber(type) && type.bits <= 128;
const FALSE = splat(i1, 0);

export function broadcast(w: Writer, scalar: Value, lanes: number): Value {
  if (lanes === 0) return scalar;
  const type = withLanes(scalar.type, lanes);
  const first = w.define(`insertelement ${type.text} poison, ${typed(scalar)}, i64 0`);
  return w.emit(type, `shufflevector ${type.text} ${first}, ${type.text} poison, <${lanes} x i32> zeroinitializer`);
}

export function below(w: Writer, value: Value, limit: number): Value {
  return limit & (limit - 1) ? w.binary('urem', value, limit) : w.binary('and', value, limit - 1);
}

function shiftAmount(w: Writer, b: Value): Value {
  const { type } = b;
  const small = (): number => w.random.int(0, type.bits - 1);
  const lane = (): Value => w.emit(elementOf(type), `extractelement ${typed(b)}, i32 0`);
  return w.random.weighted<() => Value>([
    [4, () => splat(type, small())],
    [1, () => constantOf(type, small)],
    [3, () => below(w, b, 2 ** Math.floor(Math.log2(type.bits)))],
    [type.lanes ? 2 : 0, () => broadcast(w, below(w, lane(), 2 ** Math.floor(Math.log2(type.bits))), type.lanes)],
  ])();
}

/** Zero and -1 are the divisors that can trap. */
export function isSafeDivisor(w: Writer, b: Value): Value {
  return w.compare('ugt', w.binary('add', b, 1), 1);
}

export const divisions = ['udiv', 'sdiv', 'urem', 'srem'];

function divide(w: Writer, a: Value, b: Value): Value {
  const { random } = w;
  const safeConstant = (): bigint => {
    const value = random.pick([
      random.extremeInt(a.type.bits),
      BigInt(random.int(-9, 130)),
      1n << BigInt(random.int(0, a.type.bits - 1)),
    ]);
    return BigInt.asUintN(a.type.bits, value + 1n) > 1n ? value : 3n;
  };
  if (random.chance(0.6))
    return w.binary(random.pick(divisions), a, random.chance(0.8) ? safeConstant() : constantOf(a.type, safeConstant));
  return w.binary(random.pick(divisions), a, w.select(isSafeDivisor(w, b), b, splat(a.type, 3)));
}

function withOverflow(w: Writer, a: Value, b: Value): Value {
  const name = `${w.random.pick(['s', 'u'])}${w.random.pick(['add', 'sub', 'mul'])}.with.overflow.${a.type.suffix}`;
  const pair = `{ ${a.type.text}, ${maskFor(a.type).text} }`;
  const both = w.define(w.callText(name, pair, [typed(a), typed(b)]));
  const value = w.emit(a.type, `extractvalue ${pair} ${both}, 0`);
  return w.select(w.emit(maskFor(a.type), `extractvalue ${pair} ${both}, 1`), w.binary('xor', value, 5), value);
}

function countBits(w: Writer, a: Value): Value {
  const name = w.random.pick(['abs', 'ctlz', 'cttz', 'ctpop', 'bitreverse', a.type.bits % 16 ? 'abs' : 'bswap']);
  return w.intrinsic(name, ['abs', 'ctlz', 'cttz'].includes(name) ? [a, FALSE] : [a]);
}

/** Flags that hold because of how the operands were made. */
function withFlags(w: Writer, a: Value, b: Value): Value {
  const half = (value: Value, shift: string): Value => w.binary(shift, value, (a.type.bits >> 1) + 1);
  return w.random.pick([
    () => w.binary(`${w.random.pick(['add', 'sub', 'mul'])} nsw`, half(a, 'ashr'), half(b, 'ashr')),
    () => w.binary(`${w.random.pick(['add', 'mul'])} nuw nsw`, half(a, 'lshr'), half(b, 'lshr')),
    () => w.binary('or disjoint', w.binary('shl', a, 2), w.binary('and', b, 3)),
    () => w.binary(w.random.pick(['lshr exact', 'ashr exact']), w.binary('and', a, -4), 2),
    () => w.binary('shl nuw nsw', half(a, 'lshr'), 1),
  ])();
}

export function clamp(w: Writer, value: Value, low: bigint, high: bigint): Value {
  const bounds = w.random.shuffled([['smax', 'slt', low] as const, ['smin', 'sgt', high] as const]);
  return bounds.reduce((clamped, [name, predicate, limit]) => {
    const bound = splat(value.type, limit);
    return w.random.chance(0.5)
      ? w.intrinsic(name, [clamped, bound])
      : w.select(w.compare(predicate, clamped, bound), bound, clamped);
  }, value);
}

export function absolute(w: Writer, value: Value): Value {
  if (w.random.chance(0.5)) return w.intrinsic('abs', [value, FALSE]);
  return w.select(w.compare('slt', value, 0), w.binary('sub', splat(value.type, 0), value), value);
}

/** Averages, saturation and their kind, computed in wider lanes as C does. Some just miss being the idiom. */
function widenedIdiom(w: Writer, a: Value, b: Value): Value {
  const { random } = w;
  const { bits } = a.type;
  const wide = intLike(a.type, bits < 16 && random.chance(0.7) ? 32 : 2 * bits);
  const signed = random.chance(0.5);
  const [x, y] = [w.resize(a, wide, signed), w.resize(b, wide, random.chance(0.9) ? signed : !signed)];
  const miss = (): bigint => (random.chance(0.1) ? 1n : 0n);
  const saturated = (value: Value): Value => {
    const high = (1n << BigInt(random.chance(0.9) === signed ? bits - 1 : bits)) - 1n;
    return clamp(w, value, (high >> BigInt(bits - 1) ? 0n : -high - 1n) + miss(), high - miss());
  };
  const shift = random.pick(['lshr', 'ashr']);
  const result = random.pick([
    () => w.binary(shift, w.binary('add nsw', x, y), 1),
    () => w.binary(shift, w.binary('add nsw', w.binary('add nsw', x, y), 1n + miss()), 1),
    () => saturated(w.binary(random.pick(['add nsw', 'sub nsw']), x, y)),
    () => saturated(w.binary('ashr', w.binary('mul', x, y), random.int(0, bits))),
    () => w.binary(shift, w.binary('mul', x, y), random.pick([bits, bits, bits - 1])),
    () => absolute(w, w.binary('sub nsw', x, y)),
  ])();
  return w.cast('trunc', result, a.type);
}

function bitTrick(w: Writer, a: Value, b: Value): Value {
  const halfDifference = (): Value => w.binary(w.random.pick(['lshr', 'ashr']), w.binary('xor', a, b), 1);
  const amount = w.random.int(1, a.type.bits - 1);
  return w.random.pick([
    () => w.binary('sub', w.binary('or', a, b), halfDifference()),
    () => w.binary('add', w.binary('and', a, b), halfDifference()),
    () => w.binary(w.random.pick(['and', 'or']), w.binary('xor', a, -1), b),
    () => w.binary('and', a, w.binary('add', a, -1)),
    () => w.binary('and', a, w.binary('sub', splat(a.type, 0), a)),
    () => w.binary('or', w.binary('shl', a, amount), w.binary('lshr', w.random.pick([a, b]), a.type.bits - amount)),
    () => w.binary('and', w.binary('lshr', a, amount), (1n << BigInt(w.random.int(1, a.type.bits))) - 1n),
    () => w.binary('add', w.binary('shl', a, Math.min(amount, 3)), b),
    () => absolute(w, a),
  ])();
}

function withoutNaN(w: Writer, value: Value): Value {
  return w.select(w.compare('uno', value, 0), splat(value.type, 1), value);
}

/** A whole number small enough that sums and products of a few are exact, in any order. */
export function smallWhole(w: Writer, value: Value): Value {
  const whole = w.cast('fptosi', inRange(w, value, -100, 100), intLike(value.type, 32));
  return w.cast('sitofp', whole, value.type);
}

function inRange(w: Writer, value: Value, low: number, high: number): Value {
  const fits = w.binary('and', w.compare('oge', value, low), w.compare('olt', value, high));
  return w.select(fits, value, splat(value.type, 1));
}

function floatFunction(w: Writer, a: Value, b: Value): Value {
  return w.random.pick([
    () => w.emit(a.type, `fneg ${typed(a)}`),
    () => w.intrinsic(w.random.pick(['fabs', 'sqrt', 'floor', 'ceil', 'trunc', 'round']), [a]),
    () => w.intrinsic('copysign', [a, withoutNaN(w, b)]),
    () => w.intrinsic(w.random.pick(['minimum', 'maximum']), [a, b]),
    // Either zero may be the lesser.
    () => w.binary('fadd', w.intrinsic(w.random.pick(['minnum', 'maxnum']), [a, b]), 0),
    () => {
      const [x, y] = [smallWhole(w, a), smallWhole(w, b)];
      return w.intrinsic(
        'fmuladd',
        [x, y, x].map((each) => (w.random.chance(0.3) ? w.emit(a.type, `fneg ${typed(each)}`) : each)),
      );
    },
  ])();
}

function compare(w: Writer, a: Value, b: Value): Value {
  return w.compare(w.random.pick<string>(a.type.isFloat ? floatPredicates : intPredicates), a, b);
}

/** A type of the same lane count as `type`, with some other element that the program uses. */
function sibling(w: Writer, type: Type): Type {
  return withLanes(w.random.pick(w.style.types), type.lanes);
}

/** A compare, or logic on several. */
export function condition(w: Writer, lanes = 0): Value {
  if (w.random.chance(0.2)) return w.value(typeOf(1, lanes));
  const type = sibling(w, typeOf(1, lanes));
  const [a, b] = [w.value(type), w.random.chance(0.2) ? splat(type, 0) : operand(w, type)];
  const isBitTest = !type.isFloat && w.random.chance(0.15);
  const result = w.result([a, b], () =>
    isBitTest ? w.compare(w.random.pick(['eq', 'ne']), w.binary('and', a, b), 0) : compare(w, a, b),
  );
  w.used.add(result);
  return result;
}

const select: Operation = (w, type) => {
  const operands = [condition(w, w.random.chance(0.8) ? type.lanes : 0), operand(w, type), operand(w, type)];
  return w.result(operands, () => w.select(operands[0], operands[1], operands[2]));
};

/** Converts between any two types of one lane count. */
export function convert(w: Writer, a: Value, type: Type): Value {
  const signed = w.random.chance(0.5);
  if (a.type.isFloat && type.isFloat) return w.cast(type.bits > a.type.bits ? 'fpext' : 'fptrunc', a, type);
  if (!a.type.isFloat && !type.isFloat) return w.resize(a, type, signed);
  // LLVM calls a library for integers wider than 64 bits.
  const whole = intLike(type, Math.min(Math.max((type.isFloat ? a.type : type).bits, 2), 64));
  if (type.isFloat) return w.cast(signed ? 'sitofp' : 'uitofp', w.resize(a, whole, signed), type);
  const opcode = signed ? 'fptosi' : 'fptoui';
  const saturating = (): Value =>
    w.emit(whole, w.callText(`${opcode}.sat.${whole.suffix}.${a.type.suffix}`, whole.text, [typed(a)]));
  const limit = 2 ** (signed ? whole.bits - 1 : whole.bits);
  const converted = w.random.chance(0.2)
    ? saturating()
    : w.cast(opcode, inRange(w, a, signed ? -limit : 0, limit), whole);
  return w.resize(converted, type, signed);
}

const conversion: Operation = (w, type) => {
  const from = w.random.chance(0.25) ? maskFor(type) : sibling(w, type);
  if (from === type) return undefined;
  const a = from.bits === 1 ? condition(w, type.lanes) : w.value(from);
  return w.result([a], () => convert(w, a, type));
};

export function reinterpret(w: Writer, a: Value, type: Type): Value {
  const cast = w.cast('bitcast', a.type.isFloat ? withoutNaN(w, a) : a, type);
  return type.isFloat ? withoutNaN(w, cast) : cast;
}

const anyOf = (w: Writer, names: string): string => w.random.pick(names.split(' '));

/** What vectorisers know well. */
export const commonOperations: readonly (readonly [number, Operation])[] = [
  [30, uniform(isInt, 2, (w, a, b) => w.binary(anyOf(w, 'add add sub mul and or xor'), a, b))],
  [8, uniform(isNumber, 2, (w, a, b) => w.binary(anyOf(w, 'shl lshr ashr'), a, shiftAmount(w, b)))],
  [
    6,
    uniform(isInt, 2, (w, a, b) =>
      w.intrinsic(anyOf(w, 'smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat'), [a, b]),
    ),
  ],
  [3, uniform(isNumber, 2, withFlags)],
  [7, uniform(isNarrow, 2, widenedIdiom)],
  [5, uniform(isNumber, 2, bitTrick)],
  [
    4,
    uniform(
      () => true,
      2,
      (w, a, b) => w.select(compare(w, a, b), ...(w.random.shuffled([a, b]) as [Value, Value])),
    ),
  ],
  [30, uniform(isFloat, 2, (w, a, b) => w.binary(anyOf(w, 'fadd fadd fsub fmul fmul fdiv'), a, b))],
  [10, uniform(isFloat, 2, floatFunction)],
  [8, select],
  [12, conversion],
  [30, (w, type) => (type.bits === 1 ? condition(w, type.lanes) : undefined)],
];

export const rareOperations: readonly (readonly [number, Operation])[] = [
  [5, uniform((type) => isNumber(type) && type.bits * (type.lanes || 1) <= 512, 2, divide)],
  [4, uniform(isNumber, 1, countBits)],
  [2, uniform(isAtMost128, 3, (w, a, b, c) => w.intrinsic(anyOf(w, 'fshl fshr'), [a, w.random.pick([a, b]), c]))],
  [2, uniform(isNarrow, 2, withOverflow)],
  [
    1,
    uniform(
      () => true,
      1,
      (w, a) => w.emit(a.type, `freeze ${typed(a)}`),
    ),
  ],
];
