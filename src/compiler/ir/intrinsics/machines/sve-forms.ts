/** SVE's intrinsics as plain IR on scalable vectors. */
import { maxValue, minValue } from '../../arithmetic';
import type { Builder } from '../../builder';
import { intConstant, intOrSplat, zero } from '../../constants';
import { range } from '../../lists';
import {
  elementBits,
  elementOf,
  i1,
  i8,
  i64,
  intType,
  laneCount,
  ptr,
  type ScalarType,
  structType,
  type Type,
  vectorType,
  voidType,
  withElement,
} from '../../types';
import type { Value } from '../../values';
import { asBits, constantArgument, integersLike } from '../forms';
import { type PortableForm, UnsupportedCall } from '../record';

/** What is done to the lanes, whichever are active. */
export type Operation = (b: Builder, ...operands: Value[]) => Value;

const scalable = (element: ScalarType, lanes: number): Type => vectorType(element, lanes, true);
export const splat = (b: Builder, type: Type, scalar: Value): Value => b.splat(scalar, laneCount(type), true);

/** [predicate, first, …]: the lanes that are off keep those of the first operand. */
export const merging =
  (operation: Operation): PortableForm =>
  (b, { args: [predicate, ...operands] }) =>
    b.select(predicate, operation(b, ...operands), operands[0]);

/** [predicate, …]: the lanes that are off may hold anything. */
export const ignoringPredicate =
  (operation: Operation): PortableForm =>
  (b, { args }) =>
    operation(b, ...args.slice(1));

/** [old, predicate, operand]. */
export const overOld =
  (operation: Operation): PortableForm =>
  (b, { args: [old, predicate, operand] }) =>
    b.select(predicate, operation(b, operand), old);

/** [predicate, …]: a predicate whose lanes are off where the first is. */
export const zeroing =
  (operation: Operation): PortableForm =>
  (b, { args: [predicate, ...operands] }) =>
    b.and(predicate, operation(b, ...operands));

/** A divisor of 0 gives 0, and the least integer over -1 wraps. */
export const quotient =
  (signed: boolean): Operation =>
  (b, left, right) => {
    const isZero = b.icmp('eq', right, 0);
    const isNegation = signed ? b.icmp('eq', right, -1) : zero(isZero.type);
    const divisor = b.select(b.or(isZero, isNegation), intOrSplat(right.type, 1), right);
    const exact = b.binary(signed ? 'sdiv' : 'udiv', left, divisor);
    return b.select(isZero, zero(left.type), b.select(isNegation, b.sub(zero(left.type), left), exact));
  };

export const divideByPower: PortableForm = (b, call) => {
  const [predicate, value] = call.args;
  const bits = elementBits(call.type);
  const amount = constantArgument(call, 2, 1, bits);
  const bias = b.binary('lshr', b.binary('ashr', value, bits - 1), bits - amount);
  return b.select(predicate, amount === bits ? zero(call.type) : b.binary('ashr', b.add(value, bias), amount), value);
};

export const highProduct =
  (signed: boolean): Operation =>
  (b, ...factors) => {
    const { type } = factors[0];
    const [left, right] = factors.map((factor) => b.resize(factor, integersLike(type, 2 * elementBits(type)), signed));
    return b.cast('trunc', b.binary('lshr', b.mul(left, right), elementBits(type)), type);
  };

/** Reverses the order of the pieces of so many bits in each lane. */
export const reversePieces =
  (bits: number): Operation =>
  (b, value) => {
    const count = elementBits(value.type) / bits;
    if (bits === 8) return b.intrinsic('bswap', value.type, [value]);
    return range(count)
      .map((piece) =>
        b.binary('shl', b.and(b.binary('lshr', value, piece * bits), 2 ** bits - 1), (count - 1 - piece) * bits),
      )
      .reduce((whole, piece) => b.or(whole, piece));
  };

function members(b: Builder, whole: Value, count: number): Value {
  const member = scalable(elementOf(whole.type), laneCount(whole.type) / count);
  return b.intrinsic(`vector.deinterleave${count}`, structType(range(count).map(() => member)), [whole]);
}

function inTurns(b: Builder, parts: readonly Value[]): Value {
  const { type } = parts[0];
  return b.intrinsic(
    `vector.interleave${parts.length}`,
    scalable(elementOf(type), parts.length * laneCount(type)),
    parts,
  );
}

/** `svbool_t` has a lane for each byte, and that of an element's first byte counts. */
export const fromBytePredicate: PortableForm = (b, { type, args: [bytes] }) =>
  type === bytes.type ? bytes : b.extractValue(members(b, bytes, 16 / laneCount(type)), [0]);

export const toBytePredicate: PortableForm = (b, { type, args: [lanes] }) =>
  type === lanes.type
    ? lanes
    : inTurns(
        b,
        range(16 / laneCount(lanes.type)).map((byte) => (byte ? zero(lanes.type) : lanes)),
      );

const ALL = 31;

