/** The x86 intrinsics that ispc and intrinsics headers leave in IR, as portable IR, so that they compile everywhere. */

import { maxValue } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { constantLanes, intConstant, intOrSplat, poison, uniformInt, vectorConstant, zero } from '../../ir/constants';
import { range } from '../../ir/lists';
import type { BinaryOpcode } from '../../ir/opcodes';
import { elementBits, elementOf, i1, i64, intType, laneCount, type Type, vectorType, voidType } from '../../ir/types';
import type { Value } from '../../ir/values';
import { asBits, type Expansion, floatLike, integersLike, laneOf } from './expansion';
import { pick } from './vectors';

/** An x86 mask is the sign bit of each lane. */
function signMask(b: Builder, mask: Value): Value {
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
const gather: Expansion = (b, { type, operands: [fallback, base, indices, mask, scale] }) => {
  const lanes = Math.min(laneCount(type), laneCount(indices.type));
  const stride = Number(uniformInt(scale)?.bits ?? 1n);
  const pointers = b.gep(intType(8 * stride), base, [firstLanes(b, indices, lanes)]);
  const flags = mask.type.kind === 'int' ? b.cast('bitcast', mask, vectorType(i1, mask.type.bits)) : signMask(b, mask);
  const args = [pointers, firstLanes(b, flags, lanes), firstLanes(b, fallback, lanes)];
  const loaded = b.intrinsic('masked.gather', args[2].type, args);
  if (loaded.type === type) return loaded;
  return pick(b, loaded, zero(loaded.type), laneCount(type), (lane) => Math.min(lane, lanes));
};

function horizontal(opcode: BinaryOpcode): Expansion {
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

function pack(signed: boolean): Expansion {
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
function shift(opcode: 'shl' | 'lshr' | 'ashr', isPerLane: boolean): Expansion {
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
function packedOrLowest(name: string, operation: (b: Builder, operands: readonly Value[]) => Value): Expansion {
  return (b, { args }) => {
    if (!/\.s[sd]$/.test(name)) return operation(b, args);
    const lowest = args.map((value) => laneOf(b, value, 0));
    return b.insertElement(args[0], operation(b, lowest), 0);
  };
}

const roundings = ['roundeven', 'floor', 'ceil', 'trunc'];

function round(b: Builder, operands: readonly Value[]): Value {
  const [value, control] = operands.slice(-2);
  const mode = Number(uniformInt(control)?.bits ?? 4n);
  return b.intrinsic(mode & 4 ? 'rint' : roundings[mode & 3], value.type, [value]);
}

/** What does not fit becomes the least integer. */
function convertToIntegers(truncates: boolean): Expansion {
  return (b, { type, operands: [value] }) => {
    const whole = truncates ? value : b.intrinsic('rint', value.type, [value]);
    const fits = b.fcmp('olt', b.intrinsic('fabs', value.type, [whole]), floatLike(value.type, 2 ** 31));
    return b.select(fits, b.cast('fptosi', whole, type), -(2 ** 31));
  };
}

const noSignsInCommon: Expansion = (b, { type, operands: [left, right] }) =>
  b.cast('zext', b.icmp('eq', maskBits(b, b.and(asBits(b, left), asBits(b, right))), 0), type);

const shiftOpcodes: Readonly<Record<string, 'shl' | 'lshr' | 'ashr'>> = { ll: 'shl', rl: 'lshr', ra: 'ashr' };

/** By the name after the instruction set's, which the expansion is also given. */
const families: readonly [name: RegExp, expansionOf: (name: string) => Expansion][] = [
  [
    /^p?movmsk/,
    () =>
      (b, { type, operands }) =>
        b.resize(maskBits(b, operands[0]), type, false),
  ],
  [
    /^p?blendv/,
    () =>
      (b, { operands: [off, on, mask] }) =>
        b.select(signMask(b, mask), on, off),
  ],
  [
    /^maskload\./,
    () =>
      (b, { type, operands: [pointer, mask] }) =>
        b.intrinsic('masked.load', type, [pointer, signMask(b, mask), zero(type)]),
  ],
  [
    /^maskstore\./,
    () =>
      (b, { operands: [pointer, mask, value] }) =>
        b.intrinsic('masked.store', voidType, [value, pointer, signMask(b, mask)]),
  ],
  [/^(mask\.)?gather(\.[dq]|3)/, () => gather],
  [/^h(add|sub)\.p[sd]/, (name) => horizontal(name.startsWith('hadd') ? 'fadd' : 'fsub')],
  [/^ph(add|sub)\.[wd](\.128)?$/, (name) => horizontal(name.startsWith('phadd') ? 'add' : 'sub')],
  [
    /^pavg\./,
    () =>
      (b, { operands: [left, right] }) =>
        b.sub(b.or(left, right), b.binary('lshr', b.xor(left, right), 1)),
  ],
  [
    /^psad\.bw/,
    () =>
      (b, { type, args }) => {
        const distance = b.sub(b.intrinsic('umax', args[0].type, args), b.intrinsic('umin', args[0].type, args));
        return addNeighbours(b, widened(b, [distance], false)[0], type);
      },
  ],
  [
    /^pmadd\.wd/,
    () =>
      (b, { type, args }) => {
        const [left, right] = widened(b, args, true);
        return addNeighbours(b, b.mul(left, right), type);
      },
  ],
  [
    /^pmulhu?\.w/,
    (name) =>
      (b, { type, args }) => {
        const [left, right] = widened(b, args, name.startsWith('pmulh.'));
        return b.cast('trunc', b.binary('lshr', b.mul(left, right), 16), type);
      },
  ],
  [
    /^pshuf\.b/,
    () =>
      (b, { operands }) =>
        permute(b, operands[0], operands[1], 16, true),
  ],
  [
    /^perm(d|ps)$/,
    () =>
      (b, { operands }) =>
        permute(b, operands[0], operands[1], 8, false),
  ],
  [
    /^vpermilvar\.ps/,
    () =>
      (b, { operands }) =>
        permute(b, operands[0], operands[1], 4, false),
  ],
  [/^pack[su]s(wb|dw)/, (name) => pack(name.startsWith('packss'))],
  [/^ps(ll|rl|ra)[iv]?\.[wdq](\.256)?$/, (name) => shift(shiftOpcodes[name.slice(2, 4)], name[4] === 'v')],
  [
    /^(min|max)\.[ps][sd]/,
    (name) =>
      packedOrLowest(name, (b, [left, right]) =>
        b.select(b.fcmp(name[1] === 'i' ? 'olt' : 'ogt', left, right), left, right),
      ),
  ],
  [/^sqrt\.[ps][sd]/, (name) => packedOrLowest(name, (b, [value]) => b.intrinsic('sqrt', value.type, [value]))],
  // The exact value is within the error that these estimates are allowed.
  [
    /^(rcp|rsqrt)\.[ps]s/,
    (name) =>
      packedOrLowest(name, (b, [value]) => {
        const divisor = name.startsWith('rcp') ? value : b.intrinsic('sqrt', value.type, [value]);
        return b.binary('fdiv', floatLike(value.type, 1), divisor);
      }),
  ],
  [/^round\.[ps][sd]/, (name) => packedOrLowest(name, round)],
  [/^cvtt?\.?ps2dq/, (name) => convertToIntegers(name.startsWith('cvtt'))],
  [/^vtestz\./, () => noSignsInCommon],
  [
    /^ptestz/,
    () =>
      (b, { type, operands: [left, right] }) =>
        b.cast('zext', b.icmp('eq', b.intrinsic('vector.reduce.or', i64, [b.and(left, right)]), 0), type),
  ],
];

export function x86Expansion(intrinsic: string): Expansion | undefined {
  const [, set, name] = /^x86\.(s?sse\d*|avx2?|avx512)\.(.*)/.exec(intrinsic) ?? [];
  // SSSE3's names without a width are MMX's, and of AVX-512 only the gathers are like their forerunners.
  if (!name || (set === 'ssse3' && !name.endsWith('.128')) || (set === 'avx512' && !name.includes('gather3')))
    return undefined;
  return families.find(([pattern]) => pattern.test(name))?.[1](name);
}
