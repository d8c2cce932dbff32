/** The portable forms of x86's intrinsics. */
import { maxValue } from '../../arithmetic';
import type { Builder } from '../../builder';
import { constantLanes, intConstant, intOrSplat, poison, uniformInt, vectorConstant, zero } from '../../constants';
import { range } from '../../lists';
import type { BinaryOpcode } from '../../opcodes';
import { elementBits, elementOf, i1, i64, intType, laneCount, type Type, vectorType, voidType } from '../../types';
import type { Value } from '../../values';
import { asBits, floatLike, integersLike, laneOf, pick } from '../forms';
import { lookUpBytes } from '../lookup';
import type { PortableForm } from '../record';

/** An x86 mask is the sign bit of each lane. */
export function signMask(b: Builder, mask: Value): Value {
  if (elementOf(mask.type) === i1) return mask;
  const lanes = constantLanes(mask);
  if (lanes) {
    const sign = BigInt(elementBits(mask.type) - 1);
    return vectorConstant(
      lanes.map((lane) => intConstant(i1, lane.kind === 'int' || lane.kind === 'float' ? lane.bits >> sign : 0)),
    );
  }
  // Most masks are comparisons, widened and perhaps relabelled as floats.
  let source = mask;
  while (source.kind === 'instruction' && (source.opcode === 'bitcast' || source.opcode === 'sext')) {
    if (laneCount(source.operands[0].type) !== laneCount(mask.type)) break;
    source = source.operands[0];
  }
  return elementOf(source.type) === i1 ? source : b.icmp('slt', asBits(b, source), 0);
}

function firstLanes(b: Builder, vector: Value, count: number): Value {
  return laneCount(vector.type) === count ? vector : pick(b, vector, undefined, count, (lane) => lane);
}

function maskBits(b: Builder, mask: Value): Value {
  return b.cast('bitcast', signMask(b, mask), intType(laneCount(mask.type)));
}

/** AVX works on each 128-bit half by itself. This many lanes make one. */
const lanesPerHalf = (type: Type): number => 128 / elementBits(type);

/** With fewer indices than lanes, the upper lanes of the result are zero. */
export const gather: PortableForm = (b, { type, operands: [fallback, base, indices, mask, scale] }) => {
  const lanes = Math.min(laneCount(type), laneCount(indices.type));
  const stride = Number(uniformInt(scale)?.bits ?? 1n);
  const pointers = b.gep(intType(8 * stride), base, [firstLanes(b, indices, lanes)]);
  const flags = mask.type.kind === 'int' ? b.cast('bitcast', mask, vectorType(i1, mask.type.bits)) : signMask(b, mask);
  const args = [pointers, firstLanes(b, flags, lanes), firstLanes(b, fallback, lanes)];
  const loaded = b.intrinsic('masked.gather', args[2].type, args);
  if (loaded.type === type) return loaded;
  return pick(b, loaded, zero(loaded.type), laneCount(type), (lane) => Math.min(lane, lanes));
};

export function horizontal(opcode: BinaryOpcode): PortableForm {
  return (b, { type, operands: [left, right] }) => {
    const lanes = laneCount(type);
    const half = lanesPerHalf(type);
    const even = (lane: number): number => {
      const place = 2 * (lane % half);
      return lane - (lane % half) + (place < half ? place : lanes + place - half);
    };
    const odd = (lane: number): number => even(lane) + 1;
    return b.binary(opcode, pick(b, left, right, lanes, even), pick(b, left, right, lanes, odd));
  };
}

/** Adds each run of neighbouring lanes, to give as many as `type` has. */
function addNeighbours(b: Builder, vector: Value, type: Type): Value {
  let sums = vector;
  for (let lanes = laneCount(vector.type) / 2; lanes >= laneCount(type); lanes /= 2) {
    const source = sums;
    const [even, odd] = [0, 1].map((first) => pick(b, source, undefined, lanes, (lane) => 2 * lane + first));
    sums = b.add(even, odd);
  }
  return b.resize(sums, type, false);
}

function widened(b: Builder, operands: readonly Value[], signed: boolean): Value[] {
  return operands.map((value) => b.resize(value, integersLike(value.type, 2 * elementBits(value.type)), signed));
}

/** Each index picks within its group of `group` lanes. If `zeroes`, a negative one gives zero. */
function permute(b: Builder, table: Value, indices: Value, group: number, zeroes: boolean): Value {
  const lanes = laneCount(table.type);
  const known = constantLanes(indices);
  if (known) {
    return pick(b, table, zero(table.type), lanes, (lane) => {
      const index = Number(uniformInt(known[lane])?.bits ?? 0n);
      return zeroes && index >= 128 ? lanes : lane - (lane % group) + (index % group);
    });
  }
  const within = b.and(indices, group - 1);
  const picked = range(lanes).reduce<Value>((result, lane) => {
    const offset = laneOf(b, within, lane);
    const index = lane < group ? offset : b.add(offset, lane - (lane % group));
    return b.insertElement(result, b.extractElement(table, index), lane);
  }, poison(table.type));
  return zeroes ? b.select(b.icmp('slt', indices, 0), zero(table.type), picked) : picked;
}