/** How many of `lanes` times `vscale` a pattern such as `vl4` or `pow2` takes. */
function countOfPattern(b: Builder, pattern: number, lanes: number): Value {
  const all = b.mul(b.intrinsic('vscale', i64, []), lanes);
  if (pattern === ALL) return all;
  if (pattern >= 29) return b.sub(all, b.binary('urem', all, pattern === 29 ? 4 : 3));
  if (pattern === 0)
    return b.binary('lshr', intConstant(i64, 2n ** 63n), b.intrinsic('ctlz', i64, [all, intConstant(i1, 0)]));
  const count = intConstant(i64, pattern <= 8 ? pattern : pattern <= 13 ? 2 ** (pattern - 5) : 0);
  return count.bits <= lanes ? count : b.select(b.icmp('ule', count, all), count, 0);
}

export const countLanes =
  (bits: number): PortableForm =>
  (b, call) =>
    countOfPattern(b, constantArgument(call, 0, 0, ALL), 128 / bits);

const below = (b: Builder, type: Type, start: Value, end: Value): Value =>
  b.intrinsic('get.active.lane.mask', type, [start, end]);

export const firstLanes: PortableForm = (b, call) => {
  const { type } = call;
  const pattern = constantArgument(call, 0, 0, ALL);
  return pattern === ALL ? intOrSplat(type, 1) : below(b, type, zero(i64), countOfPattern(b, pattern, laneCount(type)));
};

/** No count passes the greatest integer, so up to and including that, every lane is on. */
export const whileBelow =
  (signed: boolean, isInclusive: boolean): PortableForm =>
  (b, { type, args }) => {
    const [start, end] = args.map((bound) => (signed ? b.xor(bound, minValue(elementBits(bound.type), true)) : bound));
    if (!isInclusive) return below(b, type, start, end);
    return b.select(b.icmp('eq', end, -1), intOrSplat(type, 1), below(b, type, start, b.add(end, 1)));
  };

export const isAnyOn = (b: Builder, predicate: Value): Value => b.intrinsic('vector.reduce.or', i1, [predicate]);

export const total = (b: Builder, lanes: Value, signed: boolean): Value =>
  b.intrinsic('vector.reduce.add', i64, [b.resize(lanes, withElement(lanes.type, i64), signed)]);

/** By the step of one of LLVM's reductions, the bits that the lanes which are off count as. */
function identityOf(step: string, bits: number): bigint {
  const infinity = ((1n << (bits === 32 ? 8n : 11n)) - 1n) << (bits === 32 ? 23n : 52n);
  const lowest = minValue(bits, true);
  const identities = {
    or: 0n,
    xor: 0n,
    umax: 0n,
    smax: lowest,
    fadd: lowest,
    smin: maxValue(bits, true),
    fminimum: infinity,
    fmaximum: lowest | infinity,
  };
  return identities[step as keyof typeof identities] ?? -1n;
}

/** [predicate, perhaps a start, vector]. */
export const reduction =
  (step: string): PortableForm =>
  (b, { type, args: [predicate, ...rest] }) => {
    const vector = rest[rest.length - 1];
    const identity = intOrSplat(integersLike(vector.type), identityOf(step, elementBits(type)));
    const counted = b.select(predicate, vector, b.cast('bitcast', identity, vector.type));
    return b.intrinsic(`vector.reduce.${step}`, type, [...rest.slice(0, -1), counted]);
  };

export const sequence: PortableForm = (b, { type, args: [start, step] }) =>
  b.add(b.mul(b.intrinsic('stepvector', type, []), splat(b, type, step)), splat(b, type, start));

/** [predicate, fallback, vector], where the fallback is a scalar or a vector. */
export const lastOrFallback =
  (name: string): PortableForm =>
  (b, { type, args: [predicate, fallback, vector] }) => {
    // LLVM writes this for 16-bit integers as if they were halves, which we hold as integers.
    const lanes = elementBits(type) === 16 ? asBits(b, vector) : vector;
    const found = b.intrinsic(`aarch64.sve.${name}`, elementOf(lanes.type), [predicate, lanes]);
    const last = b.cast('bitcast', found, elementOf(type));
    return b.select(isAnyOn(b, predicate), type.kind === 'vector' ? splat(b, type, last) : last, fallback);
  };

export const halfOf =
  (isUpper: boolean, signed: boolean): PortableForm =>
  (b, { type, args: [whole] }) => {
    const start = intConstant(i64, isUpper ? laneCount(type) : 0);
    return b.resize(
      b.intrinsic('vector.extract', withElement(type, elementOf(whole.type)), [whole, start]),
      type,
      signed,
    );
  };

/** Looks up lanes of `bits`, whose indices `indicesOf` makes from their own numbers. */
function gatherLanes(b: Builder, vector: Value, bits: number, indicesOf: (numbers: Value) => Value): Value {
  const type = scalable(intType(bits), 128 / bits);
  const indices = indicesOf(b.intrinsic('stepvector', type, []));
  return b.cast(
    'bitcast',
    b.intrinsic('aarch64.sve.tbl', type, [b.cast('bitcast', vector, type), indices]),
    vector.type,
  );
}

export const repeatQuadword = (b: Builder, vector: Value, index: Value): Value =>
  gatherLanes(b, vector, 64, (numbers) => b.add(b.and(numbers, 1), splat(b, numbers.type, b.add(index, index))));

/** The last argument picks a lane of the result's size within each 128 bits of the one before it. */
export const byLane =
  (operation: Operation): PortableForm =>
  (b, call) => {
    const { args } = call;
    const bits = elementBits(call.type);
    const lane = constantArgument(call, args.length - 1, 0, 128 / bits - 1);
    const factor = gatherLanes(b, args[args.length - 2], bits, (numbers) => b.or(b.and(numbers, -128 / bits), lane));
    return operation(b, ...args.slice(0, -2), factor);
  };

export const dotProduct =
  (signed: boolean): Operation =>
  (b, sum, ...factors) => {
    const [left, right] = factors.map((factor) =>
      b.resize(factor, withElement(factor.type, elementOf(sum.type)), signed),
    );
    const products = members(b, b.mul(left, right), 4);
    return range(4).reduce((partial, member) => b.add(partial, b.extractValue(products, [member])), sum);
  };

/** [old, predicate, operand]. Where the sizes differ, the narrow values are the low halves of 64-bit lanes. */
export const conversion =
  (name: string): PortableForm =>
  (b, { type, args: [old, predicate, operand] }) => {
    const lanes = withElement(predicate.type, intType(128 / laneCount(predicate.type)));
    const [from, to] = [operand.type, type].map((each) => withElement(lanes, elementOf(each)));
    const source = b.cast('bitcast', b.resize(b.cast('bitcast', operand, lanes), integersLike(from), false), from);
    const converted = name.startsWith('fcvtz')
      ? b.intrinsic(name.endsWith('s') ? 'fptosi.sat' : 'fptoui.sat', to, [source])
      : b.cast(
          name === 'fcvt'
            ? elementBits(to) > elementBits(from)
              ? 'fpext'
              : 'fptrunc'
            : name === 'scvtf'
              ? 'sitofp'
              : 'uitofp',
          source,
          to,
        );
    const placed = b.resize(asBits(b, converted), lanes, name === 'fcvtzs');
    return b.cast('bitcast', b.select(predicate, placed, b.cast('bitcast', old, lanes)), type);
  };

const loadActive = (b: Builder, type: Type, pointer: Value, predicate: Value): Value =>
  b.intrinsic('masked.load', type, [pointer, predicate, zero(type)]);

export const load: PortableForm = (b, { type, args: [predicate, pointer] }) => loadActive(b, type, pointer, predicate);

export const loadQuadword: PortableForm = (b, { type, args: [predicate, pointer] }) => {
  const isInFirst = below(b, predicate.type, zero(i64), intConstant(i64, laneCount(type)));
  return repeatQuadword(b, loadActive(b, type, pointer, b.and(predicate, isInFirst)), zero(i64));
};

export const loadStructures =
  (count: number): PortableForm =>
  (b, { type, args: [predicate, pointer] }) => {
    const element = type.kind === 'struct' && type.fields[0]?.kind === 'vector' ? elementOf(type.fields[0]) : i8;
    const member = withElement(predicate.type, element);
    if (type !== structType(range(count).map(() => member)))
      throw new UnsupportedCall(`It must give ${count} vectors of one type, with the predicate's lanes.`);
    const active = inTurns(
      b,
      range(count).map(() => predicate),
    );
    return members(b, loadActive(b, withElement(active.type, element), pointer, active), count);
  };

/** [vector, …, predicate, pointer]. */
export const store: PortableForm = (b, { args }) => {
  const vectors = args.slice(0, -2);
  const [predicate, pointer] = args.slice(-2);
  const joined = (parts: readonly Value[]): Value => (parts.length > 1 ? inTurns(b, parts) : parts[0]);
  return b.intrinsic('masked.store', voidType, [joined(vectors), pointer, joined(vectors.map(() => predicate))]);
};

/** As a name such as `ld1.gather.sxtw.index` says: a base and offsets or indices, or addresses and one offset. */
function addresses(b: Builder, name: string, element: Type, [first, second]: readonly Value[]): Value {
  const hasBase = first.type === ptr;
  const offsets = hasBase ? second : first;
  const wide = b.resize(offsets, withElement(offsets.type, i64), name.includes('sxtw'));
  return b.gep(name.endsWith('index') ? element : i8, hasBase ? first : b.cast('inttoptr', second, ptr), [wide]);
}

export const gather =
  (name: string): PortableForm =>
  (b, { type, args: [predicate, ...rest] }) =>
    b.intrinsic('masked.gather', type, [addresses(b, name, elementOf(type), rest), predicate, zero(type)]);

export const scatter =
  (name: string): PortableForm =>
  (b, { args: [value, predicate, ...rest] }) =>
    b.intrinsic('masked.scatter', voidType, [value, addresses(b, name, elementOf(value.type), rest), predicate]);