export function pack(signed: boolean): PortableForm {
  return (b, { type, operands: [left, right] }) => {
    const lanes = laneCount(left.type);
    const half = lanesPerHalf(left.type);
    const source = (lane: number): number => {
      const run = Math.floor(lane / half);
      return (run % 2) * lanes + (run >> 1) * half + (lane % half);
    };
    const joined = pick(b, left, right, 2 * lanes, source);
    const highest = maxValue(elementBits(type), signed);
    const capped = b.intrinsic('smin', joined.type, [joined, intOrSplat(joined.type, highest)]);
    const lowest = intOrSplat(joined.type, signed ? -highest - 1n : 0);
    return b.cast('trunc', b.intrinsic('smax', joined.type, [capped, lowest]), type);
  };
}

/** A count past the width clears the lane, or fills it with the sign. It is an integer, a low quadword or one for each lane. */
export function shift(opcode: 'shl' | 'lshr' | 'ashr', isPerLane: boolean): PortableForm {
  return (b, { type, operands: [value, counts] }) => {
    const bits = elementBits(type);
    if (counts.kind === 'int') {
      return counts.bits < bits || opcode === 'ashr'
        ? b.binary(opcode, value, Math.min(Number(counts.bits), bits - 1))
        : zero(type);
    }
    const isQuadword = !isPerLane && counts.type.kind === 'vector';
    const count = isQuadword ? b.extractElement(b.cast('bitcast', counts, vectorType(i64, 2)), 0) : counts;
    const capped = b.intrinsic('umin', count.type, [count, intOrSplat(count.type, bits - 1)]);
    const amount = isPerLane ? capped : b.splat(b.resize(capped, elementOf(type), false), laneCount(type));
    const shifted = b.binary(opcode, value, amount);
    return opcode === 'ashr' ? shifted : b.select(b.icmp('ult', count, bits), shifted, 0);
  };
}

/** The packed form of `operation`, or for `.ss` and `.sd` its lowest lane over the first operand's others. */
export function packedOrLowest(
  name: string,
  operation: (b: Builder, operands: readonly Value[]) => Value,
): PortableForm {
  return (b, { args }) => {
    if (!/\.s[sd]$/.test(name)) return operation(b, args);
    const lowest = args.map((value) => laneOf(b, value, 0));
    return b.insertElement(args[0], operation(b, lowest), 0);
  };
}

const roundings = ['roundeven', 'floor', 'ceil', 'trunc'];

export function round(b: Builder, operands: readonly Value[]): Value {
  const [value, control] = operands.slice(-2);
  const mode = Number(uniformInt(control)?.bits ?? 4n);
  return b.intrinsic(mode & 4 ? 'rint' : roundings[mode & 3], value.type, [value]);
}

/** What does not fit becomes the least integer. */
export function convertToIntegers(truncates: boolean): PortableForm {
  return (b, { type, operands: [value] }) => {
    const whole = truncates ? value : b.intrinsic('rint', value.type, [value]);
    const fits = b.fcmp('olt', b.intrinsic('fabs', value.type, [whole]), floatLike(value.type, 2 ** 31));
    return b.select(fits, b.cast('fptosi', whole, type), -(2 ** 31));
  };
}

export const noSignsInCommon: PortableForm = (b, { type, operands: [left, right] }) =>
  b.cast('zext', b.icmp('eq', maskBits(b, b.and(asBits(b, left), asBits(b, right))), 0), type);

export const noBitsInCommon: PortableForm = (b, { type, operands: [left, right] }) =>
  b.cast('zext', b.icmp('eq', b.intrinsic('vector.reduce.or', i64, [b.and(left, right)]), 0), type);

export const signBits: PortableForm = (b, { type, operands }) => b.resize(maskBits(b, operands[0]), type, false);

export const blend: PortableForm = (b, { operands: [off, on, mask] }) => b.select(signMask(b, mask), on, off);

export const maskedLoad: PortableForm = (b, { type, operands: [pointer, mask] }) =>
  b.intrinsic('masked.load', type, [pointer, signMask(b, mask), zero(type)]);

export const maskedStore: PortableForm = (b, { operands: [pointer, mask, value] }) =>
  b.intrinsic('masked.store', voidType, [value, pointer, signMask(b, mask)]);

export const sumOfDistances: PortableForm = (b, { type, args }) => {
  const distance = b.sub(b.intrinsic('umax', args[0].type, args), b.intrinsic('umin', args[0].type, args));
  return addNeighbours(b, widened(b, [distance], false)[0], type);
};

export const sumOfProducts: PortableForm = (b, { type, args }) => {
  const [left, right] = widened(b, args, true);
  return addNeighbours(b, b.mul(left, right), type);
};

export function highProduct(signed: boolean): PortableForm {
  return (b, { type, args }) => {
    const [left, right] = widened(b, args, signed);
    return b.cast('trunc', b.binary('lshr', b.mul(left, right), 16), type);
  };
}

/** An index has four bits, and its top bit asks for zero. */
export const shuffleBytes: PortableForm = (b, { type, operands: [table, indices] }) => {
  if (constantLanes(indices)) return permute(b, table, indices, 16, true);
  if (laneCount(type) === 16) return lookUpBytes(b, [table], b.and(indices, 0x8f));
  const [low, high] = [0, 16].map((first) => {
    const half = (vector: Value): Value => pick(b, vector, undefined, 16, (lane) => first + lane);
    return lookUpBytes(b, [half(table)], b.and(half(indices), 0x8f));
  });
  return pick(b, low, high, 32, (lane) => lane);
};

export function lookUp(group: number, zeroes = false): PortableForm {
  return (b, { operands: [table, indices] }) => permute(b, table, indices, group, zeroes);
}
